/** Arranges the status of a resource as the tree that `kubectl ocg status` prints. */
import { counted, formatRanges } from '../../model/wording.ts';
import { leftBehindMessage } from '../../plan/topics/left-behind.ts';
import { formatCount, formatPercent, type TreeNode } from '../text.ts';
import type { StatusView } from './view.ts';

type EventTypeRow = StatusView['eventTypes'][number];
type PartitionRows = NonNullable<EventTypeRow['partitions']>;

/** Each partition with a backlog gets its own line, up to this many for one consumer and topic. */
const MAX_LISTED_PARTITIONS = 10;

/** Makes a node of the parts that are present. */
const leaf = (...parts: (string | false | undefined)[]): TreeNode => ({ text: parts.filter(Boolean).join('  ') });

function partitionNodes(all: PartitionRows): TreeNode[] {
  return [...Map.groupBy(all, ({ topic }) => topic)].map(([topic, partitions]) => {
    const lagging = partitions.filter(({ behind }) => behind !== 0).sort((a, b) => (b.behind ?? 0) - (a.behind ?? 0));
    const children = lagging
      .slice(0, MAX_LISTED_PARTITIONS)
      .map(({ partition, behind }) =>
        leaf(`partition ${partition}`, behind ? `${formatCount(behind)} behind` : 'no leader'),
      );
    if (lagging.length > MAX_LISTED_PARTITIONS)
      children.push(leaf(`and ${lagging.length - MAX_LISTED_PARTITIONS} more`));
    const assignment = `${topic} [${formatRanges(partitions.map(({ partition }) => partition))}]`;
    return { ...leaf(assignment, lagging.length === 0 && 'up to date'), children };
  });
}

/** Members have a share of the deliveries only where several of them read the same partition, as on Pulsar. */
function describeShare(members: { share: number | undefined }[]): string | undefined {
  if (members.every(({ share }) => share === undefined)) return undefined;
  const total = members.reduce((sum, { share = 0 }) => sum + share, 0);
  return `${formatPercent(total)} of the deliveries`;
}

/** Lists the pods, then the members that match no pod, and then the partitions that are assigned to no member. */
function consumerNodes({ pods, members = [], partitions = [], sharesPartitions }: EventTypeRow): TreeNode[] {
  const byMember = Map.groupBy(partitions, ({ member }) => member);
  const assignedTo = (ids: (string | undefined)[]) => partitionNodes(ids.flatMap((id) => byMember.get(id) ?? []));

  const nodes: TreeNode[] = pods.map(({ name, state, node }) => {
    const podMembers = members.filter(({ pod }) => pod === name);
    return {
      ...leaf(`pod ${name}`, state, node && `on ${node}`, describeShare(podMembers)),
      children: assignedTo(podMembers.map(({ id }) => id)),
    };
  });
  for (const member of members.filter(({ pod }) => pod === undefined)) {
    nodes.push({
      ...leaf(`member ${member.client} at ${member.host}`, describeShare([member])),
      children: assignedTo([member.id]),
    });
  }
  if (byMember.has(undefined)) {
    nodes.push({ text: sharesPartitions ? 'backlog' : 'no consumer assigned', children: assignedTo([undefined]) });
  }
  return nodes;
}

function describeLag({ lag, lagSeconds }: EventTypeRow): string {
  if (lag === undefined) return 'lag unknown';
  return lagSeconds ? `lag ${formatCount(lag)} (${lagSeconds} s)` : `lag ${formatCount(lag)}`;
}

function eventTypeNode(eventType: EventTypeRow): TreeNode {
  const { name, ordering, groupId, replicas = 0, readyReplicas = 0, reason, message = '', sizeReason } = eventType;
  const explanations: TreeNode[] = [];
  if (reason) explanations.push(leaf(`${reason}: ${message}`));
  if (sizeReason) explanations.push(leaf(`scaled to ${counted(replicas, 'pod')}, because ${sizeReason}`));
  const pods = `${readyReplicas}/${replicas} pods`;
  return {
    ...leaf(`event type ${name}`, ordering, pods, describeLag(eventType), `group ${groupId}`),
    children: [...explanations, ...consumerNodes(eventType)],
  };
}

function topicNode({ name, partitions, replicationFactor = 0, growth }: StatusView['topics'][number]): TreeNode {
  return leaf(
    `topic ${name}`,
    partitions
      ? `${counted(partitions, 'partition')}, ${counted(replicationFactor, 'replica')}`
      : 'not seen on the broker',
    growth && `growing from ${growth.from} to ${growth.to} partitions: ${growth.phase}`,
  );
}

const mainConditions = ({ conditions }: StatusView) =>
  conditions.filter(({ type }) => type === 'Ready' || type === 'Ordered');

function warningsOf(view: StatusView): string[] {
  const { current, troubled, topics, brokerError } = view;
  const warnings: string[] = [];
  if (!current) {
    warnings.push(
      'the operator has not seen this spec yet: if this persists, check that it is running and watches this namespace',
    );
  }
  const failing = mainConditions(view).filter(({ status }) => status !== 'True');
  warnings.push(...new Set(failing.map((it) => `${it.reason}: ${it.message}`)));
  // While a condition is not true, its message already explains why the command fails.
  if (failing.length === 0) warnings.push(...troubled.map((it) => `event type ${it.name} is ${it.reason}`));
  warnings.push(...topics.flatMap((it) => it.leftBehind?.map((group) => leftBehindMessage(it.name, group)) ?? []));
  if (brokerError) warnings.push(`partitions are not shown: ${brokerError}`);
  return warnings;
}

export function statusTree(view: StatusView): TreeNode {
  const conditions = mainConditions(view).map(({ type, status }) => `${type}=${status}`);
  const isStalled = view.conditions.some(({ type, status }) => type === 'Stalled' && status === 'True');
  return {
    ...leaf(view.name, ...conditions, isStalled && 'Stalled=True'),
    children: [
      ...warningsOf(view).map((warning) => leaf(`! ${warning}`)),
      ...view.topics.map(topicNode),
      ...view.eventTypes.map(eventTypeNode),
    ],
  };
}
