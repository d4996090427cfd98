/**
 * The requests that we send, in fixed versions. Every broker from Kafka 3.0 on accepts all but ConsumerGroupDescribe. Layouts follow the
 * specifications under `common/message/` in the kafka-clients jar.
 */
import type { Api } from './protocol/api.ts';
import { DescribeGroups, FindCoordinator, OffsetCommit, OffsetFetch } from './protocol/groups.ts';
import { ListOffsets } from './protocol/records.ts';
import { CreateTopics, DescribeConfigs, Metadata } from './protocol/topics.ts';

export { byTopic, type Api, type Place } from './protocol/api.ts';
export * from './protocol/membership.ts';
export * from './protocol/producing.ts';
export * from './protocol/groups.ts';
export * from './protocol/records.ts';
export * from './protocol/session.ts';
export * from './protocol/topics.ts';

/** A broker must offer all of these. Without one of the others, only the change that needs it fails. */
export const requiredApis: Api<unknown, unknown>[] = [
  Metadata,
  DescribeConfigs,
  CreateTopics,
  ListOffsets,
  FindCoordinator,
  OffsetFetch,
  OffsetCommit,
  DescribeGroups,
];
