/**
 * Throttles the copying of replicas during a change of replication factor.
 *
 * The rate is a setting of each broker, which other tools may use too. The operator therefore sets it only on brokers
 * that have none, records those brokers in status before it does so, and removes the rate only when no reassignment is
 * left anywhere in the cluster.
 */
import type { Action } from '../../../model/action.ts';
import type { ReplicaAssignment } from '../../../model/broker-facts.ts';
import type { Reassignments } from '../../../model/broker-view.ts';
import type { ConfigValues } from '../../../model/config-values.ts';
import type { ManagedTopic } from '../../../model/managed-topic.ts';

export const THROTTLED_LEADERS = 'leader.replication.throttled.replicas';
export const THROTTLED_FOLLOWERS = 'follower.replication.throttled.replicas';

export interface Throttling {
  actions: Action[];
  /**
   * The value for status. It is present from before a change of replication begins until all of its throttles are gone.
   */
  throttledBrokers: number[] | undefined;
}

const liveBrokers = ({ broker }: ManagedTopic) => broker.cluster.brokers.map(({ id }) => id);
/** The operator manages a list of throttled replicas only if the spec does not set that key itself. */
const undeclaredThrottleKeys = ({ declared }: ManagedTopic) =>
  [THROTTLED_LEADERS, THROTTLED_FOLLOWERS].filter((key) => !(key in declared));

/** A throttle is needed only when replicas must be copied. Removing replicas copies nothing. */
export const needsThrottle = ({ observed, topic, actual }: ManagedTopic) =>
  observed.throttleRate > 0 && actual.partitions.some(({ inSync }) => inSync.length < (topic.replicationFactor ?? 0));

/**
 * `isRecorded` is false until status has stored `throttledBrokers`. No throttle or reassignment may begin before then.
 */
export function planThrottle(
  managed: ManagedTopic,
  { throttled }: Reassignments,
): Throttling & { isRecorded: boolean } {
  const { throttleRate } = managed.observed;
  const stored = managed.stored?.throttledBrokers;
  const unthrottled = needsThrottle(managed)
    ? liveBrokers(managed).filter((id) => !throttled.some(({ broker }) => broker === id))
    : [];
  const isRecorded = stored !== undefined && unthrottled.every((id) => stored.includes(id));
  return {
    isRecorded,
    actions: isRecorded ? unthrottled.map((broker) => ({ do: 'Throttle', broker, bytesPerSecond: throttleRate })) : [],
    throttledBrokers: [...new Set([...(stored ?? []), ...unthrottled])],
  };
}

/**
 * Builds the topic's two lists of throttled replicas. Any current replica may be the leader that sends data, while only
 * the new replicas receive it.
 */
export function throttledReplicas(managed: ManagedTopic, assignments: ReplicaAssignment[]): ConfigValues {
  const present = (index: number) => managed.actual.partitions[index]?.replicas ?? [];
  const list = (pick: (assignment: ReplicaAssignment) => number[]) =>
    assignments.flatMap((assignment) => pick(assignment).map((id) => `${assignment.index}:${id}`)).join();
  const lists: Record<string, string> = {
    [THROTTLED_LEADERS]: list(({ index }) => present(index)),
    [THROTTLED_FOLLOWERS]: list(({ index, replicas }) => replicas.filter((id) => !present(index).includes(id))),
  };
  if (managed.observed.throttleRate === 0 || lists[THROTTLED_FOLLOWERS] === '') return {};
  return Object.fromEntries(undeclaredThrottleKeys(managed).map((key) => [key, lists[key] ?? '']));
}

/** Removes the throttles that the operator set, and keeps in status the brokers that may still have one. */
export function planThrottleRemoval(managed: ManagedTopic, { topics: moving, throttled }: Reassignments): Throttling {
  const { topic, actual, stored } = managed;
  const throttledByOperator = stored?.throttledBrokers;
  if (!throttledByOperator) return { actions: [], throttledBrokers: undefined };
  const { config } = actual;
  const keys = undeclaredThrottleKeys(managed).filter((key) => config?.known && config.value[key]?.overridden);
  const hasOwnRate = (id: number) => throttled.some(({ broker, inherited }) => broker === id && !inherited);
  // An offline broker is waited for only if it has a replica of the topic. Any other may never come back.
  const isOfflineReplica = (id: number) =>
    !liveBrokers(managed).includes(id) && actual.partitions.some(({ replicas }) => replicas.includes(id));
  const liftNow = moving.length > 0 ? [] : throttledByOperator.filter(hasOwnRate);
  const remaining = throttledByOperator.filter((id) => hasOwnRate(id) || isOfflineReplica(id));
  const isConfigUnavailable = config?.known === false && config.problem.kind !== 'Denied';
  const isUnfinished = keys.length > 0 || remaining.length > 0 || isConfigUnavailable;
  const changes = Object.fromEntries(keys.map((key) => [key, null]));
  return {
    actions: [
      ...(keys.length > 0 ? [{ do: 'Configure', topic: topic.name, changes } as const] : []),
      ...liftNow.map((broker) => ({ do: 'Throttle', broker, bytesPerSecond: null }) as const),
    ],
    throttledBrokers: isUnfinished ? remaining : undefined,
  };
}
