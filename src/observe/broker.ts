/**
 * Reads what a plan needs to know about the cluster, its topics and its groups. A read that fails does not throw. Its
 * problem becomes part of the view, so that the planner can still decide on everything else.
 */
import { addressOf } from '../api/brokers/index.ts';
import type { RetiredInput } from '../api/event-type-state.ts';
import { allVersions, groupIdOf, observedTopicNames, topicNames, topicsOf, type Resource } from '../api/resource.ts';
import { driverOf } from '../drivers/index.ts';
import type { AdminClient, LogAdminClient } from '../model/admin-client.ts';
import { answer } from '../model/broker-error.ts';
import type { Answer, ClusterFacts, GroupFacts, TopicConfig, TopicFacts } from '../model/broker-facts.ts';
import type { BrokerView, GroupView, Reassignments, TopicView } from '../model/broker-view.ts';
import { findingOfFailedRead, type Checked } from '../model/finding.ts';
import { configKeys } from '../plan/topics/config.ts';
import { storedTopic } from '../plan/topics/topic-context.ts';
import { readFailingRecords } from './failing-records.ts';
import { readGrowths } from './growth.ts';
import { neighboursOf } from './related-objects.ts';
import type { ObservationSources } from './sources.ts';

/** The part of the view that stays the same while records flow, so that polling it detects real changes. */
interface ClusterLayout extends Pick<BrokerView, 'growths' | 'reassignments'> {
  cluster: Answer<ClusterFacts>;
  topics: Map<string, Answer<TopicFacts | undefined>>;
  groups: Map<string, Answer<GroupFacts>>;
}

type TopicConfigs = Map<string, Answer<TopicConfig>>;

async function readEach<T>(names: Iterable<string>, read: (name: string) => Promise<T>): Promise<Map<string, T>> {
  return new Map(await Promise.all([...names].map(async (name) => [name, await read(name)] as const)));
}

/** The topics that each of the resource's groups reads, or will read after a hand-over. */
function topicsByGroup(resource: Resource): Map<string, string[]> {
  const byGroup = Map.groupBy(allVersions(resource.spec), (it) => groupIdOf(resource, it));
  return new Map(Array.from(byGroup, ([groupId, readers]) => [groupId, [...new Set(readers.flatMap(topicsOf))]]));
}

/** Listing reassignments is the only read that needs rights on the whole cluster, so it is made only if a topic needs it. */
function needsReassignments(resource: Resource, topics: ClusterLayout['topics']): boolean {
  const driver = driverOf(resource.spec);
  return resource.spec.topics.some((topic) => {
    const actual = topics.get(topic.name);
    if (!actual?.known || !actual.value) return false;
    return driver.needsReassignments(topic, actual.value, storedTopic(resource, topic.name));
  });
}

async function readReassignments(
  admin: LogAdminClient,
  { status }: Resource,
  throttles: boolean,
): Promise<Reassignments> {
  const mayBeThrottled = throttles || status.topics?.some(({ throttledBrokers }) => throttledBrokers?.length);
  // These run in turn, so that if both are refused, it is always the same refusal that reaches status.
  const topics = await admin.reassigningTopics();
  const throttled = mayBeThrottled ? await admin.throttledBrokers() : [];
  return { topics, throttled };
}

/** Some clusters give an id that depends on the rights of who asks. For those, the id that status has for this address is kept. */
function withStoredId({ spec, status }: Resource, facts: ClusterFacts): ClusterFacts {
  if (!facts.idVaries || status.servers !== addressOf(spec)) return facts;
  return { ...facts, id: status.clusterId ?? facts.id };
}

async function readLayout(
  admin: AdminClient,
  resource: Resource,
  relatedResources: Resource[],
  throttles: boolean,
): Promise<ClusterLayout> {
  const groupTopics = topicsByGroup(resource);
  const [cluster, topics, groups] = await Promise.all([
    answer(admin.cluster().then((facts) => withStoredId(resource, facts))),
    readEach(observedTopicNames(resource), (name) => answer(admin.topic(name))),
    readEach(groupTopics.keys(), (groupId) => answer(admin.group(groupId, groupTopics.get(groupId) ?? []))),
  ]);
  if (admin.model !== 'Log') return { cluster, topics, groups };

  const growths = cluster.known
    ? await readGrowths(admin, { resource, relatedResources }, cluster.value.id, topics)
    : undefined;
  const reassignments = needsReassignments(resource, topics)
    ? await answer(readReassignments(admin, resource, throttles))
    : undefined;
  return { cluster, topics, groups, growths, reassignments };
}

