import { batchedByName, perNode, type Load } from '../../../kafka/batch.ts';
import type { BrokerNode } from '../../../kafka/cluster.ts';
import type { Decoded } from '../../../kafka/codec.ts';
import { Code } from '../../../kafka/codes.ts';
import type { Coordinators } from '../../../kafka/coordinators.ts';
import { onGroup, rejection } from '../../../kafka/errors.ts';
import {
  ConsumerAssignment,
  ConsumerGroupDescribe,
  ConsumerSubscription,
  DescribeGroups,
  LeaveGroup,
  type Api,
} from '../../../kafka/protocol.ts';
import { plainHeartbeat, StreamsGroupDescribe, StreamsGroupHeartbeat } from '../../../kafka/protocol/streams.ts';
import { topicsIn } from '../../../kafka/subscription.ts';
import type { GroupFacts, GroupMember } from '../../../model/broker-facts.ts';
import { canonicalHost } from '../../../net/canonical-host.ts';
import { briefInstanceId } from './offset-renewal/brief-member.ts';

type ClassicGroup = Decoded<typeof DescribeGroups.response>['groups'][number];
type ConsumerGroup = Decoded<typeof ConsumerGroupDescribe.response>['groups'][number];
type StreamsGroup = Decoded<typeof StreamsGroupDescribe.response>['groups'][number];

const rebalancingStates = new Set(['PreparingRebalance', 'CompletingRebalance', 'Assigning', 'Reconciling']);

/** These give the same partition of each topic to one member, so the largest topic limits the members that have work. */
const byTopicAssignors = new Set(['range', 'stream']);

const spreadBy = (assignor: string, members: unknown[]) =>
  assignor !== '' && members.length > 0 && { spreads: !byTopicAssignors.has(assignor) };

