/**
 * Checks a hand-over in which an event type is renamed or its `accepts` changes. Either changes which values of the
 * `event-type` header the pods handle, and unread records of a type that is dropped must be handled first.
 */
import { acceptedBy, ANY_EVENT_TYPE } from '../../api/event-types-file.ts';
import { findingOfBrokerProblem, stalled } from '../../model/finding.ts';
import { isStuck } from '../event-type-context.ts';
import { commandToAbandon, waitForUnread, type HandOverBlocker, type HandOverContext } from './context.ts';

export function dropsAcceptedTypes({ context, next }: HandOverContext): boolean {
  const after = acceptedBy(next);
  return !after.includes(ANY_EVENT_TYPE) && acceptedBy(context.eventType).some((type) => !after.includes(type));
}

/**
 * Waits while any unread record below `marks` has a dropped type. The headers are searched, rather than waiting for the
 * whole backlog, because the old pods may have stopped at a record that only the new pods will accept.
 */
export function waitForDroppedTypes(
  handOver: HandOverContext,
  topic: string,
  marks: number[],
): HandOverBlocker | undefined {
  const { context, from, next } = handOver;
  const handled = acceptedBy(context.eventType);
  const kept = acceptedBy(next);
  const found = context.observed.inquiries.ask({
    ask: 'DroppedType',
    groupId: from.group,
    topic,
    to: marks,
    handled,
    kept,
  });
  if (!found.known) return { finding: findingOfBrokerProblem(found.problem) };
  const { isFound, complete } = found.value;
  if (!isFound && complete) return undefined;
  // The text of a header is never copied to status, so the names in the message come from the spec.
  const dropped = handled.filter((type) => !kept.includes(type)).map((type) => `"${type}"`);
  const unread = `the records of topic "${topic}" that it would no longer accept, unless ${dropped.join(', ')} is added to accepts`;
  if (!isStuck(context)) return waitForUnread(handOver, unread);
  const message = `its pods are stuck, and cannot finish ${unread}: add that or, to switch without them, run ${commandToAbandon(handOver)}`;
  return { finding: stalled('HandOverBlocked', message), needsPod: true };
}
