/** What the simulated person wants, which the changes edit, and the spec that says it. */
import type { Ordering } from './checker/history.ts';
import type { Cluster } from './cluster.ts';

export interface Topic {
  name: string;
  partitions: number;
  replicationFactor: number;
  growth: 'Refuse' | 'Ordered' | 'Unordered';
  producerRefresh: string;
  config: Record<string, string | number>;
}

export interface EventType {
  /** The first name, which is also the part of every later name before the dash. */
  id: string;
  name: string;
  ordering: Ordering;
  startFrom: 'Earliest' | 'Latest';
  readCommitted: boolean;
  paused: boolean;
  groupId?: string | undefined;
  /** The group that it had before an edit that left `groupId` open. */
  formerGroup?: string | undefined;
  scaling?: object;
  failoverAfter?: string | undefined;
  template?: object;
  workload?: object;
  /** It scales the person's own Deployment, which has the event type's id as its name. */
  ownWorkload?: boolean;
}

/** One producer's records, and the event types that read them. Only the first event type is ever Global. */
export interface Feed {
  name: string;
  topics: [Topic, ...Topic[]];
  /** The Global key, with which the producer sends every record. */
  key?: string | undefined;
  eventTypes: [EventType, ...EventType[]];
}

export interface Model {
  namespace: string;
  cluster: Cluster;
  bootstrapServers: string;
  profile: 'Durable' | 'Available';
  feeds: Feed[];
  /** Topics that stay listed although nothing reads them any more. */
  retired: Topic[];
  version: number;
  workload?: object;
  clientConfig: Record<string, string | number>;
}

export const RESOURCE_NAME = 'app';

/** Short intervals, so that a stopped static member leaves its group soon and a commit follows its record closely. */
export const CLIENT_SETTINGS = {
  'session.timeout.ms': 6000,
  'heartbeat.interval.ms': 1000,
  'auto.commit.interval.ms': 500,
  'topic.metadata.refresh.interval.ms': 3000,
};

export const eventTypesOf = ({ feeds }: Model) => feeds.flatMap(({ eventTypes }) => eventTypes);

export const topicsOf = ({ feeds, retired }: Model) => [...feeds.flatMap(({ topics }) => topics), ...retired];

export const groupOf = ({ namespace }: Model, { groupId, name }: EventType) =>
  groupId ?? `${namespace}.${RESOURCE_NAME}.${name}`;

export const keyOf = (feed: Feed, { ordering }: EventType) => (ordering === 'Global' ? feed.key : undefined);

export function podSpec(python: string, variables: Record<string, string>) {
  const env = Object.entries(variables).map(([name, value]) => ({ name, value }));
  const command = [python, 'chaos/edits/consumer.py'];
  return { containers: [{ name: 'consumer', image: 'example.com/app:1', command, env }] };
}

function eventTypeSpec(feed: Feed, eventType: EventType) {
  const { id, name, ordering, startFrom, readCommitted, paused, groupId, failoverAfter, template, workload } =
    eventType;
  const topics = feed.topics.map((topic) => topic.name);
  return {
    name,
    ordering,
    startFrom,
    readCommitted,
    paused,
    groupId,
    key: keyOf(feed, eventType),
    ...(topics.length > 1 ? { topics } : { topic: topics[0] }),
    ...(ordering === 'Global' ? { failoverAfter } : { scaling: eventType.scaling ?? { maxReplicas: 2 } }),
    ...(eventType.ownWorkload ? { scaleTargetRef: { name: id } } : { template, workload }),
  };
}

export function specOf(model: Model, python: string): object {
  return {
    kafka: { bootstrapServers: model.bootstrapServers },
    profile: model.profile,
    topics: topicsOf(model),
    eventTypes: model.feeds.flatMap((feed) => feed.eventTypes.map((eventType) => eventTypeSpec(feed, eventType))),
    template: { spec: podSpec(python, { VERSION: String(model.version) }) },
    workload: model.workload,
    clientConfig: { librdkafka: { ...CLIENT_SETTINGS, ...model.clientConfig } },
  };
}

export function newEventType(id: string, ordering: Ordering): EventType {
  return { id, name: id, ordering, startFrom: 'Earliest', readCommitted: true, paused: false };
}
