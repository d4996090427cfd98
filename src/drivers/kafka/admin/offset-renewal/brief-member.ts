/**
 * Kafka expires the offsets of a classic consumer group counting from when it became empty, however recently they were
 * committed. A member that joins and leaves at once restarts that count, and touches no offset.
 */
import type { BrokerNode } from '../../../../kafka/cluster.ts';
import { encode } from '../../../../kafka/codec.ts';
import { Code } from '../../../../kafka/codes.ts';
import { onGroup, rejection } from '../../../../kafka/errors.ts';
import { JoinGroup, LeaveGroup, OwnSubscription, staticJoinFrom } from '../../../../kafka/protocol.ts';
import { withinTimeout } from '../../../../net/retry.ts';

/** As a static member it joins in one request, can be removed before that is answered, and is known for ours. */
export const briefInstanceId = 'ordered-consumer-operator.keep-offsets';

/**
 * The broker turns away a consumer that shares no assignor with the present members. Offering those of the usual
 * clients lets one through that starts at this very moment.
 */
const assignors = ['range', 'roundrobin', 'sticky', 'cooperative-sticky', 'stream', 'RoundRobinAssigner'];

/** If the operator dies as a member, it stays for this long. The first is the least that a broker allows by default. */
const sessionTimeoutsMs = [6000, 45_000, 300_000];
const rebalanceTimeoutMs = 3000;
const firstLeaveAfterMs = 2;

/** Without static membership, ours could not be told from a consumer. Such a broker's offsets are only committed again. */
export const canJoinBriefly = ({ writes }: BrokerNode) =>
  writes.offers({ ...JoinGroup, versions: [staticJoinFrom, Infinity] });

/** Resolves to false if the broker has no such member. */
async function leave(link: BrokerNode['reads'], groupId: string): Promise<boolean> {
  const answer = await link.send(LeaveGroup, { groupId, members: [{ id: '', instanceId: briefInstanceId }] });
  const code = [answer, ...answer.members].find(({ errorCode }) => errorCode !== Code.None)?.errorCode;
  if (code === undefined) return true;
  if (code === Code.UnknownMember || code === Code.GroupIdNotFound) return false;
  throw rejection(code, onGroup('keep the offsets of', groupId, 'Read'));
}

/** Resolves to the error code of the join, or to `None` if the member was in the group and has left it. */
async function attempt(node: BrokerNode, groupId: string, topics: string[], sessionTimeoutMs: number): Promise<number> {
  const subscription = encode(OwnSubscription, { version: 0, topics, userData: Buffer.alloc(0) }, false);
  const joining = node.writes.send(JoinGroup, {
    groupId,
    sessionTimeoutMs,
    rebalanceTimeoutMs,
    memberId: '',
    instanceId: briefInstanceId,
    protocolType: 'consumer',
    protocols: assignors.map((name) => ({ name, subscription })),
  });
  // The broker holds the join, and with it that connection, for group.initial.rebalance.delay.ms. Leaving through the
  // other connection ends the wait. A leave that overtakes the join finds no member, and is sent again.
  for (let waitMs = firstLeaveAfterMs; !(await withinTimeout(waitMs, joining)); waitMs *= 2) {
    if (await leave(node.reads, groupId)) {
      await joining;
      return Code.None;
    }
  }
  const { errorCode } = await joining;
  if (errorCode === Code.None) await leave(node.writes, groupId);
  return errorCode;
}

/** These mean that consumers, or another process of the operator, have come to the group since it was seen empty. */
const overtaken: number[] = [
  Code.InconsistentGroupProtocol,
  Code.UnknownMember,
  Code.FencedInstanceId,
  Code.RebalanceInProgress,
];

/** Resolves to false if the group turned out to be in use. */
export async function joinAndLeave(node: BrokerNode, groupId: string, topics: string[]): Promise<boolean> {
  let code: number = Code.InvalidSessionTimeout;
  for (const sessionTimeoutMs of sessionTimeoutsMs) {
    if (code === Code.InvalidSessionTimeout) code = await attempt(node, groupId, topics, sessionTimeoutMs);
  }
  if (code === Code.None) return true;
  if (overtaken.includes(code)) return false;
  throw rejection(code, onGroup('keep the offsets of', groupId, 'Read'));
}
