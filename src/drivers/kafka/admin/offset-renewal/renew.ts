/**
 * Keeps a group's offsets on idle topics from expiring. When their retention starts to count depends on the group:
 *
 * - An empty classic group that has had members counts from when it became empty.
 * - Any other empty group (KIP-848, Streams, or never joined) counts from each offset's last commit.
 * - A group with members counts from the last commit too, on the topics that no member subscribes to.
 */
import pLimit from 'p-limit';
import type { BrokerNode, Cluster } from '../../../../kafka/cluster.ts';
import type { Coordinators } from '../../../../kafka/coordinators.ts';
import { perBroker } from '../../../../kafka/request-batching.ts';
import { TransactionManager } from '../../../../kafka/transaction-manager.ts';
import type { GroupFacts, GroupMember } from '../../../../model/broker-facts.ts';
import { groupDescriber } from '../groups.ts';
import { renewalInterval } from './interval.ts';
import { beginRecommit, commitInTransaction, readStoredOffsets, recommit, type StoredOffset } from './recommit.ts';
import { joinAndLeave, supportsStaticMembership } from './temporary-member.ts';

/** How soon to try again if a rebalance, a member or a transaction prevented the renewal. */
const RETRY_AFTER_MS = 5000;

/** No topic has a colon in its name, so this id never collides with the transactional id of a barrier. */
export const renewalTransactionalId = (groupId: string, topics: string[]) =>
  `ordered-consumer-operator.keep-offsets:${groupId}:${topics[0] ?? ''}`;

/**
 * Whether the group is stable and none of its members reads these topics. A member whose topics are unknown might read
 * any of them.
 */
export function isIdleOn(topics: string[], { rebalancing, members }: GroupFacts): boolean {
  const mayRead = (member: GroupMember) =>
    member.topics.length === 0 || member.topics.some((topic) => topics.includes(topic));
  return !rebalancing && !members.some(mayRead);
}

const fingerprint = ({ topic, index, offset, leaderEpoch, metadata }: StoredOffset) =>
  JSON.stringify([topic, index, offset, leaderEpoch, metadata]);

/**
 * Reads the offsets to renew. They are not complete if a transaction has an offset pending on one of the topics. The
 * group is shared if it has offsets on other topics too.
 */
async function stableOffsets(node: BrokerNode, groupId: string, topics: string[]) {
  const { offsets, pending } = await readStoredOffsets(node, groupId, true);
  return {
    offsets: offsets.filter(({ topic }) => topics.includes(topic)),
    isComplete: !pending.some((topic) => topics.includes(topic)),
    isShared: offsets.some(({ topic }) => !topics.includes(topic)),
  };
}

/** The returned function renews the offsets, and resolves to the milliseconds after which it must be called again. */
export function offsetRenewer(cluster: Cluster, coordinators: Coordinators) {
  const describe = groupDescriber();
  const interval = renewalInterval(cluster);
  // A join blocks its connection, so each broker renews one empty group at a time. That also keeps the time short
  // between reading the offsets and committing them again.
  const oneAtATime = perBroker<() => Promise<boolean>, boolean>(() => pLimit(1));

  async function renewEmpty(node: BrokerNode, groupId: string, topics: string[], expiresFromEmpty: boolean) {
    const { offsets, isComplete, isShared } = await stableOffsets(node, groupId, topics);
    const joins = expiresFromEmpty && (await supportsStaticMembership(node));
    // Once the consumers of a shared group's other topics return, retention counts from the last commit again.
    const needsCommit = !joins || isShared;
    if (needsCommit && !(await recommit(node, groupId, offsets))) return false;
    if (joins && !(await joinAndLeave(node, groupId, topics))) return false;
    return isComplete || !needsCommit;
  }

  async function renewBesideMembers(node: BrokerNode, groupId: string, topics: string[]) {
    const transactionManager = new TransactionManager(cluster, renewalTransactionalId(groupId, topics));
    await beginRecommit(transactionManager, groupId);
    const { offsets, isComplete } = await stableOffsets(node, groupId, topics);
    const isUnchanged = async () => {
      if (!isIdleOn(topics, (await describe(node, groupId)).facts)) return false;
      const current = new Set((await readStoredOffsets(node, groupId, false)).offsets.map(fingerprint));
      return offsets.every((offset) => current.has(fingerprint(offset)));
    };
    const isCommitted = await commitInTransaction(node, transactionManager, groupId, offsets, isUnchanged);
    return isCommitted && isComplete;
  }

  async function renew(node: BrokerNode, groupId: string, topics: string[]): Promise<boolean> {
    const { facts, isEmptying, expiresFromEmpty } = await describe(node, groupId);
    if (isEmptying || !isIdleOn(topics, facts)) return false;
    if (facts.members.length > 0) return renewBesideMembers(node, groupId, topics);
    return oneAtATime(node, () => renewEmpty(node, groupId, topics, expiresFromEmpty));
  }

  return async (groupId: string, topics: string[]): Promise<number> => {
    const isRenewed = await coordinators.with(groupId, (node) => renew(node, groupId, topics));
    return isRenewed ? interval() : RETRY_AFTER_MS;
  };
}
