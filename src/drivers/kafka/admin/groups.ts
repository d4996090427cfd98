/** Describes consumer groups of the classic, KIP-848 and Streams protocols in one form, and removes dead members. */
import type { BrokerNode } from '../../../kafka/cluster.ts';
import type { Decoded } from '../../../kafka/codec.ts';
import type { Coordinators } from '../../../kafka/coordinators.ts';
import { ErrorCode } from '../../../kafka/error-codes.ts';
import { errorForCode, onGroup } from '../../../kafka/errors.ts';
import {
  ConsumerAssignment,
  ConsumerGroupDescribe,
  ConsumerSubscription,
  DescribeGroups,
  LeaveGroup,
  type KafkaApi,
} from '../../../kafka/protocol.ts';
import { plainHeartbeat, StreamsGroupDescribe, StreamsGroupHeartbeat } from '../../../kafka/protocol/streams.ts';
import { batchedByName, perBroker, type BatchedLoad } from '../../../kafka/request-batching.ts';
import { topicsIn } from '../../../kafka/subscription.ts';
import type { GroupFacts, GroupMember } from '../../../model/broker-facts.ts';
import { canonicalHost } from '../../../net/canonical-host.ts';
import { TEMPORARY_MEMBER_INSTANCE_ID } from './offset-renewal/temporary-member.ts';

type ClassicGroup = Decoded<typeof DescribeGroups.response>['groups'][number];
type ConsumerGroup = Decoded<typeof ConsumerGroupDescribe.response>['groups'][number];
type StreamsGroup = Decoded<typeof StreamsGroupDescribe.response>['groups'][number];

const MAX_GROUPS_PER_REQUEST = 1000;

const rebalancingStates = new Set(['PreparingRebalance', 'CompletingRebalance', 'Assigning', 'Reconciling']);

/**
 * These assignors give the same partition of every topic to one member, so the partition count of the largest topic
 * limits how many members have work.
 */
const coPartitioningAssignors = new Set(['range', 'stream']);

/**
 * Says whether the group's assignor spreads the partitions of different topics over different members, if that is
 * known.
 */
function spreadingOf(assignor: string, members: unknown[]): Pick<GroupFacts, 'assignsAcrossTopics'> {
  if (assignor === '' || members.length === 0) return {};
  return { assignsAcrossTopics: !coPartitioningAssignors.has(assignor) };
}

