import type { GroupFacts, Member } from '../../api/facts.ts';
import { batchedByName, type Load, perNode } from './batch.ts';
import { type Codec, decode, type Decoded } from './codec.ts';
import type { Coordinators } from './coordinators.ts';
import { Code } from './codes.ts';
import { onGroup, rejection } from './errors.ts';
import {
  type Api,
  ConsumerAssignment,
  ConsumerGroupDescribe,
  ConsumerSubscription,
  DescribeGroups,
  LeaveGroup,
} from './protocol.ts';

type ClassicGroup = Decoded<typeof DescribeGroups.response>['groups'][number];
type ConsumerGroup = Decoded<typeof ConsumerGroupDescribe.response>['groups'][number];

const rebalancingStates = new Set(['PreparingRebalance', 'CompletingRebalance', 'Assigning', 'Reconciling']);

function toMember(
  { id, instanceId, clientId, host }: { id: string; instanceId: string | null; clientId: string; host: string },
  subscribed: string[],
  assigned: Member['assignment'],
): Member {
  const assignment = assigned
    .filter(({ partitions }) => partitions.length > 0)
    .map(({ topic, partitions }) => ({ topic, partitions: partitions.toSorted((a, b) => a - b) }));
  const topics = [...new Set([...subscribed, ...assignment.map(({ topic }) => topic)])].sort();
  // Kafka prints the address as Java does, with a slash before it.
  return {
    id,
    ...(instanceId !== null && { instanceId }),
    clientId,
    host: host.replace(/^\//, ''),
    topics,
    assignment,
  };
}

/** Clients write these bytes and the broker does not check them, so any may be found. */
export function topicsIn<T>(codec: Codec<{ topics: T[] }>, bytes: Buffer): T[] {
  try {
    return decode(codec, bytes, false).topics;
  } catch {
    return [];
  }
}

export function classicFacts({ state, protocolType, members }: ClassicGroup): GroupFacts {
  const consumes = protocolType === 'consumer';
  return {
    rebalancing: rebalancingStates.has(state),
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

function consumerFacts({ state, members }: ConsumerGroup): GroupFacts {
  return {
    rebalancing: rebalancingStates.has(state),
    members: members.map((member) => {
      const assigned = member.assignment.topics.map(({ name, partitions }) => ({ topic: name, partitions }));
      return toMember(member, member.topics, assigned);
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

/** DescribeGroups calls a live KIP-848 group dead, as it does an unknown one. ConsumerGroupDescribe tells them apart. */
export function groupReader(coordinators: Coordinators): Load<string, GroupFacts> {
  const describeClassic = describer<ClassicGroup>(DescribeGroups);
  const describeConsumer = describer<ConsumerGroup>(ConsumerGroupDescribe);

  return (groupId) =>
    coordinators.with(groupId, async (node) => {
      const failure = (code: number, text?: string) => rejection(code, onGroup('describe', groupId, 'Describe'), text);
      const classic = await describeClassic(node, groupId);
      if (classic.errorCode !== Code.None) throw failure(classic.errorCode);
      if (classic.state !== 'Dead' || !(await node.reads.offers(ConsumerGroupDescribe))) return classicFacts(classic);

      const group = await describeConsumer(node, groupId);
      if (group.errorCode === Code.None) return consumerFacts(group);
      // A broker may offer the request while the protocol is switched off.
      if (group.errorCode === Code.GroupIdNotFound || group.errorCode === Code.UnsupportedVersion)
        return classicFacts(classic);
      throw failure(group.errorCode, group.errorMessage);
    });
}

/** It has left already, or a successor has its instance id: the broker checks both ids, so that one stays. */
const gone: number[] = [Code.None, Code.UnknownMember, Code.FencedInstanceId, Code.GroupIdNotFound];

export function evict(
  coordinators: Coordinators,
  groupId: string,
  { id, instanceId }: Pick<Member, 'id' | 'instanceId'>,
) {
  return coordinators.with(groupId, async (node) => {
    const answer = await node.writes.send(LeaveGroup, { groupId, members: [{ id, instanceId: instanceId ?? null }] });
    const failed = [answer, ...answer.members].find(({ errorCode }) => !gone.includes(errorCode));
    if (failed) throw rejection(failed.errorCode, onGroup('remove a dead member from', groupId, 'Read'));
  });
}
