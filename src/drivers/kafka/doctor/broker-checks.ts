/** Compares the settings of Kafka's brokers with the profile. They are not the operator's to change. */
import type { Profile } from '../../../api/spec.ts';
import type { Answer, ClusterFacts } from '../../../model/broker-facts.ts';
import { ok, unknown, warning, type CheckResult } from '../../../model/doctor.ts';
import { counted, ranges } from '../../../model/wording.ts';

const [LAG_TIME, REBALANCE] = ['replica.lag.time.max.ms', 'auto.leader.rebalance.enable'];
const OFFSET_REPLICAS = 'offsets.topic.replication.factor';
export const BROKER_KEYS = [LAG_TIME, REBALANCE, OFFSET_REPLICAS];

function racks({ brokers }: ClusterFacts): CheckResult {
  const bare = brokers.filter(({ rack }) => rack === undefined).map(({ id }) => id);
  if (bare.length > 0)
    return warning(`broker ${ranges(bare)} has no rack, so replicas may share a zone: set broker.rack`);
  const count = new Set(brokers.map(({ rack }) => rack)).size;
  const fact = `${counted(brokers.length, 'broker')} in ${counted(count, 'rack')}`;
  return count < 3 ? warning(`${fact}, so one rack can hold a majority of replicas: use three`) : ok(fact);
}

/** A write with `acks=all` waits this long for a follower that hangs. Kafka's default is 30 s. */
function lagTime(profile: Profile, value: string): CheckResult {
  const fact = `${LAG_TIME} is ${value}`;
  if (Number(value) > 30_000)
    return warning(`${fact}, so a hung follower holds up writes until producers time out: set 30000 or less`);
  const jumpy = profile === 'Durable' && Number(value) < 10_000;
  return jumpy
    ? warning(`${fact}, so a short pause drops a replica, and can stop writes: set 10000 or more`)
    : ok(fact);
}

const rebalancing = (value: string) =>
  value === 'true'
    ? ok(`${REBALANCE} is true`)
    : warning(
        `${REBALANCE} is false, so leaders stay bunched after a restart: set it to true, or elect them with another tool`,
      );

const offsets = (value: string) =>
  Number(value) >= 3
    ? ok(`${OFFSET_REPLICAS} is ${value}`)
    : warning(
        `${OFFSET_REPLICAS} is ${value}, so groups can lose their offsets: set it to 3, and reassign __consumer_offsets`,
      );

export function brokerVerdicts(profile: Profile, cluster: ClusterFacts, configs: Answer<Record<string, string>>[]) {
  /** Brokers may differ, so the first that is not ok speaks for all. */
  function byConfig(key: string, judge: (value: string) => CheckResult): CheckResult {
    const verdicts = configs.map((config) => {
      if (!config.known) return unknown(config.problem.message);
      const value = config.value[key];
      return value === undefined ? unknown(`the brokers do not show ${key}`) : judge(value);
    });
    const at = verdicts.findIndex(({ level }) => level !== 'ok');
    const verdict = verdicts[Math.max(at, 0)] ?? unknown('no broker is alive');
    const differs = verdicts.some(({ message }) => message !== verdict.message);
    return at >= 0 && differs
      ? { ...verdict, message: `on broker ${cluster.brokers[at]?.id ?? ''}, ${verdict.message}` }
      : verdict;
  }
  return {
    racks: racks(cluster),
    'replica lag time': byConfig(LAG_TIME, (value) => lagTime(profile, value)),
    'leader rebalancing': byConfig(REBALANCE, rebalancing),
    'offset replication': byConfig(OFFSET_REPLICAS, offsets),
  };
}
