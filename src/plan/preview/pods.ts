/** What would happen to the pods of an event type, and to its order. */
import { isDeepStrictEqual } from 'node:util';
import { REVISION_ANNOTATION } from '../../api/names.ts';
import { isWeaker, type EventTypeSpec } from '../../api/spec.ts';
import { hasOffsets } from '../../model/broker-model.ts';
import { nameOfTarget } from '../../model/scale-target.ts';
import { counted } from '../../model/wording.ts';
import { sum } from '../../scaling/vectors.ts';
import { chosenReplicas, desiredWorkload } from '../children/workload.ts';
import { hasClaim } from '../claim.ts';
import type { EventTypeContext, Source } from '../event-type-context.ts';
import { externalSize, isExternal, rangeOf, sizeOf } from '../size.ts';
import { toOrder, toPods, type PreviewedChange } from './change.ts';

function position({ observed, eventType: { startFrom } }: EventTypeContext, { claim, group, topics }: Source): string {
  if (claim.topics.every((topic) => group.committed.has(topic)))
    return `group "${claim.group}" carries on from its offsets`;
  const unread = [...topics].flatMap(([name, { bounds }]) =>
    bounds.known && !group.committed.has(name) ? bounds.value : [],
  );
  const records = sum(unread.map((it) => (it ? it.stable - it.start : 0)));
  const backlog = `${startFrom === 'Earliest' ? 'reads' : 'skips'} ${hasOffsets(observed.driver) ? `up to ${counted(records, 'record')}` : 'what is'} already there`;
  return `group "${claim.group}" has no offsets yet${records > 0 ? `, and ${backlog}` : ''}`;
}

function order({ name, ordering, key }: EventTypeSpec, before: EventTypeSpec | undefined): PreviewedChange[] {
  if (!before) return [];
  if (isWeaker(ordering, before.ordering))
    return [toOrder(`"${name}" gives up ${before.ordering} order, for ${ordering}`)];
  const rekeyed = key !== undefined && before.key !== undefined && key !== before.key;
  return rekeyed
    ? [
        toOrder(
          `"${name}" changes its key: producers must not use the new one until the records with the old one are finished`,
        ),
      ]
    : [];
}

export function previewPods(situation: EventTypeContext, before: EventTypeSpec | undefined): PreviewedChange[] {
  const { observed, eventType, workload } = situation;
  const source = situation.source.value;
  const ref = eventType.scaleTargetRef;
  if (ref)
    return isDeepStrictEqual(eventType, before)
      ? []
      : [
          toPods(
            `${isExternal(eventType) ? 'watch' : 'scale'} ${nameOfTarget(ref)} for "${eventType.name}"${workload ? ', and remove the pods that the operator made' : ''}`,
          ),
          ...order(eventType, before),
        ];
  const wanted = source && desiredWorkload(observed, eventType, source.claim).value;
  if (!wanted) return [];

  const { name, ordering } = eventType;
  const present = workload ? chosenReplicas(workload) : 0;
  const size = isExternal(eventType) ? externalSize(eventType, workload) : sizeOf(eventType, source.room, present);
  const { min, max } = rangeOf(eventType, source.room);
  const range = isExternal(eventType)
    ? 'as many pods as its autoscaler wants'
    : min === max
      ? counted(max, 'pod')
      : `${min} to ${counted(max, 'pod')}, by lag`;
  const result = (...messages: string[]) => [...messages.map(toPods), ...order(eventType, before)];

  if (!workload) return result(`start "${name}" (${ordering}) with ${range}; ${position(situation, source)}`);
  if (!hasClaim(workload, source.claim))
    return result(`stop every pod of "${name}", then start ${range}; ${position(situation, source)}`);

  const replaced = workload.spec?.template.metadata?.annotations?.[REVISION_ANNOTATION] !== wanted.revision;
  const manner = source.claim.alone ? 'the old one ends before the new one starts' : 'a few at a time';
  const reranged = before && JSON.stringify(rangeOf(before, source.room)) !== JSON.stringify({ min, max });
  return result(
    ...(size.replicas !== present
      ? [`scale "${name}" from ${present} to ${counted(size.replicas, 'pod')}: ${size.why}`]
      : []),
    ...(size.replicas === present && reranged ? [`let "${name}" have ${range}`] : []),
    ...(replaced && present > 0 && size.replicas > 0 ? [`replace the pods of "${name}": ${manner}`] : []),
  );
}
