/**
 * Changes the config, partition count or replicas of an existing topic. Each change waits briefly until it is visible,
 * so that the next reconcile does not repeat it.
 */
import { isDeepStrictEqual } from 'node:util';
import type { Cluster } from '../../../kafka/cluster.ts';
import { ErrorCode } from '../../../kafka/error-codes.ts';
import { errorForCode, hasCode, onCluster, onTopic } from '../../../kafka/errors.ts';
import { AlterPartitionReassignments, CreatePartitions } from '../../../kafka/protocol.ts';
import { missingFromResponse } from '../../../kafka/request-batching.ts';
import type { TopicMetadataCache } from '../../../kafka/topics.ts';
import type { ConfigChanges, ReplicaAssignment } from '../../../model/broker-facts.ts';
import { waitUntilVisible } from '../../../net/retry.ts';
import { alterConfig, TOPIC_RESOURCE, type ConfigReader } from './configs.ts';
import { honoursDryRuns } from './dry-run.ts';

/** How long the controller may take to make a change. */
const TIMEOUT_MS = 3000;

export function topicChanges(cluster: Cluster, topics: TopicMetadataCache, readConfig: ConfigReader) {
  const replicasOf = async (name: string) => (await topics.existing(name)).partitions.map(({ replicas }) => replicas);

  async function alter(name: string, changes: ConfigChanges, validateOnly: boolean): Promise<void> {
    const operation = onTopic('change the config of', name, 'AlterConfigs');
    const controller = await cluster.controller();
    if (validateOnly && !(await honoursDryRuns(controller))) return;
    await alterConfig(controller, { type: TOPIC_RESOURCE, name }, changes, operation, validateOnly);
  }

  async function configure(name: string, changes: ConfigChanges): Promise<void> {
    const read = () => readConfig({ name, keys: Object.keys(changes) });
    const before = await read();
    await alter(name, changes, false);
    await waitUntilVisible(async () => !isDeepStrictEqual(await read(), before));
  }

  async function addPartitions(name: string, count: number, validateOnly: boolean): Promise<void> {
    const request = { topics: [{ name, count, assignments: null }], timeoutMs: TIMEOUT_MS, validateOnly };
    const controller = await cluster.controller();
    const [result] = (await controller.writes.send(CreatePartitions, request)).results;
    if (!result) throw missingFromResponse(name);
    if (result.errorCode !== ErrorCode.None) {
      throw errorForCode(result.errorCode, onTopic('add partitions to', name, 'Alter'), result.errorMessage);
    }
  }

  /**
   * Validates adding partitions. A broker that might ignore `validateOnly` is asked for one partition instead. No topic
   * can grow to that count, but the error still shows whether the user has the ACL.
   */
  async function tryGrow(name: string, count: number): Promise<void> {
    if (await honoursDryRuns(await cluster.controller())) return addPartitions(name, count, true);
    await addPartitions(name, 1, true).catch((error: unknown) => {
      if (!hasCode(error, ErrorCode.InvalidPartitions)) throw error;
    });
  }

  async function grow(name: string, count: number): Promise<void> {
    await addPartitions(name, count, false);
    await waitUntilVisible(async () => (await replicasOf(name)).length >= count);
  }

  async function reassign(name: string, partitions: ReplicaAssignment[]): Promise<void> {
    const before = await replicasOf(name);
    const request = { timeoutMs: TIMEOUT_MS, topics: [{ name, partitions }] };
    const controller = await cluster.controller();
    const response = await controller.writes.send(AlterPartitionReassignments, request);
    const results = [response, ...response.topics.flatMap((topic) => topic.partitions)];
    const failed = results.find((result) => result.errorCode !== ErrorCode.None);
    if (failed)
      throw errorForCode(failed.errorCode, onCluster(`reassign topic "${name}"`, 'Alter'), failed.errorMessage);
    if (partitions.every(({ index, replicas }) => isDeepStrictEqual(replicas, before[index]))) return;
    await waitUntilVisible(async () => !isDeepStrictEqual(await replicasOf(name), before));
  }

  return {
    tryConfigure: (name: string, changes: ConfigChanges) => alter(name, changes, true),
    tryGrow,
    configure,
    grow,
    reassign,
  };
}
