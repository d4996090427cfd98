/** Describes what applying a resource would do to the pods of one event type, and to its order. */
import { isDeepStrictEqual } from 'node:util';
import { REVISION_ANNOTATION } from '../../api/names.ts';
import { isWeaker, type EventTypeSpec } from '../../api/spec.ts';
import type { TargetRef } from '../../api/workload-fields.ts';
import { hasOffsets } from '../../model/broker-model.ts';
import { nameOfTarget } from '../../model/scale-target.ts';
import { counted } from '../../model/wording.ts';
import { sum } from '../../scaling/vectors.ts';
import { chosenReplicas, desiredWorkload } from '../children/workload.ts';
import { hasClaim } from '../claim.ts';
import type { EventTypeContext, ObservedInput } from '../event-type-context.ts';
import { describeSizeCause } from '../size-cause.ts';
import { externalSize, isScaledExternally, replicaRangeOf, sizeOf, type ReplicaLimits } from '../size.ts';
import { orderChange, podsChange, type PreviewedChange } from './change.ts';

/** Says where new pods would start to read. */
function describeStart({ observed, eventType }: EventTypeContext, { claim, group, topics }: ObservedInput): string {
  if (claim.topics.every((topic) => group.committed.has(topic))) {
    return `group "${claim.group}" carries on from its offsets`;
  }
  const unread = [...topics].flatMap(([name, { bounds }]) =>
    bounds.known && !group.committed.has(name) ? bounds.value : [],
  );
  const records = sum(unread.map((it) => (it ? it.stable - it.start : 0)));
  const verb = eventType.startFrom === 'Earliest' ? 'reads' : 'skips';
  const amount = hasOffsets(observed.driver) ? `up to ${counted(records, 'record')}` : 'what is';
  const backlog = records > 0 ? `, and ${verb} ${amount} already there` : '';
  return `group "${claim.group}" has no offsets yet${backlog}`;
}

function describeRange(eventType: EventTypeSpec, limits: ReplicaLimits): string {
  if (isScaledExternally(eventType)) return 'as many pods as its autoscaler wants';
  const { min, max } = replicaRangeOf(eventType, limits);
  return min === max ? counted(max, 'pod') : `${min} to ${counted(max, 'pod')}, by lag`;
}

function orderChanges({ name, ordering, key }: EventTypeSpec, before: EventTypeSpec | undefined): PreviewedChange[] {
  if (!before) return [];
  if (isWeaker(ordering, before.ordering)) {
    return [orderChange(`"${name}" gives up ${before.ordering} order, for ${ordering}`)];
  }
  if (key === undefined || before.key === undefined || key === before.key) return [];
  const message = `"${name}" changes its key: producers must not use the new one until the records with the old one are finished`;
  return [orderChange(message)];
}

/** Describes a change to an event type that scales a user's own workload. */
function describeTarget({ eventType, workload }: EventTypeContext, ref: TargetRef): string {
  const verb = isScaledExternally(eventType) ? 'watch' : 'scale';
  const removal = workload ? ', and remove the pods that the operator made' : '';
  return `${verb} ${nameOfTarget(ref)} for "${eventType.name}"${removal}`;
}

/** Describes the changes to a workload that the operator makes. `revision` is that of the new pod template. */
function describeWorkload(
  context: EventTypeContext,
  input: ObservedInput,
  revision: string,
  before: EventTypeSpec | undefined,
): string[] {
  const { eventType, workload } = context;
  const { name, ordering } = eventType;
  const range = describeRange(eventType, input.limits);
  if (!workload) return [`start "${name}" (${ordering}) with ${range}; ${describeStart(context, input)}`];
  if (!hasClaim(workload, input.claim)) {
    return [`stop every pod of "${name}", then start ${range}; ${describeStart(context, input)}`];
  }

  const current = chosenReplicas(workload);
  const { replicas, cause } = isScaledExternally(eventType)
    ? externalSize(eventType, workload)
    : sizeOf(eventType, input.limits, current);
  const messages: string[] = [];
  if (replicas !== current) {
    messages.push(`scale "${name}" from ${current} to ${counted(replicas, 'pod')}: ${describeSizeCause(cause)}`);
  } else if (
    before &&
    !isDeepStrictEqual(replicaRangeOf(before, input.limits), replicaRangeOf(eventType, input.limits))
  ) {
    messages.push(`let "${name}" have ${range}`);
  }
  const hasNewTemplate = workload.spec?.template.metadata?.annotations?.[REVISION_ANNOTATION] !== revision;
  if (hasNewTemplate && current > 0 && replicas > 0) {
    const manner = input.claim.alone ? 'the old one ends before the new one starts' : 'a few at a time';
    messages.push(`replace the pods of "${name}": ${manner}`);
  }
  return messages;
}

/** `before` is the event type as it is in the cluster now, if it exists there. */
export function previewPods(context: EventTypeContext, before: EventTypeSpec | undefined): PreviewedChange[] {
  const { observed, eventType } = context;
  if (eventType.scaleTargetRef) {
    if (isDeepStrictEqual(eventType, before)) return [];
    return [podsChange(describeTarget(context, eventType.scaleTargetRef)), ...orderChanges(eventType, before)];
  }
  const input = context.input.value;
  const desired = input && desiredWorkload(observed, eventType, input.claim).value;
  if (!desired) return [];
  const messages = describeWorkload(context, input, desired.revision, before);
  return [...messages.map(podsChange), ...orderChanges(eventType, before)];
}
