/** Works out the offsets that a group must be given before its first pod starts. */
import type { StartOffsets, TopicOffsets } from '../../api/event-type-state.ts';
import type { EventTypeSpec } from '../../api/spec.ts';
import type { GroupOffsets } from '../../model/broker-facts.ts';
import type { GroupView, TopicView } from '../../model/broker-view.ts';
import { findingOfBrokerProblem, noLeaderFinding, waiting, type Checked, type Finding } from '../../model/finding.ts';
import type { EventTypeContext } from '../event-type-context.ts';

/**
 * Where the new pods must start after a hand-over. The old pods read on after the edit until they ended, and a new
 * group with `startFrom: Latest` must not repeat those records. So it starts no earlier than where the old group
 * stopped.
 */
export function handOverStarts({ observed, eventType, stored }: EventTypeContext): Checked<StartOffsets[]> {
  const starts: StartOffsets[] = [];
  for (const start of stored?.startAt ?? []) {
    const { formerGroup: groupId, topic, offsets } = start;
    const followsFormer = groupId !== undefined && eventType.startFrom === 'Latest';
    const former = followsFormer ? observed.inquiries.ask({ ask: 'Offsets', groupId, topic }) : undefined;
    if (former?.known === false) return { finding: findingOfBrokerProblem(former.problem) };
    starts.push({
      ...start,
      offsets: offsets.map((offset, partition) => Math.max(offset, former?.value[partition] ?? 0)),
    });
  }
  return { value: starts };
}

/**
 * The offsets to commit before a pod starts, so that a client whose `auto.offset.reset` is `latest` skips nothing. A
 * partition that already has an offset is never among them.
 *
 * `Latest` applies only where the group has never read the topic. Anywhere else, a missing offset belongs to a
 * partition that was added later, and skipping its records would lose them. After a hand-over, `startAt` says where the
 * topics ended at the edit.
 */
export function startOffsets(
  startFrom: EventTypeSpec['startFrom'],
  topics: Map<string, TopicView>,
  group: GroupView,
  hasReadBefore: boolean,
  startAt: TopicOffsets[] = [],
): Checked<GroupOffsets> {
  const offsets: GroupOffsets = new Map();
  for (const [name, { id, partitions, bounds }] of topics) {
    const committed = group.committed.get(name) ?? [];
    const missing = [...partitions.keys()].filter((partition) => committed[partition] === undefined);
    if (missing.length === 0) continue;
    if (!bounds.known) return { finding: findingOfBrokerProblem(bounds.problem) };
    if (missing.some((partition) => !bounds.value[partition])) {
      return { finding: noLeaderFinding(name) };
    }
    const isNew = missing.length === partitions.length && !hasReadBefore;
    const edge = startFrom === 'Latest' && isNew ? 'stable' : 'start';
    const usesStartAt = startFrom === 'Latest' && missing.length === partitions.length;
    const handOverStart = usesStartAt ? startAt.find((it) => it.id === id && it.topic === name) : undefined;
    const start = (partition: number) =>
      committed[partition] === undefined
        ? Math.max(bounds.value[partition]?.[edge] ?? 0, handOverStart?.offsets[partition] ?? 0)
        : undefined;
    offsets.set(name, [...partitions.keys()].map(start));
  }
  return { value: offsets };
}

/**
 * A group with members accepts no commit from outside, so its start offsets cannot be set. That does no harm on a topic
 * that the members read, since they have chosen their positions, nor on a topic without records. Any other topic gives
 * a finding.
 */
export function commitBlockedByMembers(
  groupId: string,
  topics: Map<string, TopicView>,
  group: GroupView,
): Finding | undefined {
  for (const [topic, { bounds }] of topics) {
    const hasPosition = group.committed.has(topic) || group.members.some((member) => member.topics.includes(topic));
    const hasRecords = bounds.known && bounds.value.some((it) => it && it.end > it.start);
    if (hasPosition || !hasRecords) continue;
    const message = `cannot set where group "${groupId}" starts on topic "${topic}" while it has members on other topics: stop them once, or use another groupId`;
    return waiting('GroupInUse', message);
  }
  return undefined;
}
