/**
 * Detects that a group's offsets are gone while status has no copy to put back. That happens, for example, when they
 * expire between a backup and its restore.
 */
import type { TopicView } from '../../model/broker-view.ts';
import { stalled, type Finding } from '../../model/finding.ts';
import { counted } from '../../model/wording.ts';
import { acceptCommand, isAccepted, occurrenceId } from '../acceptance.ts';
import type { EventTypeContext, ObservedInput } from '../event-type-context.ts';
import { storedTopic } from '../topics/topic-context.ts';

function recordsIn({ bounds }: TopicView): number {
  return bounds.known ? bounds.value.reduce((total, it) => total + (it ? it.end - it.start : 0), 0) : 0;
}

/**
 * Call this only for an event type that has read before and has no pods now. While it returns a finding, no pod starts.
 */
export function lostOffsets(
  { observed, stored }: EventTypeContext,
  { claim, group, topics }: ObservedInput,
): Finding | undefined {
  const { resource } = observed;
  // A group that has members on other topics may never have been given offsets on ours.
  if (group.members.length > 0) return undefined;
  for (const [topic, view] of topics) {
    if (group.committed.has(topic)) continue;
    const isNewToGroup = stored?.startAt?.some((it) => it.topic === topic) === true;
    const wasRecreated = storedTopic(resource, topic)?.id !== view.id;
    const records = recordsIn(view);
    if (isNewToGroup || wasRecreated || records === 0) continue;
    const id = occurrenceId(resource.metadata.uid, claim.group, view.id, topic, 'offsets');
    if (isAccepted(resource, id)) continue;
    const message = `the offsets of group "${claim.group}" on topic "${topic}" are gone, so no pod starts: set them or, to read up to ${counted(records, 'record')} again from the start, run ${acceptCommand(resource, id)}`;
    return stalled('OffsetsLost', message);
  }
  return undefined;
}
