/**
 * Writes and reads the origin of a committed offset, which says which log the offset belongs to. A commit identifies
 * its topic only by name, so it cannot show by itself that the topic has since been recreated or truncated.
 *
 * The origin is the fourth part of the commit's metadata. It consists of a digest of the cluster id, the topic id, and
 * the leader epoch under which the offsets were last known to be valid.
 */
import { hash } from 'node:crypto';
import { metadataPrefix } from '../../api/finished-records.ts';
import type { LogIdentity } from '../../kafka/topics.ts';

const digestOf = (clusterId: string) => hash('sha256', clusterId, 'base64url').slice(0, 8);

export const withOrigin = (offset: number, finished: string, { clusterId, topicId, leaderEpoch }: LogIdentity) =>
  `${finished || metadataPrefix(offset)} ${digestOf(clusterId)}:${topicId}:${leaderEpoch}`;

/**
 * Reads the origin from a commit's metadata. An offset that a tool has moved, or mirrored from another cluster, keeps
 * its old metadata, so the origin is ignored in those cases.
 */
export function originIn(offset: number, metadata: string, clusterId: string): LogIdentity | undefined {
  const [cluster, topicId = '', leaderEpoch] = (metadata.split(' ')[3] ?? '').split(':');
  const applies = metadata.startsWith(metadataPrefix(offset)) && cluster === digestOf(clusterId);
  return applies ? { clusterId, topicId, leaderEpoch: Number(leaderEpoch) } : undefined;
}
