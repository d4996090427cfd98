/** A rename, or a change of `accepts`, changes which records the pods handle. Those that wait must not be dropped by it. */
import { acceptedBy, ANY_EVENT_TYPE } from '../../api/event-types-file.ts';
import { findingOfBrokerProblem, stalled } from '../../model/finding.ts';
import { awaitUnread, commandToAbandon, type Transfer, type Wait } from './transfer.ts';

export function dropsTypes({ situation, next }: Transfer): boolean {
  const after = acceptedBy(next);
  return !after.includes(ANY_EVENT_TYPE) && acceptedBy(situation.eventType).some((type) => !after.includes(type));
}

/** It looks at the headers, since the old pods may have stopped at a record that only the new ones will accept. */
export function changeSelection(transfer: Transfer, topic: string, marks: number[]): Wait | undefined {
  const { situation, from, next } = transfer;
  const types = { handled: acceptedBy(situation.eventType), kept: acceptedBy(next) };
  const found = situation.observed.inquiries.ask({
    ask: 'DroppedType',
    groupId: from.group,
    topic,
    to: marks,
    ...types,
  });
  if (!found.known) return { finding: findingOfBrokerProblem(found.problem) };
  const { isFound, complete } = found.value;
  if (!isFound && complete) return undefined;
  // A header's text stays out of status, so the names come from the spec.
  const dropped = types.handled.filter((type) => !types.kept.includes(type)).map((type) => `"${type}"`);
  const unread = `the records of topic "${topic}" that it would no longer accept, unless ${dropped.join(', ')} is added to accepts`;
  const isStuck = ['StuckPartition', 'NotCommitting'].includes(situation.advice?.state.reason ?? '');
  const message = `its pods are stuck, and cannot finish ${unread}: add that or, to switch without them, run ${commandToAbandon(transfer)}`;
  return isStuck ? { finding: stalled('HandOverBlocked', message), needsPod: true } : awaitUnread(transfer, unread);
}