function toMember(
  { id, instanceId, clientId, host }: { id: string; instanceId: string | null; clientId: string; host: string },
  subscribed: string[],
  assigned: GroupMember['assignment'],
): GroupMember {
  const assignment = assigned
    .filter(({ partitions }) => partitions.length > 0)
    .map(({ topic, partitions }) => ({ topic, partitions: partitions.toSorted((a, b) => a - b) }));
  const topics = [...new Set([...subscribed, ...assignment.map(({ topic }) => topic)])].sort();
  return {
    id,
    ...(instanceId !== null && { instanceId }),
    clientId,
    // Kafka prints the address as Java does, with a leading slash.
    host: canonicalHost(host.replace(/^\//, '')),
    topics,
    assignment,
  };
}

/**
 * The operator's own temporary member, which renews offsets, reads nothing. So neither that member nor the rebalance
 * that it causes is reported.
 */
export function classicGroupFacts({ state, protocolType, protocol, members: allMembers }: ClassicGroup): GroupFacts {
  const isConsumerGroup = protocolType === 'consumer';
  const members = allMembers.filter(({ instanceId }) => instanceId !== TEMPORARY_MEMBER_INSTANCE_ID);
  return {
    rebalancing: members.length > 0 && rebalancingStates.has(state),
    ...(state === 'Empty' && protocolType === '' && { neverJoined: true }),
    ...spreadingOf(protocol, members),
    members: members.map((member) => {
      // Under another protocol type, such as Kafka Connect's, the bytes have another layout.
      if (!isConsumerGroup) return toMember(member, [], []);
      const subscribed = topicsIn(ConsumerSubscription, member.subscription);
      const assigned = topicsIn(ConsumerAssignment, member.assignment);
      return toMember(member, subscribed, assigned);
    }),
  };
}

function consumerGroupFacts({ state, assignor, members }: ConsumerGroup): GroupFacts {
  return {
    ...spreadingOf(assignor, members),
    rebalancing: rebalancingStates.has(state),
    members: members.map((member) => {
      const assigned = member.assignment.topics.map(({ name, partitions }) => ({ topic: name, partitions }));
      return toMember(member, member.topics, assigned);
    }),
  };
}

/**
 * In a Streams group every member runs the whole topology. A task reads the partition with its number from each source
 * topic of its subtopology.
 */
function streamsGroupFacts({ state, topology, members }: StreamsGroup): GroupFacts {
  const sources = new Map(topology?.subtopologies.map(({ id, sourceTopics }) => [id, sourceTopics]));
  return {
    rebalancing: rebalancingStates.has(state),
    members: members.map((member) => {
      const assigned = member.assignment.active.flatMap(({ subtopologyId, partitions }) =>
        (sources.get(subtopologyId) ?? []).map((topic) => ({ topic, partitions })),
      );
      return toMember(member, [...sources.values()].flat(), assigned);
    }),
  };
}

const batchedDescriber = <Group extends { id: string }>(
  api: KafkaApi<{ ids: string[]; includeAuthorizedOperations: boolean }, { groups: Group[] }>,
) =>
  perBroker((node) =>
    batchedByName(
      MAX_GROUPS_PER_REQUEST,
      ({ id }: Group) => id,
      async (ids) => (await node.reads.send(api, { ids, includeAuthorizedOperations: false })).groups,
    ),
  );

export interface GroupDescription {
  facts: GroupFacts;
  /**
   * True for an empty classic group that has had members. The retention of its offsets counts from when the last member
   * left.
   */
  expiresFromEmpty: boolean;
  /** True if the group has no consumers, but refuses commits from non-members until a rebalance has ended. */
  isEmptying: boolean;
}

/**
 * These codes mean that the group does not use the protocol that was asked about. A broker may advertise a protocol's
 * API even though the protocol is disabled.
 */
const otherProtocolCodes: number[] = [ErrorCode.GroupIdNotFound, ErrorCode.UnsupportedVersion];

/**
 * DescribeGroups reports a live KIP-848 or Streams group as `Dead`, just as it does an unknown group, so each
 * protocol's API is tried in turn. Share groups are not looked for: they keep neither order nor offsets, so their
 * members must not be mistaken for a resource's consumers.
 */
export function groupDescriber(): (node: BrokerNode, groupId: string) => Promise<GroupDescription> {
  const describeClassic = batchedDescriber<ClassicGroup>(DescribeGroups);
  const describeConsumer = batchedDescriber<ConsumerGroup>(ConsumerGroupDescribe);
  const describeStreams = batchedDescriber<StreamsGroup>(StreamsGroupDescribe);
  const describeError = (groupId: string, code: number, brokerMessage?: string) =>
    errorForCode(code, onGroup('describe', groupId, 'Describe'), brokerMessage);

  function isFound({ id, errorCode, errorMessage }: ConsumerGroup | StreamsGroup): boolean {
    if (errorCode !== ErrorCode.None && !otherProtocolCodes.includes(errorCode))
      throw describeError(id, errorCode, errorMessage);
    return errorCode === ErrorCode.None;
  }

  async function describeWithNewerProtocols(node: BrokerNode, groupId: string): Promise<GroupFacts | undefined> {
    if (await node.reads.offers(ConsumerGroupDescribe)) {
      const group = await describeConsumer(node, groupId);
      if (isFound(group)) return consumerGroupFacts(group);
    }
    if (await node.reads.offers(StreamsGroupDescribe)) {
      const group = await describeStreams(node, groupId);
      if (isFound(group)) return streamsGroupFacts(group);
    }
    return undefined;
  }

  return async (node, groupId) => {
    const classic = await describeClassic(node, groupId);
    if (classic.errorCode !== ErrorCode.None) throw describeError(groupId, classic.errorCode);
    const newer = classic.state === 'Dead' ? await describeWithNewerProtocols(node, groupId) : undefined;
    const facts = newer ?? classicGroupFacts(classic);
    return {
      facts,
      expiresFromEmpty: classic.state === 'Empty' && classic.protocolType !== '',
      isEmptying: facts.members.length === 0 && classic.state !== 'Empty' && classic.state !== 'Dead',
    };
  };
}

export function groupReader(coordinators: Coordinators): BatchedLoad<string, GroupFacts> {
  const describe = groupDescriber();
  return (groupId) => coordinators.with(groupId, async (node) => (await describe(node, groupId)).facts);
}

/**
 * These codes mean that the member is gone: it was removed, it had left already, or a successor has its instance id.
 * The broker checks both ids, so a successor is never removed.
 */
const memberGoneCodes: number[] = [
  ErrorCode.None,
  ErrorCode.UnknownMember,
  ErrorCode.FencedInstanceId,
  ErrorCode.GroupIdNotFound,
];

/** Removes a member from its group without waiting for its session to time out. */
export function evict(
  coordinators: Coordinators,
  groupId: string,
  { id, instanceId }: Pick<GroupMember, 'id' | 'instanceId'>,
) {
  return coordinators.with(groupId, async (node) => {
    const response = await node.writes.send(LeaveGroup, { groupId, members: [{ id, instanceId: instanceId ?? null }] });
    const codes = [response, ...response.members].map(({ errorCode }) => errorCode);
    // LeaveGroup does not know the members of a Streams group, which leave with a final heartbeat instead.
    if (codes.includes(ErrorCode.UnknownMember) && (await node.writes.offers(StreamsGroupHeartbeat))) {
      const { errorCode } = await node.writes.send(StreamsGroupHeartbeat, plainHeartbeat(groupId, id, -1));
      if (!otherProtocolCodes.includes(errorCode)) codes.push(errorCode);
    }
    const failed = codes.find((code) => !memberGoneCodes.includes(code));
    if (failed !== undefined) throw errorForCode(failed, onGroup('remove a dead member from', groupId, 'Read'));
  });
}
