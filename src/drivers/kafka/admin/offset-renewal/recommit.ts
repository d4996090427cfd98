/** Commits a group's offsets again as they are, which renews those that expire counting from their last commit. */
import type { BrokerNode } from '../../../../kafka/cluster.ts';
import type { Decoded } from '../../../../kafka/codec.ts';
import { Code } from '../../../../kafka/codes.ts';
import { isAboutMembers, onGroup, rejection } from '../../../../kafka/errors.ts';
import { byTopic, MemberCommit, OffsetCommit, OffsetFetch, TxnOffsetCommit } from '../../../../kafka/protocol.ts';
import type { Transactor } from '../../../../kafka/transactor.ts';

export interface StoredOffset {
  topic: string;
  index: number;
  offset: number;
  leaderEpoch: number;
  metadata: string;
}

/** A commit's own retention overrides the broker's. */
export const ownRetentionMs = 10 * 365 * 24 * 3600_000;
/** If the operator dies inside the transaction, a starting consumer waits this long for its offsets. */
const transactionTimeoutMs = 10_000;

const outsider = { generation: -1, memberId: '', instanceId: null };

const refusal = (code: number, groupId: string, topic: string) =>
  rejection(code, { ...onGroup('keep the offsets of', groupId, 'Read'), topicAcl: `Read on topic "${topic}"` });

/**
 * With `requireStable`, partitions for which a transaction has an offset pending are left out, and `pending` names
 * their topics. Of two commits Kafka keeps the one that was written last, so ours would undo that transaction's.
 */
export async function readStored(node: BrokerNode, groupId: string, requireStable: boolean) {
  const answer = await node.reads.send(OffsetFetch, { groups: [{ id: groupId, topics: null }], requireStable });
  const partitions = answer.groups
    .flatMap(({ topics }) => topics)
    .flatMap(({ name, partitions }) => partitions.map((partition) => ({ topic: name, ...partition })));
  const expected: number[] = [Code.None, Code.GroupIdNotFound, Code.UnstableOffsetCommit];
  const failed = [...answer.groups, ...partitions].find(({ errorCode }) => !expected.includes(errorCode));
  if (failed) throw rejection(failed.errorCode, onGroup('read the offsets of', groupId, 'Describe'));
  const offsets: StoredOffset[] = partitions.filter(({ errorCode, offset }) => errorCode === Code.None && offset >= 0);
  const pending = partitions.filter(({ errorCode }) => errorCode === Code.UnstableOffsetCommit);
  return { offsets, pending: pending.map(({ topic }) => topic) };
}

/** False if the group has members that stand in the way. Any other refusal is thrown. */
function wasAccepted(groupId: string, { topics }: Decoded<typeof OffsetCommit.response>): boolean {
  for (const { name, partitions } of topics) {
    const failed = partitions.find(({ errorCode }) => errorCode !== Code.None);
    if (failed && isAboutMembers(failed.errorCode)) return false;
    if (failed) throw refusal(failed.errorCode, groupId, name);
  }
  return true;
}

/**
 * For an empty group. No version of the request carries both a leader epoch and a retention, so an offset that has an
 * epoch keeps that, and one that has none gets the retention.
 */
export async function recommit(node: BrokerNode, groupId: string, offsets: StoredOffset[]): Promise<boolean> {
  const request = (withEpoch: boolean) => ({
    ...outsider,
    groupId,
    topics: byTopic(
      offsets.filter(({ leaderEpoch }) => leaderEpoch >= 0 === withEpoch),
      (offset) => offset,
    ),
  });
  const withEpoch = { ...request(true), retentionMs: -1 };
  const withRetention = { ...request(false), retentionMs: ownRetentionMs };
  const answers = await Promise.all([
    ...(withEpoch.topics.length > 0 ? [node.writes.send(MemberCommit, withEpoch)] : []),
    ...(withRetention.topics.length > 0 ? [node.writes.send(OffsetCommit, withRetention)] : []),
  ]);
  return answers.every((answer) => wasAccepted(groupId, answer));
}

/**
 * For a group with members on other topics, which accepts a commit from outside only in a transaction. The broker does
 * not fence that commit, so `isStillSafe` is asked while it is pending. A
 * commit that is written after ours wins over it, whenever our transaction ends.
 *
 * The transactor must have been initialised by `beginRecommit` before the offsets were read.
 */
export async function commitInTransaction(
  node: BrokerNode,
  transactor: Transactor,
  groupId: string,
  offsets: StoredOffset[],
  isStillSafe: () => Promise<boolean>,
): Promise<boolean> {
  let isSafe = false;
  try {
    const topics = byTopic(offsets, (offset) => offset);
    const answer = await node.writes.send(TxnOffsetCommit, { ...transactor.identity, ...outsider, groupId, topics });
    isSafe = wasAccepted(groupId, answer) && (await isStillSafe());
  } finally {
    await transactor.end(isSafe);
  }
  return isSafe;
}

/** This also aborts a renewal that an earlier process left open, whose offsets would otherwise show as pending. */
export async function beginRecommit(transactor: Transactor, groupId: string): Promise<void> {
  await transactor.init(transactionTimeoutMs);
  await transactor.addGroup(groupId);
}
