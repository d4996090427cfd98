/** Joins a resource's status, its pods and its groups' members. */
import { isIPv6, SocketAddress } from 'node:net';
import type { Pod } from '../../api/kubernetes.ts';
import type { EventTypeReason } from '../../api/reasons/index.ts';
import { groupIdOf, keyOf, topicsOf, type Resource } from '../../api/resource.ts';
import type { EventTypeSpec } from '../../api/spec.ts';
import { storedEventType } from '../../api/status.ts';
import type { GroupMember } from '../../model/broker-facts.ts';
import { eventTypeOf } from '../../plan/children/naming.ts';
import { isLeaving, isReady, troubleOf } from '../../plan/pods.ts';
import { sum } from '../../scaling/vectors.ts';

/** What the broker says of one event type. `behind` counts offsets. */
export interface Reading {
  members: GroupMember[];
  /** By member id, where members share partitions. */
  deliveries: Map<string, number> | undefined;
  partitions: { topic: string; partition: number; behind: number | undefined }[];
}

/**
 * The states of an event type that need nobody to act. `Behind` is among them because pods are being added. Every other
 * state makes the command fail, even while the resource is Ready.
 */
const UNTROUBLED = new Set<EventTypeReason>(['Active', 'KeepingUp', 'Asleep', 'Paused', 'Behind', 'LagUnknown']);

function stateOf(pod: Pod): string {
  if (isLeaving(pod)) return 'Terminating';
  return isReady(pod) ? 'Ready' : (troubleOf(pod)?.reason ?? 'Starting');
}

/** Java writes an IPv6 address in full, and Kubernetes in its shortest form. */
function canonical(address: string): string {
  return isIPv6(address) ? new SocketAddress({ address, family: 'ipv6' }).address : address;
}

/** A dual-stack pod may reach the broker from either of its addresses. */
function hasAddress({ status }: Pod, host: string): boolean {
  const addresses = [status?.podIP, ...(status?.podIPs ?? []).map(({ ip }) => ip)];
  return addresses.some((address) => address !== undefined && canonical(address) === canonical(host));
}

/** A member behind a translated address cannot be matched. */
function podOf({ host, instanceId, clientId }: GroupMember, pods: Pod[], { metadata }: Resource): string | undefined {
  if (pods.some((it) => it.metadata.name === clientId)) return clientId;
  const matching = instanceId?.includes(metadata.uid) ? pods : pods.filter((pod) => hasAddress(pod, host));
  return matching.length === 1 ? matching[0]?.metadata.name : undefined;
}

function eventTypeView(resource: Resource, eventType: EventTypeSpec, pods: Pod[], reading: Reading | undefined) {
  const { name, ordering } = eventType;
  const owners = new Map(
    reading?.members.flatMap(({ id, assignment }) =>
      assignment.flatMap(({ topic, partitions }) => partitions.map((index) => [`${index} ${topic}`, id] as const)),
    ),
  );
  const delivered = Math.max(1, sum([...(reading?.deliveries?.values() ?? [])]));
  return {
    sharesPartitions: reading?.deliveries && true,
    ...storedEventType(resource.status, name),
    ...{ name, ordering, topics: topicsOf(eventType), groupId: groupIdOf(resource, eventType) },
    pods: pods.map((pod) => ({ name: pod.metadata.name, state: stateOf(pod), node: pod.spec?.nodeName })),
    members: reading?.members.map((it) => ({
      id: it.id,
      client: it.clientId,
      host: it.host,
      share: reading.deliveries && (reading.deliveries.get(it.id) ?? 0) / delivered,
      pod: podOf(it, pods, resource),
    })),
    partitions: reading?.partitions.map((it) => ({ ...it, member: owners.get(`${it.partition} ${it.topic}`) })),
  };
}

export function viewOf(
  resource: Resource,
  pods: Pod[],
  live: { readings?: Map<string, Reading>; brokerError?: string },
) {
  const { metadata, spec, status } = resource;
  const current = status.observedGeneration === metadata.generation;
  const conditions = status.conditions ?? [];
  const holds = (type: string) => conditions.some((it) => it.type === type && it.status === 'True');
  const troubled = (status.eventTypes ?? [])
    .filter(({ reason }) => !UNTROUBLED.has(reason))
    .map(({ name, reason }) => ({ name, reason }));
  return {
    name: keyOf(resource),
    healthy: current && holds('Ready') && holds('Ordered') && troubled.length === 0,
    current,
    troubled,
    conditions,
    brokerError: live.brokerError,
    topics: status.topics ?? [],
    eventTypes: spec.eventTypes.map((it) =>
      eventTypeView(
        resource,
        it,
        pods.filter((pod) => eventTypeOf(pod) === it.name),
        live.readings?.get(it.name),
      ),
    ),
  };
}

export type View = ReturnType<typeof viewOf>;
