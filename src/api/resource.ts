import { z } from 'zod';
import { formatAddress, parseServers } from './address.ts';
import { rules } from './fields.ts';
import type { KubeObject, Meta } from './kubernetes.ts';
import { fullTopicName } from './pulsar.ts';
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

/** An OrderedConsumerGroup that the API server has stored, with its defaults filled in. */
export interface Resource extends KubeObject {
  metadata: Meta & { namespace: string; uid: string; generation: number; creationTimestamp: string };
  spec: Spec;
  status: Status;
}

export function withDefaults(stored: Resource): Resource {
  const { spec, status } = resourceSchema.parse(stored);
  return { ...stored, status, spec: spec.pulsar ? withFullNames(spec) : spec };
}

function withFullNames(spec: Spec): Spec {
  const reading = ({ topic, topics }: EventTypeSpec) =>
    topic ? { topic: fullTopicName(topic) } : { topics: [...new Set(topics?.map(fullTopicName))] };
  return {
    ...spec,
    topics: spec.topics.map((it) => ({ ...it, name: fullTopicName(it.name) })),
    eventTypes: spec.eventTypes.map((it) => ({ ...it, ...reading(it) })),
  };
}

/** Where the operator reaches the cluster, or which Secret says so. */
export function addressOf({ kafka, pulsar }: Spec): string {
  const from = kafka?.bootstrapServersFrom;
  if (from) return `Secret ${from.secretName}, key ${from.key}`;
  return (
    pulsar?.adminUrl ??
    parseServers(kafka?.bootstrapServers ?? '')
      .map(formatAddress)
      .join(',')
  );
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

/** Every topic that is managed or read, once. */
export function topicNames({ topics, eventTypes }: Spec): string[] {
  return [...new Set([...topics.map(({ name }) => name), ...eventTypes.flatMap(topicsOf)])];
}

export const growingTopics = ({ status }: Resource) =>
  (status.topics ?? []).filter(({ growth }) => growth && growth.phase !== 'Failed');

/** Those of the spec, and any that left it in mid-growth or with a subscription behind. */
export function followedTopics({ spec, status }: Resource): string[] {
  const unfinished = (status.topics ?? []).filter(({ growth, groups }) => growth ?? groups);
  return [...new Set([...topicNames(spec), ...unfinished.map(({ name }) => name)])];
}
