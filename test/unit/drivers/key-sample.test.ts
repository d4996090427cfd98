import { addFetched } from '../../../src/drivers/kafka/admin/key-sample.ts';
import { COMPRESSIONS } from '../../../src/kafka/records/compression.ts';
import { encodeBatch } from '../../../src/kafka/records/write.ts';
import { hashKey } from '../../../src/model/key-sample.ts';

const PRODUCER = { producerId: 7, producerEpoch: 0, sequence: 0, transactional: true };
const record = (key, { value = Buffer.from('v'), headers = {} } = {}) => ({
  timestamp: 0,
  key: key === null ? null : Buffer.from(key),
  value,
  headers: Object.entries(headers).map((header) => header.map((it) => Buffer.from(it))),
});

function sampled(records, { compression = 'none', aborted = [], from = 0, to = 100 } = {}) {
  const sample = { records: [], bytes: 0, requests: 0 };
  addFetched(sample, { records: encodeBatch(records, PRODUCER, compression), aborted }, { partition: 3, from, to });
  return sample.records;
}

test.each(COMPRESSIONS)('a sample has the hashes and event types of the records in its range (%s)', (compression) => {
  const records = [record('a'), record('b', { headers: { 'event-type': 'view' } }), record(''), record(null)];
  expect(sampled([...records, record('c')], { compression, from: 1, to: 4 })).toEqual([
    { partition: 3, keyHash: hashKey(Buffer.from('b')), eventType: 'view' },
    { partition: 3 },
    { partition: 3 },
  ]);
});

test('tombstones, dead letters and aborted records are left out', () => {
  expect(sampled([record('a', { value: null }), record('b', { headers: { 'dead-letter-topic': 't' } })])).toEqual([]);
  expect(sampled([record('a')], { aborted: [{ producerId: 7, firstOffset: 0 }] })).toEqual([]);
});

test.each(COMPRESSIONS.slice(1))('a batch that unpacks to more than 4 MiB is left out (%s)', (compression) => {
  expect(sampled([record('a', { value: Buffer.alloc(5 * 2 ** 20) })], { compression })).toEqual([]);
});
