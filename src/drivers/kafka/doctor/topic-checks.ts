/** Compares a Kafka topic with the profile. */
import type { Profile } from '../../../api/spec.ts';
import type { Answer, ClusterFacts, PartitionFacts, TopicConfig } from '../../../model/broker-facts.ts';
import { ok, problem, unknown, warning, type CheckResult } from '../../../model/doctor.ts';
import { counted, ranges } from '../../../model/wording.ts';
import { majorityOf } from '../../../plan/topics/config.ts';
import { MIN_IN_SYNC, UNCLEAN_ELECTION } from '../policy/profiles.ts';
import { isIgnored, minInSyncOf } from '../policy/topic-config.ts';

const FLUSH_KEYS = ['flush.messages', 'flush.ms'];
export const TOPIC_KEYS = [MIN_IN_SYNC, UNCLEAN_ELECTION, ...FLUSH_KEYS];

interface Patient {
  durable: boolean;
  cluster: ClusterFacts;
  partitions: PartitionFacts[];
  replicas: number;
}

/** Names the partitions that match, if any do. */
function where({ partitions }: Patient, matches: (partition: PartitionFacts) => boolean): string | undefined {
  const found = partitions.flatMap((it, index) => (matches(it) ? index : []));
  return found.length > 0 ? `partition${found.length > 1 ? 's' : ''} ${ranges(found)}` : undefined;
}

function replication({ durable, replicas }: Patient): CheckResult {
  const cure = 'set replicationFactor to 3';
  if (replicas === 1) return problem(`1 replica, so a broker's restart stops it, and a lost disk loses it: ${cure}`);
  if (replicas === 2 && durable) return warning(`2 replicas, so a record may be acknowledged with one copy: ${cure}`);
  return ok(counted(replicas, 'replica'));
}

function inSync(patient: Patient, minimum: number): CheckResult {
  const stopped = where(patient, (it) => it.leader === undefined || it.inSync.length < minimum);
  if (stopped) return problem(`${stopped} cannot take writes: bring back the brokers that hold the replicas`);
  const short = where(patient, (it) => it.inSync.length < it.replicas.length);
  return short
    ? warning(`a replica of ${short} is behind: check the brokers' health and load`)
    : ok('every replica is in sync');
}

function minimumInSync({ durable, replicas }: Patient, minimum: number): CheckResult {
  const wanted = durable ? majorityOf(replicas) : 1;
  const [fact, cure] = [`${MIN_IN_SYNC} is ${minimum} of ${replicas}`, `set it to ${wanted} in the topic's config`];
  if (minimum > replicas) return problem(`${fact}, so no write succeeds: ${cure}`);
  if (minimum < wanted) return problem(`${fact}, so an acknowledged record can be lost with one broker: ${cure}`);
  if (minimum === replicas && replicas > 1) return warning(`${fact}, so one broker's restart stops producers: ${cure}`);
  return !durable && minimum > 1
    ? warning(`${fact}, which stops producers sooner than Available would: ${cure}`)
    : ok(fact);
}

function uncleanElection({ durable }: Patient, config: TopicConfig): CheckResult {
  const allowed = config[UNCLEAN_ELECTION]?.value === 'true';
  const [fact, cure] = [`${UNCLEAN_ELECTION} is ${allowed}`, `set it to ${!durable} in the topic's config`];
  if (allowed === !durable) return ok(fact);
  return durable
    ? problem(`${fact}, so a stale replica may lead and drop acknowledged records: ${cure}`)
    : warning(`${fact}, so a partition stays down until an in-sync replica returns: ${cure}`);
}

/** A broker that is away has no known rack, and is taken to have one of its own. */
function racksOf({ cluster }: Patient, { replicas }: PartitionFacts): number {
  return new Set(replicas.map((id) => (cluster.brokers.find((it) => it.id === id) ?? { rack: id }).rack)).size;
}

function racks(patient: Patient): CheckResult {
  const available = new Set(patient.cluster.brokers.map(({ rack }) => rack)).size;
  const crowded = where(patient, (it) => racksOf(patient, it) < Math.min(available, it.replicas.length));
  return crowded
    ? warning(`replicas of ${crowded} share a rack though another is free: move them with kafka-reassign-partitions`)
    : ok('replicas are as far apart as the racks allow');
}

/** Kafka leaves flushing to the operating system, and relies on replicas that do not fail together. */
function flushing(patient: Patient, config: TopicConfig): CheckResult {
  const { durable } = patient;
  const forced = FLUSH_KEYS.filter((key) => Number(config[key]?.value) <= 1000);
  const fact = forced.map((key) => `${key} is ${config[key]?.value ?? ''}`).join(', ');
  if (fact) return durable ? ok(fact) : warning(`${fact}, which slows writes: remove it from the topic or the brokers`);
  const apart = patient.partitions.every((it) => racksOf(patient, it) > 1);
  return apart || !durable
    ? ok('left to the operating system')
    : warning(
        "no flush is forced within a second or 1000 records, and no replica is known to be in another rack, so a power cut can lose acknowledged records: use racks, or set flush.messages to 1 in the topic's config",
      );
}

function leaders(patient: Patient): CheckResult {
  const displaced = where(patient, ({ leader, replicas }) => leader !== replicas[0]);
  return displaced
    ? warning(
        `the preferred replica does not lead ${displaced}: wait for the next rebalance, or run kafka-leader-election`,
      )
    : ok('each partition is led by its preferred replica');
}

export function topicVerdicts(
  profile: Profile,
  cluster: ClusterFacts,
  partitions: PartitionFacts[],
  config: Answer<TopicConfig>,
) {
  const replicas = Math.min(...partitions.map((it) => it.replicas.length));
  const patient = { durable: profile === 'Durable', cluster, partitions, replicas };
  const byConfig = (judge: (config: TopicConfig) => CheckResult) =>
    config.known ? judge(config.value) : unknown(config.problem.message);
  const byKey = (key: string, judge: (config: TopicConfig) => CheckResult) =>
    byConfig((it) => (isIgnored(it, key) ? ok(`this broker has no ${key}`) : judge(it)));
  return {
    replication: replication(patient),
    'in-sync replicas': inSync(patient, config.known ? minInSyncOf(config.value) : 1),
    'minimum in sync': byKey(MIN_IN_SYNC, (it) => minimumInSync(patient, minInSyncOf(it))),
    'unclean election': byKey(UNCLEAN_ELECTION, (it) => uncleanElection(patient, it)),
    racks: racks(patient),
    flushing: byConfig((it) => flushing(patient, it)),
    leaders: leaders(patient),
  };
}
