/**
 * Renews the offsets of an empty classic group by joining it and leaving at once. Kafka counts the retention of such a
 * group's offsets from when it became empty, however recently they were committed. A temporary member restarts that
 * count, and touches no offset.
 */
import type { BrokerNode } from '../../../../kafka/cluster.ts';
import { encode } from '../../../../kafka/codec.ts';
import { ErrorCode } from '../../../../kafka/error-codes.ts';
import { errorForCode, onGroup } from '../../../../kafka/errors.ts';
import {
  ConsumerSubscriptionV0,
  FIRST_STATIC_JOIN_VERSION,
  JoinGroup,
  LeaveGroup,
} from '../../../../kafka/protocol.ts';
import { withinTimeout } from '../../../../net/retry.ts';

/**
 * The temporary member is static, so it joins in one request, can be removed before that request is answered, and can
 * be recognised as the operator's.
 */
export const TEMPORARY_MEMBER_INSTANCE_ID = 'ordered-consumer-operator.keep-offsets';

/**
 * The broker rejects a consumer that has no assignor in common with the current members. The temporary member offers
 * those of the common clients, so that a consumer that starts at the same moment can still join.
 */
const COMMON_ASSIGNORS = ['range', 'roundrobin', 'sticky', 'cooperative-sticky', 'stream', 'RoundRobinAssigner'];

/**
 * The session timeouts to try, until the broker accepts one. The first is the broker's default minimum. If the operator
 * dies while it is a member, the member stays for this long.
 */
const SESSION_TIMEOUTS_MS = [6000, 45_000, 300_000];
const REBALANCE_TIMEOUT_MS = 3000;
const FIRST_LEAVE_DELAY_MS = 2;

/**
 * Without static membership, the temporary member could not be told from a consumer. On such a broker, offsets are only
 * committed again.
 */
export const supportsStaticMembership = ({ writes }: BrokerNode) =>
  writes.offers({ ...JoinGroup, versions: [FIRST_STATIC_JOIN_VERSION, Infinity] });

/** Resolves to false if the broker has no such member. */
async function leave(connection: BrokerNode['reads'], groupId: string): Promise<boolean> {
  const response = await connection.send(LeaveGroup, {
    groupId,
    members: [{ id: '', instanceId: TEMPORARY_MEMBER_INSTANCE_ID }],
  });
  const code = [response, ...response.members].find(({ errorCode }) => errorCode !== ErrorCode.None)?.errorCode;
  if (code === undefined) return true;
  if (code === ErrorCode.UnknownMember || code === ErrorCode.GroupIdNotFound) return false;
  throw errorForCode(code, onGroup('keep the offsets of', groupId, 'Read'));
}

/** Resolves to the error code of the join, or to `None` if the member joined the group and has left it. */
async function tryJoinAndLeave(
  node: BrokerNode,
  groupId: string,
  topics: string[],
  sessionTimeoutMs: number,
): Promise<number> {
  const subscription = encode(ConsumerSubscriptionV0, { version: 0, topics, userData: Buffer.alloc(0) }, false);
  const joining = node.writes.send(JoinGroup, {
    groupId,
    sessionTimeoutMs,
    rebalanceTimeoutMs: REBALANCE_TIMEOUT_MS,
    memberId: '',
    instanceId: TEMPORARY_MEMBER_INSTANCE_ID,
    protocolType: 'consumer',
    protocols: COMMON_ASSIGNORS.map((name) => ({ name, subscription })),
  });
  // The broker delays its response to the join, and so blocks that connection, for group.initial.rebalance.delay.ms.
  // Leaving through the other connection ends the wait. A LeaveGroup that overtakes the join finds no member, so it is
  // sent again.
  for (let waitMs = FIRST_LEAVE_DELAY_MS; !(await withinTimeout(waitMs, joining)); waitMs *= 2) {
    if (await leave(node.reads, groupId)) {
      await joining;
      return ErrorCode.None;
    }
  }
  const { errorCode } = await joining;
  if (errorCode === ErrorCode.None) await leave(node.writes, groupId);
  return errorCode;
}

/**
 * These codes mean that consumers, or another operator process, have joined the group since it was seen to be empty.
 */
const groupInUseCodes: number[] = [
  ErrorCode.InconsistentGroupProtocol,
  ErrorCode.UnknownMember,
  ErrorCode.FencedInstanceId,
  ErrorCode.RebalanceInProgress,
];

/** Resolves to false if the group turned out to be in use. */
export async function joinAndLeave(node: BrokerNode, groupId: string, topics: string[]): Promise<boolean> {
  let code: number = ErrorCode.InvalidSessionTimeout;
  for (const sessionTimeoutMs of SESSION_TIMEOUTS_MS) {
    code = await tryJoinAndLeave(node, groupId, topics, sessionTimeoutMs);
    if (code !== ErrorCode.InvalidSessionTimeout) break;
  }
  if (code === ErrorCode.None) return true;
  if (groupInUseCodes.includes(code)) return false;
  throw errorForCode(code, onGroup('keep the offsets of', groupId, 'Read'));
}
