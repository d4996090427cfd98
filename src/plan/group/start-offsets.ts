import type { Start, TopicOffsets } from '../../api/event-type-state.ts';
import type { EventTypeSpec } from '../../api/spec.ts';
import type { GroupOffsets } from '../../model/broker-facts.ts';
import type { GroupView, TopicView } from '../../model/broker-view.ts';
import { findingOfBrokerProblem, leaderless, waiting, type Checked, type Finding } from '../../model/finding.ts';
import type { EventTypeContext } from '../event-type-context.ts';

/** The old pods read on past the edit until they ended, and a new group that starts at `Latest` must not repeat that. */
export function dueOffsets({ observed, eventType, stored }: EventTypeContext): Checked<Start[]> {
  const due: Start[] = [];
  for (const start of stored?.startAt ?? []) {
    const { formerGroup: groupId, topic, offsets } = start;
    const followsFormer = groupId !== undefined && eventType.startFrom === 'Latest';
    const former = followsFormer ? observed.inquiries.ask({ ask: 'Offsets', groupId, topic }) : undefined;
    if (former?.known === false) return { finding: findingOfBrokerProblem(former.problem) };
    due.push({ ...start, offsets: offsets.map((offset, at) => Math.max(offset, former?.value[at] ?? 0)) });
  }
  return { value: due };
}

/**
 * The offsets to commit before a pod starts, so that a client that defaults to `latest` skips nothing. Partitions that
 * have an offset are never among them.
 *
 * `Latest` holds only where the group has never read the topic. Anywhere else a missing offset belongs to a partition
 * that came later, and skipping that would lose records. After a hand-over, `startAt` says where the topics ended at the edit.
 */
export function startOffsets(
  startFrom: EventTypeSpec['startFrom'],
  topics: Map<string, TopicView>,
  group: GroupView,
  readBefore: boolean,
  startAt: TopicOffsets[] = [],
): Checked<GroupOffsets> {
  const offsets: GroupOffsets = new Map();
  for (const [name, { id, partitions, bounds }] of topics) {
    const committed = group.committed.get(name) ?? [];
    const missing = [...partitions.keys()].filter((partition) => committed[partition] === undefined);
    if (missing.length === 0) continue;
    if (!bounds.known) return { finding: findingOfBrokerProblem(bounds.problem) };
    if (missing.some((partition) => !bounds.value[partition])) {
      return { finding: leaderless(name) };
    }
    const isNew = missing.length === partitions.length && !readBefore;
    const edge = startFrom === 'Latest' && isNew ? 'stable' : 'start';
    const isHandedOver = startFrom === 'Latest' && missing.length === partitions.length;
    const marks = isHandedOver ? startAt.find((it) => it.id === id && it.topic === name) : undefined;
    const start = (partition: number) =>
      committed[partition] === undefined
        ? Math.max(bounds.value[partition]?.[edge] ?? 0, marks?.offsets[partition] ?? 0)
        : undefined;
    offsets.set(name, [...partitions.keys()].map(start));
  }
  return { value: offsets };
}

/**
 * A group with members takes no commit from outside. That does no harm on a topic that they read, since they have
 * chosen their positions, nor on one with no records.
 */
export function uncommittable(groupId: string, topics: Map<string, TopicView>, group: GroupView): Finding | undefined {
  const [name] =
    [...topics].find(
      ([topic, { bounds }]) =>
        !group.committed.has(topic) &&
        !group.members.some((member) => member.topics.includes(topic)) &&
        bounds.known &&
        bounds.value.some((it) => it && it.end > it.start),
    ) ?? [];
  const message = `cannot set where group "${groupId}" starts on topic "${name ?? ''}" while it has members on other topics: stop them once, or use another groupId`;
  return name === undefined ? undefined : waiting('GroupInUse', message);
}
