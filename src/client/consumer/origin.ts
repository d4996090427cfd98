/**
 * A commit names a partition only by its topic's name, so its metadata ends with the log that it speaks of: a digest of the
 * cluster id, the topic id, and the leader epoch under which its offsets were last known to be right.
 */
import { hash } from 'node:crypto';
import type { LogIdentity } from '../../kafka/topics.ts';
import { noneFinished } from './finished.ts';

const digestOf = (clusterId: string) => hash('sha256', clusterId, 'base64url').slice(0, 8);

export const withOrigin = (offset: number, finished: string, { clusterId, topicId, leaderEpoch }: LogIdentity) =>
  `${finished || noneFinished(offset)} ${digestOf(clusterId)}:${topicId}:${leaderEpoch}`;

/** Offsets that a tool has moved, or mirrored from another cluster, keep their metadata. It then says nothing. */
export function originIn(offset: number, metadata: string, clusterId: string): LogIdentity | undefined {
  const [cluster, topicId = '', leaderEpoch] = (metadata.split(' ')[3] ?? '').split(':');
  const applies = metadata.startsWith(noneFinished(offset)) && cluster === digestOf(clusterId);
  return applies ? { clusterId, topicId, leaderEpoch: Number(leaderEpoch) } : undefined;
}
