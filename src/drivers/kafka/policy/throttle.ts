/**
 * Limits the copying of replicas. The rate is a broker's setting, which others may use too. So it is set only where
 * there is none, status names those brokers before it is set, and it is lifted only once nothing in the cluster moves.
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
  /** For status. Present from before a change of replication begins until nothing of it is left. */
  throttledBrokers: number[] | undefined;
}

const liveBrokers = ({ broker }: ManagedTopic) => broker.cluster.brokers.map(({ id }) => id);
const ownKeys = ({ declared }: ManagedTopic) =>
  [THROTTLED_LEADERS, THROTTLED_FOLLOWERS].filter((key) => !(key in declared));

/** Dropping replicas copies nothing. */
export const isThrottled = ({ observed, topic, actual }: ManagedTopic) =>
  observed.throttleRate > 0 && actual.partitions.some(({ inSync }) => inSync.length < (topic.replicationFactor ?? 0));

/** `recorded` is false while status has yet to store `throttledBrokers`. Nothing may begin before it has. */
export function throttle(subject: ManagedTopic, { throttled }: Reassignments): Throttling & { recorded: boolean } {
  const { throttleRate } = subject.observed;
  const stored = subject.stored?.throttledBrokers;
  const open = isThrottled(subject)
    ? liveBrokers(subject).filter((id) => !throttled.some(({ broker }) => broker === id))
    : [];
  const recorded = stored !== undefined && open.every((id) => stored.includes(id));
  return {
    recorded,
    actions: recorded ? open.map((broker) => ({ do: 'Throttle', broker, bytesPerSecond: throttleRate })) : [],
    throttledBrokers: [...new Set([...(stored ?? []), ...open])],
  };
}

/** Any present replica may be the leader that sends. Only the new ones receive. */
export function throttledReplicas(subject: ManagedTopic, assignments: ReplicaAssignment[]): ConfigValues {
  const present = (index: number) => subject.actual.partitions[index]?.replicas ?? [];
  const list = (pick: (assignment: ReplicaAssignment) => number[]) =>
    assignments.flatMap((assignment) => pick(assignment).map((id) => `${assignment.index}:${id}`)).join();
  const lists: Record<string, string> = {
    [THROTTLED_LEADERS]: list(({ index }) => present(index)),
    [THROTTLED_FOLLOWERS]: list(({ index, replicas }) => replicas.filter((id) => !present(index).includes(id))),
  };
  if (subject.observed.throttleRate === 0 || lists[THROTTLED_FOLLOWERS] === '') return {};
  return Object.fromEntries(ownKeys(subject).map((key) => [key, lists[key] ?? '']));
}

export function unthrottle(subject: ManagedTopic, { topics: moving, throttled }: Reassignments): Throttling {
  const { topic, actual, stored } = subject;
  const ours = stored?.throttledBrokers;
  if (!ours) return { actions: [], throttledBrokers: undefined };
  const { config } = actual;
  const keys = ownKeys(subject).filter((key) => config?.known && config.value[key]?.overridden);
  const isSet = (id: number) => throttled.some(({ broker, inherited }) => broker === id && !inherited);
  // A broker that is away and holds no replica may never come back.
  const isAway = (id: number) =>
    !liveBrokers(subject).includes(id) && actual.partitions.some(({ replicas }) => replicas.includes(id));
  const lifts = moving.length > 0 ? [] : ours.filter(isSet);
  const left = ours.filter((id) => isSet(id) || isAway(id));
  const unread = config?.known === false && config.problem.kind !== 'Denied';
  const changes = Object.fromEntries(keys.map((key) => [key, null]));
  return {
    actions: [
      ...(keys.length > 0 ? [{ do: 'Configure', topic: topic.name, changes } as const] : []),
      ...lifts.map((broker) => ({ do: 'Throttle', broker, bytesPerSecond: null }) as const),
    ],
    throttledBrokers: keys.length + left.length > 0 || unread ? left : undefined,
  };
}