/** Reads the config of the topics that exist. For a topic that the resource reads but does not manage, only its retention matters. */
async function readConfigs(admin: AdminClient, { spec }: Resource, layout: ClusterLayout): Promise<TopicConfigs> {
  const driver = driverOf(spec);
  const existing = topicNames(spec).filter((name) => {
    const topic = layout.topics.get(name);
    return topic?.known && topic.value;
  });
  return readEach(existing, (name) => {
    const managed = spec.topics.find((it) => it.name === name);
    return answer(admin.topicConfig(name, managed ? configKeys(driver, managed) : driver.retentionKeys));
  });
}

/** Adds each group's committed offsets, and each topic's offset ranges and config, to the layout. */
async function readOffsets(admin: AdminClient, resource: Resource, layout: ClusterLayout, configs: TopicConfigs) {
  const groupTopics = topicsByGroup(resource);
  async function groupView(groupId: string, facts: Answer<GroupFacts>): Promise<Answer<GroupView>> {
    if (!facts.known) return facts;
    const committed = await answer(admin.committed(groupId, groupTopics.get(groupId) ?? []));
    return committed.known ? { known: true, value: { ...facts.value, committed: committed.value } } : committed;
  }
  async function topicView(
    name: string,
    facts: Answer<TopicFacts | undefined>,
  ): Promise<Answer<TopicView | undefined>> {
    if (!facts.known) return facts;
    if (!facts.value) return { known: true, value: undefined };
    const bounds = await answer(admin.bounds(name));
    return { known: true, value: { ...facts.value, config: configs.get(name), bounds } };
  }
  // Commits are read before the ends of the logs. Otherwise a quick consumer could seem to have committed past the end.
  const groups = await Promise.all(
    [...layout.groups].map(async ([id, facts]) => [id, await groupView(id, facts)] as const),
  );
  const topics = await Promise.all(
    [...layout.topics].map(async ([name, facts]) => [name, await topicView(name, facts)] as const),
  );
  return { groups: new Map(groups), topics: new Map(topics) };
}

/**
 * `throttles` says whether the operator limits replication traffic, and so must know which brokers are throttled.
 *
 * `besideLayout` is other work on the same client. It shares its requests with the first reads, and it has ended before
 * the offsets are read, so that the offsets are as fresh as possible when the plan is made.
 */
export async function readBroker(
  admin: Checked<AdminClient>,
  resource: Resource,
  { objects, track }: ObservationSources,
  throttles: boolean,
  besideLayout?: (admin: AdminClient) => Promise<void>,
): Promise<Checked<BrokerView>> {
  if (admin.finding) return { finding: { ...admin.finding, order: 'Unknown' } };
  const client = admin.value;
  const [layout] = await Promise.all([
    track('layout', () => readLayout(client, resource, neighboursOf(objects, resource), throttles)),
    besideLayout?.(client),
  ]);
  const configs = await track('configs', () => readConfigs(client, resource, layout));

  // No event type reads a retired topic, so only this read makes the controller notice a late record there.
  const retired = (resource.status.eventTypes ?? []).flatMap((it) => it.retired ?? []);
  const readWritten = ({ group, topic }: RetiredInput) =>
    answer(client.progress(group, [topic], false).then((it) => it.written));
  if (retired.length > 0) await track('retiredTopics', () => Promise.all(retired.map(readWritten)));

  const hasDelivery = resource.spec.eventTypes.some(({ delivery }) => delivery);
  const failingRecords = hasDelivery
    ? await track('failingRecords', () => readFailingRecords(client, resource))
    : undefined;

  const { cluster, reassignments, growths } = layout;
  if (!cluster.known) return { finding: findingOfFailedRead(cluster.problem) };
  const { topics, groups } = await readOffsets(client, resource, layout, configs);
  return { value: { cluster: cluster.value, topics, groups, reassignments, growths, failingRecords } };
}

/** Whether a read of offsets failed. The poller does not repeat those reads, so the reconcile must be retried. */
export function lacksOffsets({ topics, groups }: BrokerView): boolean {
  const lacksRanges = (topic: Answer<TopicView | undefined>) => {
    if (!topic.known || !topic.value) return false;
    const ranges = topic.value.bounds;
    return !ranges.known || ranges.value.includes(undefined);
  };
  return [...topics.values()].some(lacksRanges) || [...groups.values()].some(({ known }) => !known);
}
