/** The checks of `kubectl ocg doctor` on a Kafka topic: whether its replicas and its config suit the profile. */
import type { Profile } from '../../../api/spec.ts';
import type { Answer, ClusterFacts, PartitionFacts, TopicConfig } from '../../../model/broker-facts.ts';
import { ok, problem, unknown, warning, type CheckResult } from '../../../model/doctor.ts';
import { counted, formatRanges } from '../../../model/wording.ts';
import { majorityOf } from '../../../plan/topics/config.ts';
import { MIN_IN_SYNC, UNCLEAN_ELECTION } from '../policy/profiles.ts';
import { isUnsupported, minInSyncOf } from '../policy/topic-config.ts';

const FLUSH_KEYS = ['flush.messages', 'flush.ms'];
export const TOPIC_KEYS = [MIN_IN_SYNC, UNCLEAN_ELECTION, ...FLUSH_KEYS];

/** A flush setting counts as forcing a flush if it allows at most this many records or milliseconds between flushes. */
const MAX_FORCED_FLUSH_INTERVAL = 1000;

interface CheckedTopic {
  durable: boolean;
  cluster: ClusterFacts;
  partitions: PartitionFacts[];
  /** The number of replicas of the least replicated partition. */
  replicas: number;
}

/** Names the matching partitions for a message, as in "partitions 0-3". Returns `undefined` if none matches. */
function namePartitions(
  { partitions }: CheckedTopic,
  matches: (partition: PartitionFacts) => boolean,
): string | undefined {
  const found = partitions.flatMap((it, index) => (matches(it) ? index : []));
  return found.length > 0 ? `partition${found.length > 1 ? 's' : ''} ${formatRanges(found)}` : undefined;
}

function checkReplication({ durable, replicas }: CheckedTopic): CheckResult {
  const cure = 'set replicationFactor to 3';
  if (replicas === 1)
    return problem(`1 replica, so a broker's restart stops the topic, and a lost disk loses its records: ${cure}`);
  if (replicas === 2 && durable) return warning(`2 replicas, so a record may be acknowledged with one copy: ${cure}`);
  return ok(counted(replicas, 'replica'));
}

function checkInSync(topic: CheckedTopic, minimum: number): CheckResult {
  const stopped = namePartitions(topic, (it) => it.leader === undefined || it.inSync.length < minimum);
  if (stopped) return problem(`${stopped} cannot take writes: bring back the brokers that hold the replicas`);
  const underReplicated = namePartitions(topic, (it) => it.inSync.length < it.replicas.length);
  return underReplicated
    ? warning(`a replica of ${underReplicated} is behind: check the brokers' health and load`)
    : ok('every replica is in sync');
}

function checkMinInSync({ durable, replicas }: CheckedTopic, minimum: number): CheckResult {
  const wanted = durable ? majorityOf(replicas) : 1;
  const fact = `${MIN_IN_SYNC} is ${minimum} of ${replicas}`;
  const cure = `set it to ${wanted} in the topic's config`;
  if (minimum > replicas) return problem(`${fact}, so no write succeeds: ${cure}`);
  if (minimum < wanted) return problem(`${fact}, so an acknowledged record can be lost with one broker: ${cure}`);
  if (minimum === replicas && replicas > 1) return warning(`${fact}, so one broker's restart stops producers: ${cure}`);
  return !durable && minimum > 1
    ? warning(`${fact}, which stops producers sooner than Available would: ${cure}`)
    : ok(fact);
}

function checkUncleanElection({ durable }: CheckedTopic, config: TopicConfig): CheckResult {
  const allowed = config[UNCLEAN_ELECTION]?.value === 'true';
  const wanted = !durable;
  const fact = `${UNCLEAN_ELECTION} is ${allowed}`;
  const cure = `set it to ${wanted} in the topic's config`;
  if (allowed === wanted) return ok(fact);
  return durable
    ? problem(`${fact}, so a stale replica may lead and drop acknowledged records: ${cure}`)
    : warning(`${fact}, so a partition stays down until an in-sync replica returns: ${cure}`);
}

/** Counts a partition's racks. The rack of an offline broker is unknown, so it is assumed to have one of its own. */
function rackCountOf({ cluster }: CheckedTopic, { replicas }: PartitionFacts): number {
  return new Set(replicas.map((id) => (cluster.brokers.find((it) => it.id === id) ?? { rack: id }).rack)).size;
}

function checkRacks(topic: CheckedTopic): CheckResult {
  const available = new Set(topic.cluster.brokers.map(({ rack }) => rack)).size;
  const crowded = namePartitions(topic, (it) => rackCountOf(topic, it) < Math.min(available, it.replicas.length));
  return crowded
    ? warning(`replicas of ${crowded} share a rack though another is free: move them with kafka-reassign-partitions`)
    : ok('replicas are as far apart as the racks allow');
}

/** Kafka leaves flushing to the operating system, and relies on replicas that do not fail together. */
function checkFlushing(topic: CheckedTopic, config: TopicConfig): CheckResult {
  const { durable } = topic;
  const forced = FLUSH_KEYS.filter((key) => Number(config[key]?.value) <= MAX_FORCED_FLUSH_INTERVAL);
  const fact = forced.map((key) => `${key} is ${config[key]?.value ?? ''}`).join(', ');
  if (fact) return durable ? ok(fact) : warning(`${fact}, which slows writes: remove it from the topic or the brokers`);
  const spansRacks = topic.partitions.every((it) => rackCountOf(topic, it) > 1);
  return spansRacks || !durable
    ? ok('left to the operating system')
    : warning(
        "no flush is forced within a second or 1000 records, and no replica is known to be in another rack, so a power cut can lose acknowledged records: use racks, or set flush.messages to 1 in the topic's config",
      );
}

function checkLeaders(topic: CheckedTopic): CheckResult {
  const displaced = namePartitions(topic, ({ leader, replicas }) => leader !== replicas[0]);
  return displaced
    ? warning(
        `the preferred replica does not lead ${displaced}: wait for the next rebalance, or run kafka-leader-election`,
      )
    : ok('each partition is led by its preferred replica');
}

export function checkTopic(
  profile: Profile,
  cluster: ClusterFacts,
  partitions: PartitionFacts[],
  config: Answer<TopicConfig>,
) {
  const replicas = Math.min(...partitions.map((it) => it.replicas.length));
  const topic = { durable: profile === 'Durable', cluster, partitions, replicas };
  const withConfig = (check: (config: TopicConfig) => CheckResult) =>
    config.known ? check(config.value) : unknown(config.problem.message);
  const ifSupported = (key: string, check: (config: TopicConfig) => CheckResult) =>
    withConfig((it) => (isUnsupported(it, key) ? ok(`this broker has no ${key}`) : check(it)));
  return {
    replication: checkReplication(topic),
    'in-sync replicas': checkInSync(topic, config.known ? minInSyncOf(config.value) : 1),
    'minimum in sync': ifSupported(MIN_IN_SYNC, (it) => checkMinInSync(topic, minInSyncOf(it))),
    'unclean election': ifSupported(UNCLEAN_ELECTION, (it) => checkUncleanElection(topic, it)),
    racks: checkRacks(topic),
    flushing: withConfig((it) => checkFlushing(topic, it)),
    leaders: checkLeaders(topic),
  };
}
