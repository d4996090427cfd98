/** Counts the records that a consumer would get from an offset on. It reads the headers of batches, and no record. */
import type { Skimmed } from '../../api/facts.ts';
import { BrokerError } from '../broker.ts';
import type { Cluster } from './cluster.ts';
import { decode, type Decoded } from './codec.ts';
import { Code, onTopic, rejection } from './errors.ts';
import { BatchHeader, Fetch } from './protocol.ts';
import type { Topics } from './topics.ts';

type Fetched = Decoded<typeof Fetch.response>['topics'][number]['partitions'][number];

/** A broker sends the first batch whole, however large. */
const maxBytes = 64 * 1024;
const headerBytes = 61;
/** `length` counts from the end of that field. */
const lengthEndsAt = 12;
const flags = { brokerTime: 8, transactional: 16, control: 32, deleteHorizon: 64 };

function* batchesIn(bytes: Buffer) {
  for (let at = 0; at + headerBytes <= bytes.length;) {
    const batch = decode(BatchHeader, bytes.subarray(at), false);
    if (batch.magic !== 2 || batch.length < headerBytes - lengthEndsAt) return;
    yield batch;
    at += lengthEndsAt + batch.length;
  }
}

export function skimmed(from: number, { records: bytes, aborted }: Pick<Fetched, 'records' | 'aborted'>): Skimmed {
  const result: Skimmed = { to: from, records: 0 };
  let aborts = aborted.toSorted((a, b) => a.firstOffset - b.firstOffset);
  for (const { baseOffset, lastOffsetDelta, attributes, producerId, count, firstTime, lastTime } of batchesIn(bytes)) {
    const [start, end] = [Math.max(from, baseOffset), baseOffset + lastOffsetDelta + 1];
    const abort = aborts.find((it) => it.producerId === producerId && it.firstOffset < end);
    result.to = Math.max(result.to, end);
    // A producer's marker ends its transaction.
    if (attributes & flags.control) aborts = aborts.filter((it) => it !== abort);
    const hidden = attributes & flags.control || (abort && attributes & flags.transactional);
    const records = hidden ? 0 : Math.min(count, end - start);
    if (records <= 0) continue;
    result.records += records;
    const time = attributes & (flags.brokerTime | flags.deleteHorizon) ? lastTime : firstTime;
    result.first ??= { offset: start, ...(time > 0 && { time }) };
  }
  return result;
}

export async function skim(
  cluster: Cluster,
  topics: Topics,
  topic: string,
  index: number,
  offset: number,
): Promise<Skimmed> {
  const leaders = topics.leaders.get(topic) ?? (await topics.existing(topic)).partitions.map(({ leader }) => leader);
  const node = cluster.broker(leaders[index] ?? -1);
  if (!node) throw rejection(Code.LeaderNotAvailable, onTopic('read', topic, 'Read'));
  const wanted = [{ name: topic, partitions: [{ index, offset, maxBytes }] }];
  const request = { replicaId: -1, maxWaitMs: 0, minBytes: 0, maxBytes, isolationLevel: 1, topics: wanted };
  // A read from a cold disk, or a quota on fetches, must not hold up the samples of lag.
  const fetched = (await node.writes.send(Fetch, request)).topics[0]?.partitions[0];
  if (!fetched) throw new BrokerError('Unavailable', `Kafka sent nothing for topic "${topic}"`);
  if (fetched.errorCode !== Code.None) throw rejection(fetched.errorCode, onTopic('read', topic, 'Read'));
  return skimmed(offset, fetched);
}
