import type { GroupOffsets } from '../../api/facts.ts';
import { BrokerError } from '../broker.ts';
import { batchedByName, type Load, perNode } from './batch.ts';
import type { Decoded } from './codec.ts';
import type { Coordinators } from './coordinators.ts';
import { Code, onGroup, rejection } from './errors.ts';
import { OffsetCommit, OffsetFetch } from './protocol.ts';
import type { Topics } from './topics.ts';

type Fetched = Decoded<typeof OffsetFetch.response>['groups'][number];

/** Beyond any real topic. A partition number sizes an array, so it is not taken on trust. */
const maxPartitions = 200_000;

function toOffsets({ id, errorCode, topics }: Fetched): GroupOffsets {
  const failure = (code: number) => rejection(code, onGroup('read the offsets of', id, 'Describe'));
  if (errorCode !== Code.None && errorCode !== Code.GroupIdNotFound) throw failure(errorCode);
  const offsets: GroupOffsets = new Map();
  for (const { name, partitions } of topics) {
    const committed: (number | undefined)[] = [];
    for (const { index, offset, errorCode: code } of partitions) {
      if (code !== Code.None) throw failure(code);
      if (index >= maxPartitions) throw failure(Code.UnknownServerError);
      if (offset < 0) continue;
      while (committed.length < index) committed.push(undefined);
      committed[index] = offset;
    }
    if (committed.length > 0) offsets.set(name, committed);
  }
  return offsets;
}

/** Kafka leaves out, without an error, the topics that we may not describe. */
export function committedReader(coordinators: Coordinators): Load<string, GroupOffsets> {
  const fetch = perNode((node) =>
    batchedByName(
      1000,
      ({ id }: Fetched) => id,
      async (ids) => {
        const groups = ids.map((id) => ({ id, topics: null }));
        return (await node.reads.send(OffsetFetch, { groups, requireStable: false })).groups;
      },
    ),
  );
  return (groupId) => coordinators.with(groupId, async (node) => toOffsets(await fetch(node, groupId)));
}

/** With no generation and no member id, the broker accepts a commit only for an empty group. */
const commitRequest = (groupId: string, offsets: GroupOffsets) => ({
  groupId,
  generation: -1,
  memberId: '',
  instanceId: null,
  topics: Array.from(offsets, ([name, committed]) => ({
    name,
    partitions: committed.flatMap((offset, index) =>
      offset === undefined ? [] : [{ index, offset, leaderEpoch: -1, metadata: '' }],
    ),
  })).filter(({ partitions }) => partitions.length > 0),
});

export function committer(coordinators: Coordinators, topics: Topics) {
  /** Tells a partition that does not exist from one that the coordinator has yet to hear of. */
  async function assertExists(topic: string, index: number): Promise<void> {
    if (index < (await topics.existing(topic)).partitions.length) return;
    throw new BrokerError('Refused', `topic "${topic}" has no partition ${index}: commit only to those that it has`);
  }

  return async (groupId: string, offsets: GroupOffsets): Promise<void> => {
    const request = commitRequest(groupId, offsets);
    if (request.topics.length === 0) return;
    await coordinators.with(groupId, async (node) => {
      for (const { name, partitions } of (await node.writes.send(OffsetCommit, request)).topics) {
        const failed = partitions.find(({ errorCode }) => errorCode !== Code.None);
        if (!failed) continue;
        if (failed.errorCode === Code.UnknownTopicOrPartition) await assertExists(name, failed.index);
        const attempt = { ...onGroup('commit offsets for', groupId, 'Read'), topicAcl: `Read on topic "${name}"` };
        throw rejection(failed.errorCode, attempt);
      }
    });
  };
}
