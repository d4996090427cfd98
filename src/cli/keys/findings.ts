/** What is wrong with a topic's keys, given what its readers need. */
import type { EventTypeSpec } from '../../api/spec.ts';
import type { PartitionSample } from '../../model/broker-facts.ts';
import { counted, ranges } from '../../model/wording.ts';
import { grouped, percent } from '../text.ts';
import { quoted, type Spread } from './spread.ts';

export interface KeyFinding {
  reason: string;
  message: string;
  cure: string;
}

export interface Evidence {
  spread: Spread;
  samples: PartitionSample[];
  /** None means that nothing is known of them, so they are taken to be PerKey. */
  readers: EventTypeSpec[];
  compacted: boolean | undefined;
  /** Where consumers are dealt keys and not partitions: the most pods. */
  sharers?: number | undefined;
}

/** Fewer records than this for each partition leave some idle by chance, and prove nothing. */
const ENOUGH = 5;

const COMPOSITE = 'a composite key, such as customer and order id, if order is needed only within that';

const isReadAs = ({ readers }: Evidence, ...orderings: EventTypeSpec['ordering'][]) =>
  readers.length === 0 || readers.some(({ ordering }) => orderings.includes(ordering));

/** Into how many parts the load can be split. */
const lanesOf = ({ sharers, samples }: Evidence) => sharers ?? samples.length;

/** Load matters where pods scale, and there is enough of it to judge. */
const loadMatters = (evidence: Evidence) =>
  isReadAs(evidence, 'PerKey', 'None') && evidence.spread.sampled >= Math.min(ENOUGH * lanesOf(evidence), 1000);

function idlePartitions(evidence: Evidence): KeyFinding | undefined {
  const { maxConsumers, distinctKeys, partitions, nullKeys } = evidence.spread;
  if (!loadMatters(evidence) || maxConsumers >= lanesOf(evidence) || distinctKeys === 0) return undefined;
  if (evidence.sharers !== undefined) {
    const message = `${counted(distinctKeys, 'key')} for up to ${counted(evidence.sharers, 'pod')}: the others are idle`;
    return isReadAs(evidence, 'PerKey') ? { reason: 'FewKeys', message, cure: `use ${COMPOSITE}` } : undefined;
  }
  const filled = `${maxConsumers} of ${partitions.length} partitions`;
  const message = `${counted(distinctKeys, 'key')}${nullKeys > 0 ? ' and records without one' : ''} in ${filled}: the others are idle`;
  return distinctKeys < partitions.length
    ? { reason: 'FewKeys', message, cure: `use ${COMPOSITE}` }
    : {
        reason: 'CollidingKeys',
        message,
        cure: 'their hashes collide: give each key an explicit partition, in a new topic',
      };
}

function hotKey(evidence: Evidence): KeyFinding | undefined {
  const { spread, readers } = evidence;
  const isGlobal = ({ key }: { key: string }) => readers.some((reader) => reader.key === key);
  const hot = spread.hottestKeys.find((key) => !isGlobal(key));
  // Hot means the load of two partitions, and twice that of the average key.
  const limit = 2 / Math.min(lanesOf(evidence), spread.distinctKeys);
  if (!hot || !loadMatters(evidence) || lanesOf(evidence) === 1 || hot.share < Math.min(limit, 0.75)) return undefined;
  const message = `key ${quoted(hot)} has ${percent(hot.share)} of the records, and one consumer must read them all`;
  return { reason: 'HotKey', message, cure: `split it with ${COMPOSITE}, or give it an explicit partition of its own` };
}

function nullKeys(evidence: Evidence): KeyFinding | undefined {
  const { nullKeys: count, nullShare } = evidence.spread;
  if (
    count === 0 ||
    Math.max(lanesOf(evidence), evidence.samples.length) === 1 ||
    !isReadAs(evidence, 'PerKey', 'Global')
  )
    return undefined;
  const message = `${percent(nullShare)} of the records have no key, so they land anywhere and keep no order`;
  return {
    reason: 'NullKeys',
    message,
    cure: 'give each record the id of what it is about as its key, or read them with ordering: None',
  };
}

function splitKeys(evidence: Evidence): KeyFinding | undefined {
  const {
    splitKeyCount,
    splitKeys: [first],
  } = evidence.spread;
  if (!first || !isReadAs(evidence, 'PerKey', 'Global')) return undefined;
  return {
    reason: 'SplitKeys',
    message: `${counted(splitKeyCount, 'key')} found in several partitions, which breaks order: ${quoted(first)} is in ${ranges(first.partitions)}`,
    cure: "make all producers use one hash (on Kafka, Java's: murmur2_random in librdkafka), or one explicit partition for each key. Partitions that were added without growth: Ordered leave the same trace",
  };
}

/** Compaction leaves each key once too, so only records that it has not thinned can tell. */
function uniqueKeys({ compacted, samples, spread }: Evidence): KeyFinding | undefined {
  const keyed = spread.sampled - spread.nullKeys;
  if (!compacted || keyed < 50 || spread.distinctKeys < keyed || samples.some(({ thinned }) => thinned))
    return undefined;
  return {
    reason: 'KeysNeverRepeat',
    message: `the topic is compacted, but none of ${grouped(keyed)} keys repeats, so compaction may free nothing`,
    cure: 'key by the entity alone, and put timestamps, event ids and other metadata in headers',
  };
}

function mixedBatches(evidence: Evidence): KeyFinding | undefined {
  const count = evidence.samples.reduce((sum, { mixedBatches: own = 0 }) => sum + own, 0);
  if (count === 0 || !isReadAs(evidence, 'PerKey')) return undefined;
  const message = `${grouped(count)} of the batches hold several keys, and each goes whole to the consumer of its first key, which breaks order`;
  return { reason: 'MixedBatches', message, cure: 'make producers batch by key, or not at all' };
}

function strayGlobals({ readers, samples }: Evidence): KeyFinding[] {
  return readers.flatMap(({ name, key }) => {
    if (key === undefined || samples.length === 1) return [];
    const strays = samples.flatMap(({ records }) =>
      records.filter((it) => it.eventType === name && it.key?.toString() !== key),
    );
    const message = `${counted(strays.length, 'record')} of the Global event type "${name}" without its key, which breaks its order`;
    const cure = `send each with the key ${JSON.stringify(key)}, and put the id that it had in a header`;
    return strays.length > 0 ? { reason: 'GlobalKeyMissing', message, cure } : [];
  });
}

export function findingsOf(evidence: Evidence): KeyFinding[] {
  const checks = [splitKeys, mixedBatches, nullKeys, idlePartitions, hotKey, uniqueKeys];
  return [...strayGlobals(evidence), ...checks.flatMap((check) => check(evidence) ?? [])];
}
