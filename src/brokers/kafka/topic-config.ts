import type { TopicConfig } from '../../api/facts.ts';
import { batchedByName, type Load } from './batch.ts';
import type { Cluster } from './cluster.ts';
import type { Decoded } from './codec.ts';
import { Code, onTopic, rejection } from './errors.ts';
import { whileUnavailable } from './patience.ts';
import { DescribeConfigs } from './protocol.ts';
import type { Topics } from './topics.ts';

type Resource = Decoded<typeof DescribeConfigs.response>['resources'][number];

const topicResource = 2;
const setOnTopic = 1;

/** Keys with no value, or a secret one, are left out. */
const toConfig = ({ configs }: Resource): TopicConfig =>
  Object.fromEntries(
    configs.flatMap(({ name, value, source }) =>
      value === null ? [] : [[name, { value, overridden: source === setOnTopic }]],
    ),
  );

export function configReader(cluster: Cluster, topics: Topics): Load<string, TopicConfig> {
  const describe = batchedByName(
    250,
    ({ name }: Resource) => name,
    async (names) => {
      const resources = names.map((name) => ({ type: topicResource, name, keys: null }));
      const request = { resources, includeSynonyms: false, includeDocumentation: false };
      return (await cluster.askAny(DescribeConfigs, request))[0].resources;
    },
  );

  return (name) =>
    whileUnavailable(2000, async () => {
      const resource = await describe(name);
      if (resource.errorCode === Code.None) return toConfig(resource);
      if (resource.errorCode === Code.UnknownTopicOrPartition) await topics.existing(name);
      throw rejection(
        resource.errorCode,
        onTopic('read the config of', name, 'DescribeConfigs'),
        resource.errorMessage,
      );
    });
}
