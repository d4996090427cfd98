/**
 * Combines a resource's status, its pods and the members of its consumer groups into one view. With `-o json`,
 * `kubectl ocg status` prints this view as it is, so its keys must not change.
 */
import { isIPv6, SocketAddress } from 'node:net';
import type { Pod } from '../../api/kubernetes.ts';
import type { EventTypeReason } from '../../api/reasons/index.ts';
import { groupIdOf, keyOf, topicsOf, type Resource } from '../../api/resource.ts';
import type { EventTypeSpec } from '../../api/spec.ts';
import { storedEventType } from '../../api/status.ts';
import type { GroupMember } from '../../model/broker-facts.ts';
import { eventTypeOf } from '../../plan/children/naming.ts';
import { isReady, isTerminating, podProblemOf } from '../../plan/pods.ts';
import { sum } from '../../scaling/vectors.ts';

/** The consumer group of one event type, as the broker reports it now. */
export interface LiveGroupState {
  members: GroupMember[];
  /** The deliveries to each member, by member id. It is set only where members share partitions, as on Pulsar. */
  deliveries: Map<string, number> | undefined;
  /** `behind` counts offsets, not records. It is undefined for a partition without a leader. */
  partitions: { topic: string; partition: number; behind: number | undefined }[];
}

/** Both fields are absent with `--no-broker`. */
export interface LiveBrokerState {
  /** The groups, by the name of their event type. */
  groups?: Map<string, LiveGroupState>;
  /** Why the broker could not be read. */
  brokerError?: string;
}

/**
 * The states of an event type that need nobody to act. `Behind` is among them because pods are being added. Every other
 * state makes the command fail, even while the resource is Ready.
 */
const HEALTHY_STATES = new Set<EventTypeReason>(['Active', 'KeepingUp', 'Asleep', 'Paused', 'Behind', 'LagUnknown']);

function podStateOf(pod: Pod): string {
  if (isTerminating(pod)) return 'Terminating';
  return isReady(pod) ? 'Ready' : (podProblemOf(pod)?.reason ?? 'Starting');
}

/** Java writes an IPv6 address in full, and Kubernetes in its shortest form. */
function canonicalAddress(address: string): string {
  return isIPv6(address) ? new SocketAddress({ address, family: 'ipv6' }).address : address;
}

/** A dual-stack pod may reach the broker from either of its addresses. */
function hasAddress({ status }: Pod, host: string): boolean {
  const addresses = [status?.podIP, ...(status?.podIPs ?? []).map(({ ip }) => ip)];
  return addresses.some((address) => address !== undefined && canonicalAddress(address) === canonicalAddress(host));
}

/**
 * Finds a member's pod by its client id, its static instance id or its IP address. A member behind NAT cannot be
 * matched by its address.
 */
function podOf({ host, instanceId, clientId }: GroupMember, pods: Pod[], { metadata }: Resource): string | undefined {
  if (pods.some((it) => it.metadata.name === clientId)) return clientId;
  const candidates = instanceId?.includes(metadata.uid) ? pods : pods.filter((pod) => hasAddress(pod, host));
  return candidates.length === 1 ? candidates[0]?.metadata.name : undefined;
}

function eventTypeView(resource: Resource, eventType: EventTypeSpec, pods: Pod[], group: LiveGroupState | undefined) {
  const { name, ordering } = eventType;
  const assignees = new Map(
    group?.members.flatMap(({ id, assignment }) =>
      assignment.flatMap(({ topic, partitions }) => partitions.map((index) => [`${index} ${topic}`, id] as const)),
    ),
  );
  const totalDeliveries = Math.max(1, sum([...(group?.deliveries?.values() ?? [])]));
  return {
    sharesPartitions: group?.deliveries ? true : undefined,
    ...storedEventType(resource.status, name),
    name,
    ordering,
    topics: topicsOf(eventType),
    groupId: groupIdOf(resource, eventType),
    pods: pods.map((pod) => ({ name: pod.metadata.name, state: podStateOf(pod), node: pod.spec?.nodeName })),
    members: group?.members.map((member) => ({
      id: member.id,
      client: member.clientId,
      host: member.host,
      share: group.deliveries && (group.deliveries.get(member.id) ?? 0) / totalDeliveries,
      pod: podOf(member, pods, resource),
    })),
    partitions: group?.partitions.map((it) => ({ ...it, member: assignees.get(`${it.partition} ${it.topic}`) })),
  };
}

export function statusView(resource: Resource, pods: Pod[], live: LiveBrokerState) {
  const { metadata, spec, status } = resource;
  const current = status.observedGeneration === metadata.generation;
  const conditions = status.conditions ?? [];
  const isTrue = (type: string) => conditions.some((it) => it.type === type && it.status === 'True');
  const troubled = (status.eventTypes ?? [])
    .filter(({ reason }) => !HEALTHY_STATES.has(reason))
    .map(({ name, reason }) => ({ name, reason }));
  return {
    name: keyOf(resource),
    healthy: current && isTrue('Ready') && isTrue('Ordered') && troubled.length === 0,
    current,
    troubled,
    conditions,
    brokerError: live.brokerError,
    topics: status.topics ?? [],
    eventTypes: spec.eventTypes.map((eventType) => {
      const eventTypePods = pods.filter((pod) => eventTypeOf(pod) === eventType.name);
      return eventTypeView(resource, eventType, eventTypePods, live.groups?.get(eventType.name));
    }),
  };
}

export type StatusView = ReturnType<typeof statusView>;
