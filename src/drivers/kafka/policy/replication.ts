/** Carries out a change of `replicationFactor`. Each plan starts from what the broker shows, so a crash loses nothing. */
import type { TopicSpec } from '../../../api/spec.ts';
import type { TopicStatus } from '../../../api/status.ts';
import { normalEvent, type Action } from '../../../model/action.ts';
import type { ReplicaAssignment, TopicFacts } from '../../../model/broker-facts.ts';
import type { ConfigValues } from '../../../model/config-values.ts';
import type { ReplicationStep } from '../../../model/driver-policy.ts';
import { findingOfBrokerProblem, waiting, type Checked } from '../../../model/finding.ts';
import type { ManagedTopic } from '../../../model/managed-topic.ts';
import { counted } from '../../../model/wording.ts';
import { differing, majorityOf } from '../../../plan/topics/config.ts';
import { tooFewStores } from '../../../plan/topics/create.ts';
import { isSettled } from '../../../plan/topics/topic-context.ts';
import { placement } from './placement.ts';
import { MIN_IN_SYNC } from './profiles.ts';
import { isThrottled, throttle, throttledReplicas, unthrottle } from './throttle.ts';
import { minInSyncOf, unwritable } from './topic-config.ts';

/** Bounds the copying at one time, and keeps the lists of throttled replicas within the length of a config value. */
const PARTITIONS_AT_ONCE = 50;

const differs = ({ replicationFactor: target }: TopicSpec, { partitions }: TopicFacts) =>
  target !== undefined && partitions.some(({ replicas }) => replicas.length !== target);

/** Whether a plan for this topic needs to know what moves in the cluster. */
export const needsReassignments = (topic: TopicSpec, actual: TopicFacts, stored: TopicStatus | undefined) =>
  differs(topic, actual) || stored?.throttledBrokers !== undefined;

interface Wave {
  assignments: ReplicaAssignment[];
  /** Kafka would drop replicas to below the minimum, so that comes down first. */
  lowered: ConfigValues;
}

function nextWave(subject: ManagedTopic, target: number): Checked<Wave> {
  const { topic, declared, actual, broker } = subject;
  const { brokers } = broker.cluster;
  const adds = actual.partitions.some(({ replicas }) => replicas.length < target);
  const drops = actual.partitions.some(({ replicas }) => replicas.length > target);
  const refusal =
    unwritable(topic.name, declared, target) ??
    (adds ? tooFewStores('broker', broker.cluster, topic.name, target) : undefined);
  if (refusal) return { finding: refusal };
  if (actual.config?.known === false && (drops || isThrottled(subject)))
    return { finding: findingOfBrokerProblem(actual.config.problem) };
  if (!isSettled(subject)) {
    return { finding: waiting('ChangingTopic', `waiting for the replicas of topic "${topic.name}" to catch up`) };
  }
  const minimum = Number(declared[MIN_IN_SYNC] ?? majorityOf(target));
  const lowers = drops && actual.config?.known && minInSyncOf(actual.config.value) > minimum;
  const assignments = placement(actual.partitions, brokers, target).slice(0, PARTITIONS_AT_ONCE);
  return { value: { assignments, lowered: lowers ? { [MIN_IN_SYNC]: String(minimum) } : {} } };
}

function begin(subject: ManagedTopic, { assignments, lowered }: Wave, throttles: Action[], target: number): Action[] {
  const { name } = subject.topic;
  const { config, partitions } = subject.actual;
  const changes = differing(config?.known ? config.value : {}, {
    ...lowered,
    ...throttledReplicas(subject, assignments),
  });
  const whole = partitions.flatMap(({ replicas, inSync }, index) =>
    replicas.length === inSync.length ? [{ index, replicas }] : [],
  );
  const message = `Moving ${counted(assignments.length, 'partition')} of topic "${name}" to ${counted(target, 'replica')}`;
  return [
    // A move that changes nothing comes first, so that a cluster which forbids moves is not weakened for one.
    ...whole
      .slice(0, 1)
      .map((unmoved): Action => ({ do: 'Reassign', topic: name, assignments: [unmoved], trial: true })),
    ...throttles,
    ...(Object.keys(changes).length > 0 ? [{ do: 'Configure', topic: name, changes } as const] : []),
    { do: 'Reassign', topic: name, assignments, note: normalEvent('Reassigning', message) },
  ];
}

export function replicate(subject: ManagedTopic): ReplicationStep {
  const { topic, actual, stored, broker } = subject;
  const unchanged = { throttledBrokers: stored?.throttledBrokers };
  if (!broker.reassignments || !needsReassignments(topic, actual, stored)) return unchanged;
  if (!broker.reassignments.known)
    return { ...unchanged, finding: findingOfBrokerProblem(broker.reassignments.problem) };
  const moves = broker.reassignments.value;
  const { recorded, ...throttling } = throttle(subject, moves);
  const underWay = waiting('Reassigning', `moving the replicas of topic "${topic.name}"`);

  if (moves.topics.includes(topic.name)) {
    const message = `waiting for someone else's reassignment of topic "${topic.name}" to finish`;
    return unchanged.throttledBrokers
      ? { ...throttling, finding: underWay }
      : { finding: waiting('OtherReassignment', message) };
  }
  const tidy = unthrottle(subject, moves);
  const target = topic.replicationFactor;
  if (target === undefined || !differs(topic, actual)) return tidy;
  const wave = nextWave(subject, target);
  if (wave.finding) return { ...(wave.finding.kind === 'Stalled' ? tidy : unchanged), finding: wave.finding };
  const actions = recorded ? begin(subject, wave.value, throttling.actions, target) : [];
  return { ...throttling, actions, finding: underWay };
}
