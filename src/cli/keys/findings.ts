/** Finds the problems in a topic's keys that break order or leave consumers idle, given how the topic is read. */
import type { EventTypeSpec } from '../../api/spec.ts';
import type { PartitionSample } from '../../model/broker-facts.ts';
import { counted, formatRanges } from '../../model/wording.ts';
import { formatCount, formatPercent } from '../text.ts';
import { formatKey, type KeyDistribution } from './distribution.ts';

export interface KeyFinding {
  reason: string;
  message: string;
  cure: string;
}

export interface SampledTopic {
  distribution: KeyDistribution;
  samples: PartitionSample[];
  /** The event types that read the topic. If none is known, the topic is assumed to be read with PerKey ordering. */
  readers: EventTypeSpec[];
  compacted: boolean | undefined;
  /** The maximum number of pods. It is set only where consumers are assigned keys and not partitions, as on Pulsar. */
  maxPods?: number | undefined;
}

/** With fewer records than this for each partition, some partitions are empty by chance, which proves nothing. */
const MIN_RECORDS_PER_PARTITION = 5;
/** A sample of this size is large enough however many partitions there are. */
const ALWAYS_ENOUGH_RECORDS = 1000;
/** A key is hot if it has this many times the load of the average partition, and of the average key. */
const HOT_KEY_FACTOR = 2;
/** A key with this share of the records is hot even if there are too few partitions or keys to reach that factor. */
const ALWAYS_HOT_SHARE = 0.75;
/** In a smaller sample, it may be chance that no key repeats. */
const MIN_RECORDS_TO_EXPECT_REPEATS = 50;

const COMPOSITE_KEY = 'a composite key, such as customer and order id, if order is needed only within that pair';

const isReadAs = ({ readers }: SampledTopic, ...orderings: EventTypeSpec['ordering'][]) =>
  readers.length === 0 || readers.some(({ ordering }) => orderings.includes(ordering));

/** Returns how many consumers can share the topic's load. */
const parallelismOf = ({ maxPods, samples }: SampledTopic) => maxPods ?? samples.length;

/** The distribution of load matters only to event types that scale, and can be judged only on a large enough sample. */
function canJudgeLoad(topic: SampledTopic): boolean {
  const minRecords = Math.min(MIN_RECORDS_PER_PARTITION * parallelismOf(topic), ALWAYS_ENOUGH_RECORDS);
  return isReadAs(topic, 'PerKey', 'None') && topic.distribution.sampled >= minRecords;
}

function findIdleConsumers(topic: SampledTopic): KeyFinding | undefined {
  const { maxConsumers, distinctKeys, partitions, nullKeys } = topic.distribution;
  if (!canJudgeLoad(topic) || maxConsumers >= parallelismOf(topic) || distinctKeys === 0) return undefined;
  const keys = counted(distinctKeys, 'key');
  if (topic.maxPods !== undefined) {
    if (!isReadAs(topic, 'PerKey')) return undefined;
    const message = `${keys} for up to ${counted(topic.maxPods, 'pod')}: the other pods are idle`;
    return { reason: 'FewKeys', message, cure: `use ${COMPOSITE_KEY}` };
  }
  const contents = nullKeys > 0 ? `${keys} and records without a key` : keys;
  const message = `${contents} in ${maxConsumers} of ${partitions.length} partitions: the other partitions are idle`;
  if (distinctKeys < partitions.length) return { reason: 'FewKeys', message, cure: `use ${COMPOSITE_KEY}` };
  return {
    reason: 'CollidingKeys',
    message,
    cure: 'several keys hash to the same partition: give each key an explicit partition, in a new topic',
  };
}

function findHotKey(topic: SampledTopic): KeyFinding | undefined {
  const { distribution, readers } = topic;
  // All records of a Global event type have the same key, so that key is hot by design.
  const isGlobalKey = (key: string) => readers.some((reader) => reader.key === key);
  const hottest = distribution.hottestKeys.find(({ key }) => !isGlobalKey(key));
  if (!hottest || !canJudgeLoad(topic) || parallelismOf(topic) === 1) return undefined;
  const hotShare = HOT_KEY_FACTOR / Math.min(parallelismOf(topic), distribution.distinctKeys);
  if (hottest.share < Math.min(hotShare, ALWAYS_HOT_SHARE)) return undefined;
  return {
    reason: 'HotKey',
    message: `key ${formatKey(hottest)} has ${formatPercent(hottest.share)} of the records, and one consumer must read them all`,
    cure: `split it with ${COMPOSITE_KEY}, or give it an explicit partition of its own`,
  };
}

