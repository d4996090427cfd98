/**
 * Plans a change of `replicationFactor` as batches of partition reassignments. Each plan starts from what the broker
 * reports, so the change continues after a crash of the operator.
 */
import type { TopicSpec } from '../../../api/spec.ts';
import type { TopicStatus } from '../../../api/status.ts';
import { normalEvent, type Action } from '../../../model/action.ts';
import type { ReplicaAssignment, TopicFacts } from '../../../model/broker-facts.ts';
import type { ConfigValues } from '../../../model/config-values.ts';
import type { ReplicationStep } from '../../../model/driver-policy.ts';
import { findingOfBrokerProblem, waiting, type Checked } from '../../../model/finding.ts';
import type { ManagedTopic } from '../../../model/managed-topic.ts';
import { counted } from '../../../model/wording.ts';
import { differingConfig, majorityOf } from '../../../plan/topics/config.ts';
import { tooFewReplicaHosts } from '../../../plan/topics/create.ts';
import { isSettled } from '../../../plan/topics/topic-context.ts';
import { planPlacement } from './placement.ts';
import { MIN_IN_SYNC } from './profiles.ts';
import { needsThrottle, planThrottle, planThrottleRemoval, throttledReplicas } from './throttle.ts';
import { minInSyncOf, validateMinInSync } from './topic-config.ts';

/**
 * This limits how much is copied at once, and keeps the lists of throttled replicas short enough for a config value.
 */
const MAX_PARTITIONS_PER_BATCH = 50;

const replicationDiffers = ({ replicationFactor: target }: TopicSpec, { partitions }: TopicFacts) =>
  target !== undefined && partitions.some(({ replicas }) => replicas.length !== target);

/** Whether the plan for this topic needs to know about the cluster's reassignments and throttles. */
export const needsReassignments = (topic: TopicSpec, actual: TopicFacts, stored: TopicStatus | undefined) =>
  replicationDiffers(topic, actual) || stored?.throttledBrokers !== undefined;

interface ReassignmentBatch {
  assignments: ReplicaAssignment[];
  /**
   * A lower `min.insync.replicas` to set first, if needed. Kafka would otherwise leave fewer replicas than the minimum.
   */
  loweredConfig: ConfigValues;
}

function nextBatch(managed: ManagedTopic, target: number): Checked<ReassignmentBatch> {
  const { topic, declared, actual, broker } = managed;
  const { brokers } = broker.cluster;
  const addsReplicas = actual.partitions.some(({ replicas }) => replicas.length < target);
  const dropsReplicas = actual.partitions.some(({ replicas }) => replicas.length > target);
  const invalid = validateMinInSync(topic.name, declared, target);
  if (invalid) return { finding: invalid };
  const shortage = addsReplicas ? tooFewReplicaHosts('broker', broker.cluster, topic.name, target) : undefined;
  if (shortage) return { finding: shortage };
  if (actual.config?.known === false && (dropsReplicas || needsThrottle(managed)))
    return { finding: findingOfBrokerProblem(actual.config.problem) };
  if (!isSettled(managed)) {
    return { finding: waiting('ChangingTopic', `waiting for the replicas of topic "${topic.name}" to catch up`) };
  }
  const minimum = Number(declared[MIN_IN_SYNC] ?? majorityOf(target));
  const lowersMinimum = dropsReplicas && actual.config?.known && minInSyncOf(actual.config.value) > minimum;
  const assignments = planPlacement(actual.partitions, brokers, target).slice(0, MAX_PARTITIONS_PER_BATCH);
  return { value: { assignments, loweredConfig: lowersMinimum ? { [MIN_IN_SYNC]: String(minimum) } : {} } };
}

function startBatch(
  managed: ManagedTopic,
  { assignments, loweredConfig }: ReassignmentBatch,
  throttles: Action[],
  target: number,
): Action[] {
  const { name } = managed.topic;
  const { config, partitions } = managed.actual;
  const changes = differingConfig(config?.known ? config.value : {}, {
    ...loweredConfig,
    ...throttledReplicas(managed, assignments),
  });
  const inSyncAssignments = partitions.flatMap(({ replicas, inSync }, index) =>
    replicas.length === inSync.length ? [{ index, replicas }] : [],
  );
  const message = `Moving ${counted(assignments.length, 'partition')} of topic "${name}" to ${counted(target, 'replica')}`;
  return [
    // A reassignment that changes nothing comes first. If the cluster forbids reassignments, the task then fails before
    // it has lowered the minimum or set a throttle.
    ...inSyncAssignments
      .slice(0, 1)
      .map((unmoved): Action => ({ do: 'Reassign', topic: name, assignments: [unmoved], trial: true })),
    ...throttles,
    ...(Object.keys(changes).length > 0 ? [{ do: 'Configure', topic: name, changes } as const] : []),
    { do: 'Reassign', topic: name, assignments, event: normalEvent('Reassigning', message) },
  ];
}

export function replicate(managed: ManagedTopic): ReplicationStep {
  const { topic, actual, stored, broker } = managed;
  const unchanged = { throttledBrokers: stored?.throttledBrokers };
  if (!broker.reassignments || !needsReassignments(topic, actual, stored)) return unchanged;
  if (!broker.reassignments.known)
    return { ...unchanged, finding: findingOfBrokerProblem(broker.reassignments.problem) };
  const reassignments = broker.reassignments.value;
  const { isRecorded, ...throttling } = planThrottle(managed, reassignments);
  const inProgress = waiting('Reassigning', `moving the replicas of topic "${topic.name}"`);

  if (reassignments.topics.includes(topic.name)) {
    const message = `waiting for someone else's reassignment of topic "${topic.name}" to finish`;
    // Status has `throttledBrokers` only during the operator's own change, which tells it from someone else's.
    return unchanged.throttledBrokers
      ? { ...throttling, finding: inProgress }
      : { finding: waiting('OtherReassignment', message) };
  }
  const cleanUp = planThrottleRemoval(managed, reassignments);
  const target = topic.replicationFactor;
  if (target === undefined || !replicationDiffers(topic, actual)) return cleanUp;
  const batch = nextBatch(managed, target);
  if (batch.finding) {
    // A stalled change will not continue by itself, so its throttles are removed.
    const step = batch.finding.kind === 'Stalled' ? cleanUp : unchanged;
    return { ...step, finding: batch.finding };
  }
  const actions = isRecorded ? startBatch(managed, batch.value, throttling.actions, target) : [];
  return { ...throttling, actions, finding: inProgress };
}
