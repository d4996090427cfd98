/**
 * The checks of `kubectl ocg doctor` on Pulsar: whether a topic's policies and the brokers' defaults suit the profile.
 */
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

function checkReplication(profile: Profile, replicas: number, acks: number): CheckResult {
  const fact = `${counted(replicas, 'replica')}, of which ${acks} must acknowledge`;
  if (replicas === 1)
    return problem(`${fact}, so a lost disk loses messages: set replicationFactor to 3, or to 2 on three bookies`);
  if (profile === 'Available')
    return acks > 1 ? warning(`${fact}, which is slower than Available needs: set bookkeeperAckQuorum to 1`) : ok(fact);
  const needed = durableAckQuorum(replicas);
  return acks < needed
    ? problem(`${fact}, so an acknowledged message can be lost with one bookie: set bookkeeperAckQuorum to ${needed}`)
    : ok(fact);
}

function checkBookies({ brokers, hidden }: ClusterFacts, ensemble: number): CheckResult {
  if (hidden) return unknown(hidden.message);
  const live = brokers.length;
  const fact = `the topic writes to ${ensemble} of ${counted(live, 'live bookie')}`;
  if (ensemble > live) return problem(`${fact}, so it cannot be loaded: add bookies, or lower replicationFactor`);
  // Lowering the replication factor is suggested only if at least two replicas would remain.
  const cure = live > 2 ? `add a bookie, or set replicationFactor to ${live - 1}` : 'add a bookie';
  return ensemble === live ? warning(`${fact}, so one bookie's restart stops writes: ${cure}`) : ok(fact);
}

const okIf = (passes: boolean, message: string, otherwise: CheckResult) => (passes ? ok(message) : otherwise);

async function checkTopic(admin: AdminClient, profile: Profile, cluster: ClusterFacts, name: string) {
  const config = valuesOf(await admin.topicConfig(name, TOPIC_KEYS));
  return {
    replication: checkReplication(profile, Number(config.bookkeeperWriteQuorum), Number(config.bookkeeperAckQuorum)),
    bookies: checkBookies(cluster, Number(config.bookkeeperEnsemble)),
    'idle deletion': okIf(
      config.deleteWhileInactive === 'false',
      'the topic is kept while it is idle',
      problem('the broker deletes the topic once it is idle: list it under topics'),
    ),
    retention: okIf(
      config.retentionTimeInMinutes !== '0',
      'messages are retained even if no subscription needs them',
      warning(
        'messages are deleted as soon as no subscription needs them: list the topic under topics, or set retentionTimeInMinutes',
      ),
    ),
    expiry: okIf(
      !Number(config.messageTTL),
      'messages wait until they are read',
      warning(`unread messages are dropped after ${config.messageTTL ?? ''} s: set messageTTL to 0`),
    ),
    'subscription expiry': okIf(
      !Number(config.subscriptionExpirationTime),
      'the namespace sets no subscription expiration time',
      problem(
        "the subscription of an event type that is paused or scaled to zero expires: remove the namespace's subscription expiration time",
      ),
    ),
    'backlog quota': okIf(
      config.evictsBacklog === 'false',
      'a full backlog blocks producers',
      problem("a full backlog drops unread messages: set the quota's policy to producer_request_hold"),
    ),
    deduplication: okIf(
      config.deduplicationEnabled !== 'true',
      'deduplication is off, so no message is mistaken for a resend',
      warning(
        "with key-based batching, the broker drops some clients' messages as resends: set deduplicationEnabled to false, or check every producer",
      ),
    ),
  };
}

async function checkBrokers(admin: AdminClient): Promise<Record<string, CheckResult>> {
  const config = await answer(admin.brokerConfig(0, BROKER_KEYS));
  if (!config.known) return { settings: unknown(config.problem.message) };
  const expiry = config.value.subscriptionExpirationTimeMinutes;
  const usesClassicDispatcher = config.value.subscriptionKeySharedUseClassicPersistentImplementation === 'true';
  return {
    'subscription expiry': okIf(
      !Number(expiry),
      'idle subscriptions are kept',
      problem(
        'the subscription of an event type that is paused or scaled to zero expires: set subscriptionExpirationTimeMinutes to 0',
      ),
    ),
    Key_Shared: okIf(
      !usesClassicDispatcher,
      'keys are handed over in order',
      warning(
        'the older dispatcher can reorder keys when consumers change: set subscriptionKeySharedUseClassicPersistentImplementation to false',
      ),
    ),
  };
}

export const pulsarDoctor: Doctor = { topic: checkTopic, brokers: checkBrokers };