function findNullKeys(topic: SampledTopic): KeyFinding | undefined {
  const { nullKeys, nullShare } = topic.distribution;
  if (nullKeys === 0 || !isReadAs(topic, 'PerKey', 'Global')) return undefined;
  // One partition with one consumer keeps all records in order, with or without keys.
  if (Math.max(parallelismOf(topic), topic.samples.length) === 1) return undefined;
  return {
    reason: 'NullKeys',
    message: `${formatPercent(nullShare)} of the records have no key, so any consumer may get them and they are not ordered`,
    cure: 'use the id of the entity that a record describes as its key, or read the records with ordering: None',
  };
}

function findSplitKeys(topic: SampledTopic): KeyFinding | undefined {
  const { splitKeyCount, splitKeys } = topic.distribution;
  const [example] = splitKeys;
  if (!example || !isReadAs(topic, 'PerKey', 'Global')) return undefined;
  return {
    reason: 'SplitKeys',
    message: `${counted(splitKeyCount, 'key')} found in several partitions, which breaks order: ${formatKey(example)} is in ${formatRanges(example.partitions)}`,
    cure: "make all producers use the same partitioner (on Kafka, Java's, which librdkafka calls murmur2_random), or one explicit partition for each key. Adding partitions without growth: Ordered has the same effect on keys",
  };
}

/** Compaction also leaves only one record for each key, so a sample that has been compacted proves nothing. */
function findKeysThatNeverRepeat({ compacted, samples, distribution }: SampledTopic): KeyFinding | undefined {
  if (!compacted || samples.some(({ hasCompactionGaps }) => hasCompactionGaps)) return undefined;
  const keyedRecords = distribution.sampled - distribution.nullKeys;
  if (keyedRecords < MIN_RECORDS_TO_EXPECT_REPEATS || distribution.distinctKeys < keyedRecords) return undefined;
  return {
    reason: 'KeysNeverRepeat',
    message: `the topic is compacted, but none of ${formatCount(keyedRecords)} keys repeats, so compaction may free no space`,
    cure: "use only the entity's id as the key, and put timestamps, event ids and other metadata in headers",
  };
}

function findMixedBatches(topic: SampledTopic): KeyFinding | undefined {
  const count = topic.samples.reduce((sum, { mixedBatches = 0 }) => sum + mixedBatches, 0);
  if (count === 0 || !isReadAs(topic, 'PerKey')) return undefined;
  return {
    reason: 'MixedBatches',
    message: `${formatCount(count)} of the batches contain several keys, and a whole batch goes to the consumer of its first key, which breaks order`,
    cure: 'make producers batch by key, or turn batching off',
  };
}

function findMissingGlobalKeys({ readers, samples }: SampledTopic): KeyFinding[] {
  return readers.flatMap(({ name, key }) => {
    if (key === undefined || samples.length === 1) return [];
    const wronglyKeyed = samples.flatMap(({ records }) =>
      records.filter((it) => it.eventType === name && it.key?.toString() !== key),
    );
    if (wronglyKeyed.length === 0) return [];
    return {
      reason: 'GlobalKeyMissing',
      message: `${counted(wronglyKeyed.length, 'record')} of the Global event type "${name}" found without its key, which breaks its order`,
      cure: `send each record with the key ${JSON.stringify(key)}, and move its present key to a header`,
    };
  });
}

export function findKeyProblems(topic: SampledTopic): KeyFinding[] {
  const checks = [
    findSplitKeys,
    findMixedBatches,
    findNullKeys,
    findIdleConsumers,
    findHotKey,
    findKeysThatNeverRepeat,
  ];
  return [...findMissingGlobalKeys(topic), ...checks.flatMap((check) => check(topic) ?? [])];
}
