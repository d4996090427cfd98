/** Works out which topics `kubectl ocg keys` should sample. Its name argument may be a resource or a topic. */
import { fullTopicName } from '../../api/brokers/pulsar.ts';
import { topicNames, topicsOf, withDefaults, type Resource } from '../../api/resource.ts';
import type { EventTypeSpec } from '../../api/spec.ts';
import { endpointFromFlags } from '../admin-clients.ts';
import type { CommandContext } from '../command.ts';
import { usageError } from '../exit.ts';
import { OCG_RESOURCE_TYPE, withoutKindPrefix } from '../kubectl.ts';

export interface TopicToSample {
  topic: string;
  /** The resource whose connection settings are used. It is absent for a topic that no resource names. */
  resource?: Resource;
  /** The event types that read the topic. */
  readers: EventTypeSpec[];
}

/** A topic that several resources on one cluster name is returned once, with the event types of all of them. */
function topicsOfResources(resources: Resource[], only: string | undefined): TopicToSample[] {
  const uses = resources.flatMap((resource) => topicNames(resource.spec).map((topic) => ({ topic, resource })));
  const usesByTopic = Map.groupBy(
    uses.filter(({ topic }) => only === undefined || topic === only || topic === fullTopicName(only)),
    ({ topic, resource }) => `${resource.status.clusterId ?? resource.metadata.uid} ${topic}`,
  );
  return [...usesByTopic.values()].flatMap((group) => {
    const [first] = group;
    if (!first) return [];
    const eventTypes = group.flatMap(({ resource }) => resource.spec.eventTypes);
    return { ...first, readers: eventTypes.filter((it) => topicsOf(it).includes(first.topic)) };
  });
}

export async function findTopicsToSample(
  { kubectl, admins }: CommandContext,
  { name, topic }: { name?: string; topic?: string },
): Promise<TopicToSample[]> {
  const endpoint = endpointFromFlags(admins.flags);
  if (endpoint && topic !== undefined && name === undefined) return [{ topic, readers: [] }];

  const resources = (await kubectl.list<Resource>(OCG_RESOURCE_TYPE)).map(withDefaults);
  const resource = resources.find(({ metadata }) => metadata.name === withoutKindPrefix(name));
  if (resource) {
    const topics = topicsOfResources([resource], topic);
    if (topic === undefined) return topics;
    return [topics[0] ?? { topic, resource, readers: [] }];
  }

  // No resource has that name, so the name is read as a topic, unless `--topic` was given as well.
  const wanted = name ?? topic;
  const topics = name !== undefined && topic !== undefined ? [] : topicsOfResources(resources, wanted);
  if (topics.length > 0) return topics;
  if (endpoint && wanted !== undefined && topic === undefined) return [{ topic: wanted, readers: [] }];
  const what = wanted === undefined ? 'has a topic' : `is called "${wanted}" or has a topic of that name`;
  throw usageError(`no resource in this namespace ${what}: use -n, or --topic with --bootstrap-server`);
}
