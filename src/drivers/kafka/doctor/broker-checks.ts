/**
 * The checks of `kubectl ocg doctor` on the settings of Kafka's brokers. The operator never changes those settings, so
 * it can only report where they do not suit the profile.
 */
import type { Profile } from '../../../api/spec.ts';
import type { Answer, ClusterFacts } from '../../../model/broker-facts.ts';
import { ok, unknown, warning, type CheckResult } from '../../../model/doctor.ts';
import { counted, formatRanges } from '../../../model/wording.ts';

const LAG_TIME = 'replica.lag.time.max.ms';
const REBALANCE = 'auto.leader.rebalance.enable';
const OFFSET_REPLICAS = 'offsets.topic.replication.factor';
export const BROKER_KEYS = [LAG_TIME, REBALANCE, OFFSET_REPLICAS];

/** With fewer racks, the loss of one rack can take a majority of a partition's replicas. */
const MIN_RACKS = 3;
const MIN_OFFSET_REPLICAS = 3;
/** This is Kafka's default. With more, producers time out before a hung follower leaves the in-sync replicas. */
const MAX_LAG_TIME_MS = 30_000;
/** With less, a short pause removes a healthy follower from the in-sync replicas. */
const MIN_DURABLE_LAG_TIME_MS = 10_000;

function checkRacks({ brokers }: ClusterFacts): CheckResult {
  const withoutRack = brokers.filter(({ rack }) => rack === undefined).map(({ id }) => id);
  if (withoutRack.length > 0) {
    return warning(`broker ${formatRanges(withoutRack)} has no rack, so replicas may share a zone: set broker.rack`);
  }
  const rackCount = new Set(brokers.map(({ rack }) => rack)).size;
  const fact = `${counted(brokers.length, 'broker')} in ${counted(rackCount, 'rack')}`;
  if (rackCount < MIN_RACKS) return warning(`${fact}, so one rack can hold a majority of replicas: use three`);
  return ok(fact);
}

/** The lag time is how long a write with `acks=all` waits for a follower that hangs. */
function checkLagTime(profile: Profile, value: string): CheckResult {
  const fact = `${LAG_TIME} is ${value}`;
  if (Number(value) > MAX_LAG_TIME_MS) {
    return warning(
      `${fact}, so a hung follower delays writes until producers time out: set ${MAX_LAG_TIME_MS} or less`,
    );
  }
  if (profile === 'Durable' && Number(value) < MIN_DURABLE_LAG_TIME_MS) {
    return warning(
      `${fact}, so a short pause drops a replica, and can stop writes: set ${MIN_DURABLE_LAG_TIME_MS} or more`,
    );
  }
  return ok(fact);
}

function checkLeaderRebalancing(value: string): CheckResult {
  if (value === 'true') return ok(`${REBALANCE} is true`);
  return warning(
    `${REBALANCE} is false, so leaders stay unevenly spread after a restart: set it to true, or elect them with another tool`,
  );
}

function checkOffsetReplication(value: string): CheckResult {
  const fact = `${OFFSET_REPLICAS} is ${value}`;
  if (Number(value) >= MIN_OFFSET_REPLICAS) return ok(fact);
  return warning(
    `${fact}, so groups can lose their offsets: set it to ${MIN_OFFSET_REPLICAS}, and reassign __consumer_offsets`,
  );
}

/** `configs` has one entry for each of `cluster.brokers`, in the same order. */
export function checkBrokers(profile: Profile, cluster: ClusterFacts, configs: Answer<Record<string, string>>[]) {
  /** Checks one key on every broker, and reports the first result that is not ok. It names the broker if they differ. */
  function checkKey(key: string, check: (value: string) => CheckResult): CheckResult {
    const results = configs.map((config) => {
      if (!config.known) return unknown(config.problem.message);
      const value = config.value[key];
      return value === undefined ? unknown(`the brokers do not show ${key}`) : check(value);
    });
    const firstBad = results.findIndex(({ level }) => level !== 'ok');
    const result = results[Math.max(firstBad, 0)] ?? unknown('no broker is alive');
    const brokersDiffer = results.some(({ message }) => message !== result.message);
    if (firstBad < 0 || !brokersDiffer) return result;
    return { ...result, message: `on broker ${cluster.brokers[firstBad]?.id ?? ''}, ${result.message}` };
  }
  return {
    racks: checkRacks(cluster),
    'replica lag time': checkKey(LAG_TIME, (value) => checkLagTime(profile, value)),
    'leader rebalancing': checkKey(REBALANCE, checkLeaderRebalancing),
    'offset replication': checkKey(OFFSET_REPLICAS, checkOffsetReplication),
  };
}
