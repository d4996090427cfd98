/** Reads what a resource needs to know of its broker. A read that fails is an answer too. */
import type { Answer, ClusterFacts, GroupFacts, TopicConfig, TopicFacts } from '../api/facts.ts';
import {
  addressOf,
  allVersions,
  followedTopics,
  groupIdOf,
  topicNames,
  topicsOf,
  type Resource,
} from '../api/resource.ts';
import { answer, type Broker } from '../brokers/broker.ts';
import { unseen, type Checked } from '../plan/finding.ts';
import type { BrokerView, GroupView, Moves, TopicView } from '../plan/observation.ts';
import { configKeys } from '../plan/topics/config.ts';
import { storedTopic } from '../plan/topics/subject.ts';
import { platformOf } from '../platforms/index.ts';
import { readGrowths } from './growth-view.ts';

async function each<T>(names: Iterable<string>, read: (name: string) => Promise<T>): Promise<Map<string, T>> {
  return new Map(await Promise.all([...names].map(async (name) => [name, await read(name)] as const)));
}

function topicsByGroup(resource: Resource): Map<string, string[]> {
  const byGroup = Map.groupBy(allVersions(resource.spec), (it) => groupIdOf(resource, it));
  return new Map(Array.from(byGroup, ([groupId, readers]) => [groupId, [...new Set(readers.flatMap(topicsOf))]]));
}

/** The part that changes only when something happens, unlike offsets. */
export interface Layout {
  cluster: Answer<ClusterFacts>;
  topics: Map<string, Answer<TopicFacts | undefined>>;
  groups: Map<string, Answer<GroupFacts>>;
  moves?: Answer<Moves>;
  growths: BrokerView['growths'];
}

export type Configs = Map<string, Answer<TopicConfig>>;

/** Only this needs rights on the whole cluster, so it is read only when a topic needs it. */
async function readMoves(broker: Broker, resource: Resource, topics: Layout['topics'], throttles: boolean) {
  const needed = resource.spec.topics.some((topic) => {
    const actual = topics.get(topic.name);
    return (
      actual?.known &&
      actual.value &&
      platformOf(resource.spec).involvesMoves(topic, actual.value, storedTopic(resource, topic.name))
    );
  });
  if (!needed || !broker.movingTopics) return undefined;
  const mayBeThrottled = throttles || resource.status.topics?.some(({ throttledBrokers }) => throttledBrokers?.length);
  // In turn, so that of two refusals it is always the same one that reaches status.
  const read = async () => ({
    topics: (await broker.movingTopics?.()) ?? [],
    throttled: mayBeThrottled ? ((await broker.throttledBrokers?.()) ?? []) : [],
  });
  return answer(read());
}

const withKnownId = ({ spec, status }: Resource, facts: ClusterFacts) =>
  facts.idVaries && status.servers === addressOf(spec) ? { ...facts, id: status.clusterId ?? facts.id } : facts;

export async function readLayout(
  broker: Broker,
  resource: Resource,
  neighbours: Resource[],
  throttles: boolean,
): Promise<Layout> {
  const reads = topicsByGroup(resource);
  const [cluster, topics, groups] = await Promise.all([
    answer(broker.cluster().then((facts) => withKnownId(resource, facts))),
    each(followedTopics(resource), (name) => answer(broker.topic(name))),
    each(reads.keys(), (groupId) => answer(broker.group(groupId, reads.get(groupId) ?? []))),
  ]);
  const growths = cluster.known
    ? await readGrowths(broker, { resource, neighbours }, cluster.value.id, topics)
    : undefined;
  return { cluster, topics, groups, growths, moves: await readMoves(broker, resource, topics, throttles) };
}

/** Of the topics that exist. Of one that is only read, just what it retains. */
export async function readConfigs(broker: Broker, { spec }: Resource, layout: Layout): Promise<Configs> {
  const platform = platformOf(spec);
  const existing = topicNames(spec).filter((name) => {
    const topic = layout.topics.get(name);
    return topic?.known && topic.value;
  });
  return each(existing, (name) => {
    const managed = spec.topics.find((it) => it.name === name);
    return answer(broker.topicConfig(name, managed ? configKeys(platform, managed) : platform.retentionKeys));
  });
}

/** Adds the offsets. */
export async function readView(
  broker: Broker,
  resource: Resource,
  layout: Layout,
  configs: Configs,
): Promise<Checked<BrokerView>> {
  if (!layout.cluster.known) return { finding: unseen(layout.cluster.problem) };
  const reads = topicsByGroup(resource);
  const topic = async ([name, facts]: [string, Answer<TopicFacts | undefined>]) => {
    const view: Answer<TopicView | undefined> = facts.known
      ? {
          known: true,
          value: facts.value && {
            ...facts.value,
            config: configs.get(name),
            bounds: await answer(broker.bounds(name)),
          },
        }
      : facts;
    return [name, view] as const;
  };
  const group = async ([groupId, facts]: [string, Answer<GroupFacts>]) => {
    const view: Answer<GroupView> = facts.known
      ? await answer(
          broker.committed(groupId, reads.get(groupId) ?? []).then((committed) => ({ ...facts.value, committed })),
        )
      : facts;
    return [groupId, view] as const;
  };
  // In this order, so that an offset beyond the end of a log is not just a consumer that was quick.
  const groups = await Promise.all([...layout.groups].map(group));
  const topics = await Promise.all([...layout.topics].map(topic));
  return {
    value: {
      cluster: layout.cluster.value,
      topics: new Map(topics),
      groups: new Map(groups),
      moves: layout.moves,
      growths: layout.growths,
    },
  };
}

/** Whether a read failed that the poller does not repeat. */
export function hasGaps({ topics, groups }: BrokerView): boolean {
  const gapIn = (topic: Answer<TopicView | undefined>) =>
    topic.known && topic.value && (!topic.value.bounds.known || topic.value.bounds.value.includes(undefined));
  return [...topics.values()].some(gapIn) || [...groups.values()].some(({ known }) => !known);
}
