import fc from 'fast-check';
import kafkajs from 'kafkajs';
import { formatAddress, parseServers, SERVER_LIST } from '../../../src/api/address.ts';
import { milliseconds } from '../../../src/api/duration.ts';
import { partitionFor } from '../../../src/api/partitioner.ts';

test.each([
  ['kafka:9092', 'kafka:9092'],
  [' a:1, b.example.com:2 ,', 'a:1,b.example.com:2'],
  ['PLAINTEXT://a:1,SASL_SSL://b:2', 'a:1,b:2'],
  ['a:1\nb:2\n', 'a:1,b:2'],
  ['[::1]:9092', '[::1]:9092'],
])('the servers %j are %s', (typed, clean) => {
  expect(typed).toMatch(new RegExp(SERVER_LIST));
  expect(parseServers(typed).map(formatAddress).join()).toBe(clean);
});

test.each([
  ['30s', 30_000],
  ['1m30s', 90_000],
  ['1.5h', 5_400_000],
  ['1500ms', 1500],
  ['+2s', 2000],
])('%s is %d ms', (duration, expected) => {
  expect(milliseconds(duration)).toBe(expected);
});

test("a key lands where kafkajs' port of Java's partitioner puts it", () => {
  const reference = kafkajs.Partitioners.DefaultPartitioner();
  const property = fc.property(
    fc.string({ unit: 'grapheme', minLength: 1 }),
    fc.integer({ min: 1, max: 500 }),
    (key, count) => {
      const partitionMetadata = Array.from({ length: count }, (_, partitionId) => ({ partitionId, leader: 1 }));
      expect(partitionFor(key, count)).toBe(reference({ topic: 't', partitionMetadata, message: { key } }));
    },
  );
  fc.assert(property, { seed: 1 });
});
