/**
 * Detects a HorizontalPodAutoscaler that scales the same workload as the operator, so that the two do not fight over
 * it.
 */
import { targetId } from '../api/workload-fields.ts';
import { stalled, type Finding } from '../model/finding.ts';
import type { EventTypeContext } from './event-type-context.ts';
import { isScaledExternally } from './size.ts';

/** The name of an HPA on the event type's workload, unless `scaling.mode: External` says that there should be one. */
export function otherAutoscalerOf({ observed, eventType, workload }: EventTypeContext): string | undefined {
  if (isScaledExternally(eventType)) return undefined;
  if (eventType.scaleTargetRef) return observed.autoscalers.get(targetId(eventType.scaleTargetRef));
  // An HPA may take over a Deployment, but never a Global StatefulSet.
  if (workload?.kind !== 'Deployment') return undefined;
  return observed.autoscalers.get(targetId({ ...workload, name: workload.metadata.name }));
}

export function autoscalerConflict(context: EventTypeContext): Finding | undefined {
  const name = otherAutoscalerOf(context);
  if (name === undefined) return undefined;
  const message = `HorizontalPodAutoscaler ${name} scales its workload too: delete that, or its ScaledObject, or set scaling.mode to External`;
  return stalled('OtherAutoscaler', message);
}
