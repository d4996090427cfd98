/** Compares a Pulsar topic, and the brokers' defaults, with the profile. */
import type { Profile } from '../../api/spec.ts';
import type { AdminClient } from '../../model/admin-client.ts';
import { answer } from '../../model/broker-error.ts';
import type { ClusterFacts } from '../../model/broker-facts.ts';
import { ok, problem, unknown, warning, type CheckResult, type Doctor } from '../../model/doctor.ts';
import { counted } from '../../model/wording.ts';
import { valuesOf } from '../../plan/topics/config.ts';
import { durableAckQuorum } from './policy/topic-policies.ts';

const TOPIC_KEYS = [
  'bookkeeperEnsemble',
  'bookkeeperWriteQuorum',
  'bookkeeperAckQuorum',
  'deleteWhileInactive',
  'retentionTimeInMinutes',
  'messageTTL',
  'deduplicationEnabled',
  'subscriptionExpirationTime',
  'evictsBacklog',
];
const BROKER_KEYS = ['subscriptionExpirationTimeMinutes', 'subscriptionKeySharedUseClassicPersistentImplementation'];

function replication(profile: Profile, replicas: number, acks: number): CheckResult {
  const fact = `${counted(replicas, 'replica')}, of which ${acks} must acknowledge`;
  if (replicas === 1)
    return problem(`${fact}, so a lost disk loses it: set replicationFactor to 3, or to 2 on three bookies`);
  if (profile === 'Available')
    return acks > 1 ? warning(`${fact}, which is slower than Available needs: set bookkeeperAckQuorum to 1`) : ok(fact);
  const needed = durableAckQuorum(replicas);
  return acks < needed
    ? problem(`${fact}, so an acknowledged message can be lost with one bookie: set bookkeeperAckQuorum to ${needed}`)
    : ok(fact);
}

function bookies({ brokers: { length }, hidden }: ClusterFacts, ensemble: number): CheckResult {
  if (hidden) return unknown(hidden.message);
  const fact = `it writes to ${ensemble} of ${counted(length, 'live bookie')}`;
  if (ensemble > length) return problem(`${fact}, so it cannot be loaded: add bookies, or lower replicationFactor`);
  const cure = length > 2 ? `add a bookie, or set replicationFactor to ${length - 1}` : 'add a bookie';
  return ensemble === length ? warning(`${fact}, so one bookie's restart stops writes: ${cure}`) : ok(fact);
}

const either = (fine: boolean, good: string, bad: CheckResult) => (fine ? ok(good) : bad);

async function topic(broker: AdminClient, profile: Profile, cluster: ClusterFacts, name: string) {
  const config = valuesOf(await broker.topicConfig(name, TOPIC_KEYS));
  return {
    replication: replication(profile, Number(config.bookkeeperWriteQuorum), Number(config.bookkeeperAckQuorum)),
    bookies: bookies(cluster, Number(config.bookkeeperEnsemble)),
    'idle deletion': either(
      config.deleteWhileInactive === 'false',
      'it is kept while idle',
      problem('the broker deletes it once it is idle: list it under topics'),
    ),
    retention: either(
      config.retentionTimeInMinutes !== '0',
      'it keeps what no subscription waits for',
      warning('it keeps nothing that no subscription waits for: list it under topics, or set retentionTimeInMinutes'),
    ),
    expiry: either(
      !Number(config.messageTTL),
      'messages wait until they are read',
      warning(`unread messages are dropped after ${config.messageTTL ?? ''} s: set messageTTL to 0`),
    ),
    'subscription expiry': either(
      !Number(config.subscriptionExpirationTime),
      'its namespace sets none',
      problem(
        "the subscription of a paused or sleeping event type expires: remove the namespace's subscription expiration time",
      ),
    ),
    'backlog quota': either(
      config.evictsBacklog === 'false',
      'a full backlog holds producers back',
      problem("a full backlog drops unread messages: set the quota's policy to producer_request_hold"),
    ),
    deduplication: either(
      config.deduplicationEnabled !== 'true',
      'it is off, so no message is taken for a resend',
      warning(
        "with key-based batching, the broker drops some clients' messages as resends: set deduplicationEnabled to false, or check every producer",
      ),
    ),
  };
}

async function brokers(broker: AdminClient): Promise<Record<string, CheckResult>> {
  const config = await answer(broker.brokerConfig(0, BROKER_KEYS));
  if (!config.known) return { settings: unknown(config.problem.message) };
  const [expiry, classic] = BROKER_KEYS.map((key) => config.value[key]);
  return {
    'subscription expiry': either(
      !Number(expiry),
      'idle subscriptions are kept',
      problem(
        'the subscription of a paused or sleeping event type expires: set subscriptionExpirationTimeMinutes to 0',
      ),
    ),
    Key_Shared: either(
      classic !== 'true',
      'keys are handed over in order',
      warning(
        'the older dispatcher can reorder keys when consumers change: set subscriptionKeySharedUseClassicPersistentImplementation to false',
      ),
    ),
  };
}

export const pulsarDoctor: Doctor = { topic, brokers };
