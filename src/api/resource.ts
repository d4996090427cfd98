import { z } from 'zod';
import { brokerKindOf, canonicalTopicName } from './brokers/index.ts';
import { rules } from './fields.ts';
import type { KubeObject, Meta } from './kubernetes.ts';
import { specSchema, type EventTypeSpec, type Spec } from './spec.ts';
import { statusSchema, type Status } from './status.ts';

export const resourceSchema = z
  .object({
    spec: specSchema.describe('The topics, and the consumers that read them.'),
    status: statusSchema.prefault({}).describe('What the operator found. A figure that is unknown is absent.'),
  })
  .meta(
    rules({
      rule: 'self.metadata.name.size() <= 63',
      message: 'metadata.name becomes a label, so it may have 63 characters at most: shorten it',
    }),
  )
  .describe('Topics and their consumers: one pod for each globally ordered event type, and the others scaled by lag.');

/** With `next`, this is what its pods still read, and `next` is what the spec asks for. `inForce` sets it. */
export type EventType = EventTypeSpec & { next?: EventTypeSpec };

/** An OrderedConsumerGroup that the API server has stored, with its defaults filled in. */
export interface Resource extends KubeObject {
  metadata: Meta & { namespace: string; uid: string; generation: number; creationTimestamp: string };
  spec: Omit<Spec, 'eventTypes'> & { eventTypes: EventType[] };
  status: Status;
}

/** The API server wrote this former default into stored resources, and it is too short for Java and librdkafka. */
const FORMER_PRODUCER_REFRESH = '6m';

export function withDefaults(stored: Resource): Resource {
  const topics = (stored.spec as Partial<Spec> | undefined)?.topics?.map((it) =>
    it.producerRefresh === FORMER_PRODUCER_REFRESH ? { ...it, producerRefresh: undefined } : it,
  );
  const { spec, status } = resourceSchema.parse({ ...stored, spec: { ...stored.spec, topics } });
  return { ...stored, status, spec: withCanonicalTopicNames(spec) };
}

function withCanonicalTopicNames(spec: Spec): Spec {
  const kind = brokerKindOf(spec);
  const canonical = (name: string) => canonicalTopicName(kind, name);
  const inputOf = ({ topic, topics }: EventTypeSpec) =>
    topic ? { topic: canonical(topic) } : { topics: [...new Set(topics?.map(canonical))] };
  return {
    ...spec,
    topics: spec.topics.map((it) => ({ ...it, name: canonical(it.name) })),
    eventTypes: spec.eventTypes.map((it) => ({ ...it, ...inputOf(it) })),
  };
}

export function keyOf({ metadata }: KubeObject): string {
  return `${metadata.namespace ?? ''}/${metadata.name}`;
}

export function groupIdOf({ metadata }: Resource, eventType: EventTypeSpec): string {
  return eventType.groupId ?? `${metadata.namespace}.${metadata.name}.${eventType.name}`;
}

export function topicsOf({ topic, topics }: EventTypeSpec): string[] {
  return topic === undefined ? (topics ?? []) : [topic];
}

/** Each event type as it runs and, where that differs, as the spec asks for it. */
export const allVersions = ({ eventTypes }: Resource['spec']) =>
  eventTypes.flatMap((it): EventTypeSpec[] => (it.next ? [it, it.next] : [it]));

/** Every topic that is managed or read, or is about to be, once. */
export function topicNames(spec: Resource['spec']): string[] {
  return [...new Set([...spec.topics.map(({ name }) => name), ...allVersions(spec).flatMap(topicsOf)])];
}

/** The topics that event types have left, and that are still watched for late records. */
export const retiredTopics = ({ status }: Resource) =>
  (status.eventTypes ?? []).flatMap(({ retired = [] }) => retired.map(({ topic }) => topic));

export const growingTopics = ({ status }: Resource) =>
  (status.topics ?? []).filter(({ growth }) => growth && growth.phase !== 'Failed');

/** Those of the spec, retired ones, and any that left it in mid-growth or with a subscription behind. */
export function followedTopics(resource: Resource): string[] {
  const unfinished = (resource.status.topics ?? []).filter(({ growth, groups }) => growth ?? groups);
  return [
    ...new Set([...topicNames(resource.spec), ...retiredTopics(resource), ...unfinished.map(({ name }) => name)]),
  ];
}
