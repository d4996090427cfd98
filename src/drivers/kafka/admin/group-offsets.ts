/** Reads a consumer group's committed offsets, and commits offsets for it without being a member. */
import type { BrokerNode, Cluster } from '../../../kafka/cluster.ts';
import type { Decoded } from '../../../kafka/codec.ts';
import type { Coordinators } from '../../../kafka/coordinators.ts';
import { ErrorCode } from '../../../kafka/error-codes.ts';
import { errorForCode, meansGroupHasMembers, onGroup } from '../../../kafka/errors.ts';
import { OffsetCommit } from '../../../kafka/protocol.ts';
import type { TopicMetadataCache } from '../../../kafka/topics.ts';
import { TransactionManager } from '../../../kafka/transaction-manager.ts';
import { BrokerError } from '../../../model/broker-error.ts';
import type { GroupOffsets } from '../../../model/broker-facts.ts';
import { groupDescriber } from './groups.ts';
import { offsetFetcher, type FetchedOffsets } from './offset-fetcher.ts';
import { beginRecommit, commitInTransaction, LONG_RETENTION_MS } from './offset-renewal/recommit.ts';
import { isIdleOn, offsetRenewer, renewalTransactionalId } from './offset-renewal/renew.ts';

/** No real topic has this many partitions. A partition index from the broker sizes an array, so it is checked first. */
const MAX_PARTITIONS = 200_000;

function toOffsets({ id, errorCode, topics }: FetchedOffsets): GroupOffsets {
  const failure = (code: number) => errorForCode(code, onGroup('read the offsets of', id, 'Describe'));
  if (errorCode !== ErrorCode.None && errorCode !== ErrorCode.GroupIdNotFound) throw failure(errorCode);
  const offsets: GroupOffsets = new Map();
  for (const { name, partitions } of topics) {
    const committed: (number | undefined)[] = [];
    for (const { index, offset, errorCode: code } of partitions) {
      if (code !== ErrorCode.None) throw failure(code);
      if (index >= MAX_PARTITIONS) throw failure(ErrorCode.UnknownServerError);
      if (offset < 0) continue;
      while (committed.length < index) committed.push(undefined);
      committed[index] = offset;
    }
    if (committed.length > 0) offsets.set(name, committed);
  }
  return offsets;
}

type TopicCommits = Decoded<typeof OffsetCommit.request>['topics'];

/**
 * Commits with no generation and no member id, which the broker accepts only for an empty group. It resolves to the
 * first partition that the broker refuses, if there is one.
 */
async function commitFromOutside(node: BrokerNode, groupId: string, commits: TopicCommits) {
  const topics = commits.filter(({ partitions }) => partitions.length > 0);
  if (topics.length === 0) return undefined;
  const request = { groupId, generation: -1, memberId: '', retentionMs: LONG_RETENTION_MS, topics };
  const response = await node.writes.send(OffsetCommit, request);
  return response.topics
    .flatMap(({ name, partitions }) => partitions.map((partition) => ({ topic: name, ...partition })))
    .find(({ errorCode }) => errorCode !== ErrorCode.None);
}

const commitError = (verb: string, groupId: string, { topic, errorCode }: { topic: string; errorCode: number }) =>
  errorForCode(errorCode, { ...onGroup(verb, groupId, 'Read'), topicAcl: `Read on topic "${topic}"` });

/**
 * Runs the operator's writes to each group one after another. A renewal reads offsets and commits them again, so it
 * would undo another commit that came in between.
 */
function oneWritePerGroup() {
  const lastWrites = new Map<string, Promise<unknown>>();
  return async <T>(groupId: string, write: () => Promise<T>): Promise<T> => {
    const queued = (lastWrites.get(groupId) ?? Promise.resolve()).then(write, write);
    lastWrites.set(groupId, queued);
    try {
      return await queued;
    } finally {
      if (lastWrites.get(groupId) === queued) lastWrites.delete(groupId);
    }
  };
}

export function groupOffsets(cluster: Cluster, coordinators: Coordinators, topics: TopicMetadataCache) {
  const describe = groupDescriber();
  const keepOffsets = offsetRenewer(cluster, coordinators);
  const fetch = offsetFetcher();

  const committed = (groupId: string) =>
    coordinators.with(groupId, async (node) => toOffsets(await fetch(node, groupId)));

  const metadataOf = (groupId: string, topic: string) =>
    coordinators.with(groupId, async (node) => {
      const fetched = await fetch(node, groupId);
      const partitions = fetched.topics.find(({ name }) => name === topic)?.partitions ?? [];
      const byIndex = new Map(partitions.map(({ index, metadata }) => [index, metadata]));
      return (toOffsets(fetched).get(topic) ?? []).map((_, index) => byIndex.get(index) ?? '');
    });

  const exclusively = oneWritePerGroup();

  /** Tells a partition that does not exist from one that the coordinator has not heard of yet. */
  async function assertExists(topic: string, index: number): Promise<void> {
    if (index < (await topics.existing(topic)).partitions.length) return;
    throw new BrokerError('Refused', `topic "${topic}" has no partition ${index}: commit only to those that it has`);
  }

  async function commit(groupId: string, offsets: GroupOffsets, metadata = ''): Promise<void> {
    const commits = Array.from(offsets, ([name, byPartition]) => ({
      name,
      partitions: byPartition.flatMap((offset, index) => (offset === undefined ? [] : [{ index, offset, metadata }])),
    }));
    const write = async (node: BrokerNode) => {
      const failed = await commitFromOutside(node, groupId, commits);
      if (!failed) return;
      if (failed.errorCode === ErrorCode.UnknownTopicOrPartition) await assertExists(failed.topic, failed.index);
      // After a renewal, the group takes group.initial.rebalance.delay.ms to become empty again.
      if (meansGroupHasMembers(failed.errorCode) && (await describe(node, groupId)).facts.members.length === 0)
        throw new BrokerError('Unavailable', `cannot commit offsets for group "${groupId}" until it is empty: wait`);
      throw commitError('commit offsets for', groupId, failed);
    };
    await exclusively(groupId, () => coordinators.with(groupId, write));
  }

  /** Commits the group's first offsets on topics that none of its members reads, while the members keep running. */
  async function commitBesideMembers(groupId: string, offsets: GroupOffsets): Promise<void> {
    const names = [...offsets.keys()];
    const firstOffsets = [...offsets].flatMap(([topic, byPartition]) =>
      byPartition.flatMap((offset, index) =>
        offset === undefined ? [] : [{ topic, index, offset, leaderEpoch: -1, metadata: '' }],
      ),
    );
    const write = async (node: BrokerNode) => {
      const transactionManager = new TransactionManager(cluster, renewalTransactionalId(groupId, names));
      await beginRecommit(transactionManager, groupId);
      const isStillUnread = async () => {
        if (!isIdleOn(names, (await describe(node, groupId)).facts)) return false;
        const current = toOffsets(await fetch(node, groupId));
        return firstOffsets.every(({ topic, index }) => current.get(topic)?.[index] === undefined);
      };
      if (!(await commitInTransaction(node, transactionManager, groupId, firstOffsets, isStillUnread)))
        throw new BrokerError(
          'Unavailable',
          `cannot set where group "${groupId}" starts while its members change: wait`,
        );
    };
    await exclusively(groupId, () => coordinators.with(groupId, write));
  }

  const keep = (groupId: string, names: string[]) => exclusively(groupId, () => keepOffsets(groupId, names));

  return { committed, metadataOf, commit, commitBesideMembers, keep };
}
