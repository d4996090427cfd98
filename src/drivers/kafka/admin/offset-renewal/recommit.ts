/** Commits a group's offsets again unchanged, which renews those whose retention counts from their last commit. */
import type { BrokerNode } from '../../../../kafka/cluster.ts';
import type { Decoded } from '../../../../kafka/codec.ts';
import { ErrorCode } from '../../../../kafka/error-codes.ts';
import { errorForCode, meansGroupHasMembers, onGroup } from '../../../../kafka/errors.ts';
import { byTopic, MemberOffsetCommit, OffsetCommit, OffsetFetch, TxnOffsetCommit } from '../../../../kafka/protocol.ts';
import type { TransactionManager } from '../../../../kafka/transaction-manager.ts';

export interface StoredOffset {
  topic: string;
  index: number;
  offset: number;
  leaderEpoch: number;
  metadata: string;
}

/** The retention that the operator's commits ask for, which is ten years. It overrides the broker's retention. */
export const LONG_RETENTION_MS = 10 * 365 * 24 * 3600_000;
/** If the operator dies inside the transaction, a starting consumer waits this long for its offsets. */
const TRANSACTION_TIMEOUT_MS = 10_000;

const NON_MEMBER = { generation: -1, memberId: '', instanceId: null };

const renewalError = (code: number, groupId: string, topic: string) =>
  errorForCode(code, { ...onGroup('keep the offsets of', groupId, 'Read'), topicAcl: `Read on topic "${topic}"` });

/**
 * Reads all offsets of a group. With `requireStable`, it leaves out the partitions for which a transaction has an
 * offset pending, and names their topics in `pending`. Kafka keeps whichever commit was written last, so committing the
 * old offset again would undo that transaction's commit.
 */
export async function readStoredOffsets(node: BrokerNode, groupId: string, requireStable: boolean) {
  const response = await node.reads.send(OffsetFetch, { groups: [{ id: groupId, topics: null }], requireStable });
  const partitions = response.groups
    .flatMap(({ topics }) => topics)
    .flatMap(({ name, partitions }) => partitions.map((partition) => ({ topic: name, ...partition })));
  const expected: number[] = [ErrorCode.None, ErrorCode.GroupIdNotFound, ErrorCode.UnstableOffsetCommit];
  const failed = [...response.groups, ...partitions].find(({ errorCode }) => !expected.includes(errorCode));
  if (failed) throw errorForCode(failed.errorCode, onGroup('read the offsets of', groupId, 'Describe'));
  const offsets: StoredOffset[] = partitions.filter(
    ({ errorCode, offset }) => errorCode === ErrorCode.None && offset >= 0,
  );
  const pending = partitions.filter(({ errorCode }) => errorCode === ErrorCode.UnstableOffsetCommit);
  return { offsets, pending: pending.map(({ topic }) => topic) };
}

/** Returns false if the commit was refused because the group has members. It throws for any other refusal. */
function wasAccepted(groupId: string, { topics }: Decoded<typeof OffsetCommit.response>): boolean {
  for (const { name, partitions } of topics) {
    const failed = partitions.find(({ errorCode }) => errorCode !== ErrorCode.None);
    if (failed && meansGroupHasMembers(failed.errorCode)) return false;
    if (failed) throw renewalError(failed.errorCode, groupId, name);
  }
  return true;
}

/**
 * Commits the offsets of an empty group again. No version of OffsetCommit carries both a leader epoch and a retention
 * time. So an offset that has an epoch keeps it, and an offset without one gets the long retention.
 */
export async function recommit(node: BrokerNode, groupId: string, offsets: StoredOffset[]): Promise<boolean> {
  const request = (included: StoredOffset[], retentionMs: number) => ({
    ...NON_MEMBER,
    groupId,
    topics: byTopic(included, (offset) => offset),
    retentionMs,
  });
  const withEpoch = offsets.filter(({ leaderEpoch }) => leaderEpoch >= 0);
  const withoutEpoch = offsets.filter(({ leaderEpoch }) => leaderEpoch < 0);
  const commits = [];
  if (withEpoch.length > 0) commits.push(node.writes.send(MemberOffsetCommit, request(withEpoch, -1)));
  if (withoutEpoch.length > 0) commits.push(node.writes.send(OffsetCommit, request(withoutEpoch, LONG_RETENTION_MS)));
  const responses = await Promise.all(commits);
  return responses.every((response) => wasAccepted(groupId, response));
}

/**
 * Commits offsets for a group that has members on other topics. Such a group accepts a commit from a non-member only in
 * a transaction. The broker does not fence that commit, so `isStillSafe` is called while it is pending, and the
 * transaction is aborted if it returns false. A commit that is written after this one takes precedence, whenever the
 * transaction ends.
 *
 * `beginRecommit` must have initialised the producer before the offsets were read.
 */
export async function commitInTransaction(
  node: BrokerNode,
  transactionManager: TransactionManager,
  groupId: string,
  offsets: StoredOffset[],
  isStillSafe: () => Promise<boolean>,
): Promise<boolean> {
  let isSafe = false;
  try {
    const topics = byTopic(offsets, (offset) => offset);
    const response = await node.writes.send(TxnOffsetCommit, {
      ...transactionManager.identity,
      ...NON_MEMBER,
      groupId,
      topics,
    });
    isSafe = wasAccepted(groupId, response) && (await isStillSafe());
  } finally {
    await transactionManager.end(isSafe);
  }
  return isSafe;
}

/**
 * Begins the transaction for `commitInTransaction`. This also aborts a renewal that an earlier process left open, whose
 * offsets would otherwise show as pending.
 */
export async function beginRecommit(transactionManager: TransactionManager, groupId: string): Promise<void> {
  await transactionManager.init(TRANSACTION_TIMEOUT_MS);
  await transactionManager.addGroup(groupId);
}