function toMember(
  { id, instanceId, clientId, host }: { id: string; instanceId: string | null; clientId: string; host: string },
  subscribed: string[],
  assigned: GroupMember['assignment'],
): GroupMember {
  const assignment = assigned
    .filter(({ partitions }) => partitions.length > 0)
    .map(({ topic, partitions }) => ({ topic, partitions: partitions.toSorted((a, b) => a - b) }));
  const topics = [...new Set([...subscribed, ...assignment.map(({ topic }) => topic)])].sort();
  // Kafka prints the address as Java does, with a slash before it.
  return {
    id,
    ...(instanceId !== null && { instanceId }),
    clientId,
    host: canonicalHost(host.replace(/^\//, '')),
    topics,
    assignment,
  };
}

/** The member with which the operator keeps offsets reads nothing, so neither it nor its rebalance is reported. */
export function classicFacts({ state, protocolType, protocol, members: all }: ClassicGroup): GroupFacts {
  const consumes = protocolType === 'consumer';
  const members = all.filter(({ instanceId }) => instanceId !== briefInstanceId);
  return {
    rebalancing: members.length > 0 && rebalancingStates.has(state),
    ...(state === 'Empty' && protocolType === '' && { neverJoined: true }),
    ...spreadBy(protocol, members),
    members: members.map((member) =>
      consumes
        ? toMember(
            member,
            topicsIn(ConsumerSubscription, member.subscription),
            topicsIn(ConsumerAssignment, member.assignment),
          )
        : toMember(member, [], []),
    ),
  };
}

function consumerFacts({ state, assignor, members }: ConsumerGroup): GroupFacts {
  return {
    ...spreadBy(assignor, members),
    rebalancing: rebalancingStates.has(state),
    members: members.map((member) => {
      const assigned = member.assignment.topics.map(({ name, partitions }) => ({ topic: name, partitions }));
      return toMember(member, member.topics, assigned);
    }),
  };
}

/** Every member runs the whole topology, and a task reads one partition number of each of its subtopology's topics. */
function streamsFacts({ state, topology, members }: StreamsGroup): GroupFacts {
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

const describer = <Group extends { id: string }>(
  api: Api<{ ids: string[]; includeAuthorizedOperations: boolean }, { groups: Group[] }>,
) =>
  perNode((node) =>
    batchedByName(
      1000,
      ({ id }: Group) => id,
      async (ids) => (await node.reads.send(api, { ids, includeAuthorizedOperations: false })).groups,
    ),
  );

export interface GroupDescription {
  facts: GroupFacts;
  /** It is an empty classic group that has had members, so its offsets expire counting from when the last one left. */
  countsFromEmpty: boolean;
  /** It has no consumer, but takes no commit from outside until a rebalance has ended. */
  isEmptying: boolean;
}

/** A broker may offer a request while its protocol is switched off. */
const notOfThisKind: number[] = [Code.GroupIdNotFound, Code.UnsupportedVersion];

/**
 * DescribeGroups calls a live KIP-848 or Streams group dead, as it does an unknown one, so each kind is asked for in
 * turn. Share groups are not: they keep neither order nor offsets, so their members must not pass for our consumers.
 */
export function groupDescriber(): (node: BrokerNode, groupId: string) => Promise<GroupDescription> {
  const describeClassic = describer<ClassicGroup>(DescribeGroups);
  const describeConsumer = describer<ConsumerGroup>(ConsumerGroupDescribe);
  const describeStreams = describer<StreamsGroup>(StreamsGroupDescribe);
  const failure = (groupId: string, code: number, text?: string) =>
    rejection(code, onGroup('describe', groupId, 'Describe'), text);

  function isFound({ id, errorCode, errorMessage }: ConsumerGroup | StreamsGroup): boolean {
    if (errorCode !== Code.None && !notOfThisKind.includes(errorCode)) throw failure(id, errorCode, errorMessage);
    return errorCode === Code.None;
  }

  async function describeNewer(node: BrokerNode, groupId: string): Promise<GroupFacts | undefined> {
    if (await node.reads.offers(ConsumerGroupDescribe)) {
      const group = await describeConsumer(node, groupId);
      if (isFound(group)) return consumerFacts(group);
    }
    if (await node.reads.offers(StreamsGroupDescribe)) {
      const group = await describeStreams(node, groupId);
      if (isFound(group)) return streamsFacts(group);
    }
    return undefined;
  }

  return async (node, groupId) => {
    const classic = await describeClassic(node, groupId);
    if (classic.errorCode !== Code.None) throw failure(groupId, classic.errorCode);
    const newer = classic.state === 'Dead' ? await describeNewer(node, groupId) : undefined;
    const facts = newer ?? classicFacts(classic);
    return {
      facts,
      countsFromEmpty: classic.state === 'Empty' && classic.protocolType !== '',
      isEmptying: facts.members.length === 0 && classic.state !== 'Empty' && classic.state !== 'Dead',
    };
  };
}

export function groupReader(coordinators: Coordinators): Load<string, GroupFacts> {
  const describe = groupDescriber();
  return (groupId) => coordinators.with(groupId, async (node) => (await describe(node, groupId)).facts);
}

/** It has left already, or a successor has its instance id: the broker checks both ids, so that one stays. */
const gone: number[] = [Code.None, Code.UnknownMember, Code.FencedInstanceId, Code.GroupIdNotFound];

export function evict(
  coordinators: Coordinators,
  groupId: string,
  { id, instanceId }: Pick<GroupMember, 'id' | 'instanceId'>,
) {
  return coordinators.with(groupId, async (node) => {
    const answer = await node.writes.send(LeaveGroup, { groupId, members: [{ id, instanceId: instanceId ?? null }] });
    const codes = [answer, ...answer.members].map(({ errorCode }) => errorCode);
    // LeaveGroup does not know the members of a Streams group, which leave by a last heartbeat.
    if (codes.includes(Code.UnknownMember) && (await node.writes.offers(StreamsGroupHeartbeat))) {
      const { errorCode } = await node.writes.send(StreamsGroupHeartbeat, plainHeartbeat(groupId, id, -1));
      if (!notOfThisKind.includes(errorCode)) codes.push(errorCode);
    }
    const failed = codes.find((code) => !gone.includes(code));
    if (failed !== undefined) throw rejection(failed, onGroup('remove a dead member from', groupId, 'Read'));
  });
}
