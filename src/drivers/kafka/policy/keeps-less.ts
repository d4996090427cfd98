/** Tells which changes of a Kafka topic's config make it keep records for a shorter time, or in fewer copies. */
import { isLowerLimit } from '../../../plan/topics/config.ts';

/** The keys that limit time, size or copies, on Kafka and on the services that speak its protocol. */
const LIMIT_KEYS = /retention|compaction\.lag|^min\.insync\.replicas$/;

/** The keys that are switches, each with the value that keeps more. */
const SAFE_VALUES = new Map([
  ['unclean.leader.election.enable', 'false'],
  ['remote.storage.enable', 'true'],
  ['remote.log.delete.on.disable', 'false'],
  ['remote.log.copy.disable', 'false'],
  ['redpanda.remote.write', 'true'],
  ['confluent.tier.enable', 'true'],
  ['write.caching', 'false'],
]);

const policiesIn = (list: string) => new Set(list.match(/[^,\s]+/g));

export function keepsLess(key: string, before: string | undefined, after: string): boolean {
  if (key === 'cleanup.policy') return !policiesIn(after).isSubsetOf(policiesIn(before ?? ''));
  if (SAFE_VALUES.has(key)) return after.toLowerCase() !== SAFE_VALUES.get(key);
  return LIMIT_KEYS.test(key) && isLowerLimit(before, after);
}
