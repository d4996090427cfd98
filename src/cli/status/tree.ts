/** Draws the view of a resource. */
import { counted, ranges } from '../../model/wording.ts';
import { leftBehindMessage } from '../../plan/topics/left-behind.ts';
import { grouped, percent, type Branch } from '../text.ts';
import type { View } from './view.ts';

type EventType = View['eventTypes'][number];
type Partitions = NonNullable<EventType['partitions']>;

/** Partitions with a backlog get a line each, up to this many for a member. */
const MOST_LISTED = 10;

const line = (...parts: (string | false | undefined)[]): Branch => ({ text: parts.filter(Boolean).join('  ') });

function partitionBranches(all: Partitions): Branch[] {
  return [...Map.groupBy(all, ({ topic }) => topic)].map(([topic, partitions]) => {
    const late = partitions.filter(({ behind }) => behind !== 0).sort((a, b) => (b.behind ?? 0) - (a.behind ?? 0));
    const branches = late
      .slice(0, MOST_LISTED)
      .map(({ partition, behind }) =>
        line(`partition ${partition}`, behind ? `${grouped(behind)} behind` : 'no leader'),
      );
    if (late.length > MOST_LISTED) branches.push(line(`and ${late.length - MOST_LISTED} more`));
    const held = `${topic} [${ranges(partitions.map(({ partition }) => partition))}]`;
    return { ...line(held, late.length === 0 && 'up to date'), branches };
  });
}

const shareOf = (members: { share: number | undefined }[]) =>
  members.some(({ share }) => share !== undefined) &&
  `${percent(members.reduce((sum, { share = 0 }) => sum + share, 0))} of the deliveries`;

function readerBranches({ pods, members = [], partitions = [], sharesPartitions }: EventType): Branch[] {
  const byMember = Map.groupBy(partitions, ({ member }) => member);
  const heldBy = (ids: (string | undefined)[]) => partitionBranches(ids.flatMap((id) => byMember.get(id) ?? []));
  return [
    ...pods.map(({ name, state, node }) => ({
      ...line(`pod ${name}`, state, node && `on ${node}`, shareOf(members.filter(({ pod }) => pod === name))),
      branches: heldBy(members.filter(({ pod }) => pod === name).map(({ id }) => id)),
    })),
    ...members
      .filter(({ pod }) => pod === undefined)
      .map((it) => ({ ...line(`member ${it.client} at ${it.host}`, shareOf([it])), branches: heldBy([it.id]) })),
    ...(byMember.has(undefined)
      ? [{ text: sharesPartitions ? 'backlog' : 'no reader', branches: heldBy([undefined]) }]
      : []),
  ];
}

function eventTypeBranch(it: EventType): Branch {
  const { name, ordering, replicas = 0, readyReplicas = 0, lag, lagSeconds, reason, message = '', sizeReason } = it;
  const waiting = lag === undefined ? 'lag unknown' : `lag ${grouped(lag)}${lagSeconds ? ` (${lagSeconds} s)` : ''}`;
  return {
    ...line(`event type ${name}`, ordering, `${readyReplicas}/${replicas} pods`, waiting, `group ${it.groupId}`),
    branches: [
      ...(reason ? [line(`${reason}: ${message}`)] : []),
      ...(sizeReason ? [line(`${counted(replicas, 'pod')}, because ${sizeReason}`)] : []),
      ...readerBranches(it),
    ],
  };
}

export function branchOf({ name, current, troubled, conditions, brokerError, topics, eventTypes }: View): Branch {
  const headline = conditions.filter(({ type }) => type === 'Ready' || type === 'Ordered');
  const stalled = conditions.some(({ type, status }) => type === 'Stalled' && status === 'True');
  const troubles = headline.filter(({ status }) => status !== 'True').map((it) => `${it.reason}: ${it.message}`);
  // While a condition is false, its message already tells why the command fails.
  const states = troubles.length > 0 ? [] : troubled.map((it) => `event type ${it.name} is ${it.reason}`);
  const notes = [
    ...(current
      ? []
      : ['the operator has not seen this spec yet: if that lasts, check that it runs, and serves this namespace']),
    ...new Set(troubles),
    ...states,
    ...topics.flatMap((it) => it.leftBehind?.map((group) => leftBehindMessage(it.name, group)) ?? []),
    ...(brokerError ? [`partitions are not shown: ${brokerError}`] : []),
  ];
  return {
    ...line(name, ...headline.map(({ type, status }) => `${type}=${status}`), stalled && 'Stalled=True'),
    branches: [
      ...notes.map((note) => line(`! ${note}`)),
      ...topics.map(({ name: topic, partitions, replicationFactor = 0, growth }) =>
        line(
          `topic ${topic}`,
          partitions ? `${counted(partitions, 'partition')}, ${counted(replicationFactor, 'replica')}` : 'not seen',
          growth && `growing from ${growth.from} to ${growth.to}: ${growth.phase}`,
        ),
      ),
      ...eventTypes.map(eventTypeBranch),
    ],
  };
}
