/**
 * Keeps a group's offsets on idle topics from expiring. What Kafka counts its retention from depends on the group:
 *
 * - An empty classic group that has had members counts from when it became empty.
 * - Any other empty group (KIP-848, Streams, or never joined) counts from each offset's last commit.
 * - A group with members counts from the last commit too, on the topics that no member subscribes to.
 */
import pLimit from 'p-limit';
import { perNode } from '../../../../kafka/batch.ts';
import type { BrokerNode, Cluster } from '../../../../kafka/cluster.ts';
import type { Coordinators } from '../../../../kafka/coordinators.ts';
import { Transactor } from '../../../../kafka/transactor.ts';
import type { GroupFacts } from '../../../../model/broker-facts.ts';
import { groupDescriber } from '../groups.ts';
import { canJoinBriefly, joinAndLeave } from './brief-member.ts';
import { renewalInterval } from './interval.ts';
import { beginRecommit, commitInTransaction, readStored, recommit, type StoredOffset } from './recommit.ts';

/** How soon to try again after a rebalance, a member or a transaction was in the way. */
const retryMs = 5000;

/** No topic has a colon in its name, so this is never the id of a growth's hold. */
export const transactionalIdOf = (groupId: string, topics: string[]) =>
  `ordered-consumer-operator.keep-offsets:${groupId}:${topics[0] ?? ''}`;

/** A member whose topics are hidden may be on any. */
export const isIdleOn = (topics: string[], { rebalancing, members }: GroupFacts) =>
  !rebalancing && members.every((it) => it.topics.length > 0 && !it.topics.some((topic) => topics.includes(topic)));

const fingerprint = ({ topic, index, offset, leaderEpoch, metadata }: StoredOffset) =>
  JSON.stringify([topic, index, offset, leaderEpoch, metadata]);

async function stableOffsets(node: BrokerNode, groupId: string, topics: string[]) {
  const { offsets, pending } = await readStored(node, groupId, true);
  return {
    ours: offsets.filter(({ topic }) => topics.includes(topic)),
    isComplete: !pending.some((topic) => topics.includes(topic)),
    isShared: offsets.some(({ topic }) => !topics.includes(topic)),
  };
}

/** The function that it gives resolves to the milliseconds after which it must be called again. */
export function offsetKeeper(cluster: Cluster, coordinators: Coordinators) {
  const describe = groupDescriber();
  const interval = renewalInterval(cluster);
  // A join holds up its connection. Taking turns also keeps the time between a read and its commit short.
  const inTurn = perNode<() => Promise<boolean>, boolean>(() => pLimit(1));

  async function renewEmpty(node: BrokerNode, groupId: string, topics: string[], countsFromEmpty: boolean) {
    const { ours, isComplete, isShared } = await stableOffsets(node, groupId, topics);
    // Once the readers of a shared group's other topics return, the time of the last commit counts again.
    const joins = countsFromEmpty && (await canJoinBriefly(node));
    const needsCommit = !joins || isShared;
    if (needsCommit && !(await recommit(node, groupId, ours))) return false;
    if (joins && !(await joinAndLeave(node, groupId, topics))) return false;
    return isComplete || !needsCommit;
  }

  async function renewBesideMembers(node: BrokerNode, groupId: string, topics: string[]) {
    const transactor = new Transactor(cluster, transactionalIdOf(groupId, topics));
    await beginRecommit(transactor, groupId);
    const { ours, isComplete } = await stableOffsets(node, groupId, topics);
    const isUnchanged = async () => {
      if (!isIdleOn(topics, (await describe(node, groupId)).facts)) return false;
      const present = new Set((await readStored(node, groupId, false)).offsets.map(fingerprint));
      return ours.every((offset) => present.has(fingerprint(offset)));
    };
    return (await commitInTransaction(node, transactor, groupId, ours, isUnchanged)) && isComplete;
  }

  async function renew(node: BrokerNode, groupId: string, topics: string[]): Promise<boolean> {
    const { facts, isEmptying, countsFromEmpty } = await describe(node, groupId);
    if (isEmptying || !isIdleOn(topics, facts)) return false;
    if (facts.members.length > 0) return renewBesideMembers(node, groupId, topics);
    return inTurn(node, () => renewEmpty(node, groupId, topics, countsFromEmpty));
  }

  return async (groupId: string, topics: string[]): Promise<number> => {
    const isRenewed = await coordinators.with(groupId, (node) => renew(node, groupId, topics));
    return isRenewed ? interval() : retryMs;
  };
}
