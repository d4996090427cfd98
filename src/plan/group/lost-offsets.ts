/** A group's offsets can vanish while nothing remembers them, as when they expire between a backup and its restore. */
import type { TopicView } from '../../model/broker-view.ts';
import { stalled, type Finding } from '../../model/finding.ts';
import { counted } from '../../model/wording.ts';
import { acceptCommand, isAccepted, occurrenceId } from '../acceptance.ts';
import type { EventTypeContext, Source } from '../event-type-context.ts';
import { storedTopic } from '../topics/topic-context.ts';

function recordsIn({ bounds }: TopicView): number {
  return bounds.known ? bounds.value.reduce((total, it) => total + (it ? it.end - it.start : 0), 0) : 0;
}

/** For an event type that has read before, and has no pods. While there is a finding, none starts. */
export function lostOffsets(
  { observed, stored }: EventTypeContext,
  { claim, group, topics }: Source,
): Finding | undefined {
  const { resource } = observed;
  // A group with members on other topics may never have been given offsets on ours.
  if (group.members.length > 0) return undefined;
  for (const [topic, view] of topics) {
    const isNewToGroup = stored?.startAt?.some((it) => it.topic === topic) === true;
    const wasRecreated = storedTopic(resource, topic)?.id !== view.id;
    const records = recordsIn(view);
    const id = occurrenceId(resource.metadata.uid, claim.group, view.id, topic, 'offsets');
    if (group.committed.has(topic) || isNewToGroup || wasRecreated || records === 0 || isAccepted(resource, id))
      continue;
    const message = `the offsets of group "${claim.group}" on topic "${topic}" are gone, so no pod starts: set them or, to read up to ${counted(records, 'record')} again from the start, run ${acceptCommand(resource, id)}`;
    return stalled('OffsetsLost', message);
  }
  return undefined;
}
