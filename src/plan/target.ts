/**
 * Scales a workload that the user owns. While that is at zero, a ConfigMap without an owner says so. It outlives the event type
 * and the resource, so the operator can wake the workload once those have gone, with no finalizer.
 */
import type { ConfigMap, Files } from '../api/kubernetes.ts';
import { ASLEEP_ANNOTATION, GROUP_LABEL } from '../api/names.ts';
import { scaleTargetRef, targetId, type TargetRef } from '../api/own-workload.ts';
import type { Resource } from '../api/resource.ts';
import { normal, type Action, type Step } from './action.ts';
import { digest } from './children/naming.ts';
import type { Size } from './children/workload.ts';
import { targetConflict } from './conflicts.ts';
import { stalled, waiting, type Finding } from './finding.ts';
import { startOffsets } from './group/start-offsets.ts';
import type { Situation, Source } from './situation.ts';
import { isExternal, scalingOf, sizeOf } from './size.ts';
import { counted } from './wording.ts';

export interface Target {
  replicas: number;
  ready: number;
  /** Why one of its pods does not run. */
  trouble?: Finding | undefined;
}

export const nameOfTarget = ({ kind, name }: TargetRef) => `${kind} ${name}`;

export const missingTarget = (ref: TargetRef) => ({
  finding: waiting('TargetMissing', `${nameOfTarget(ref)} does not exist: create it, or correct scaleTargetRef`),
});

/** Anyone can write an annotation, so one that is not ours counts as none. */
export function sleeperIn({ metadata }: ConfigMap): TargetRef | undefined {
  try {
    return scaleTargetRef.parse(JSON.parse(metadata.annotations?.[ASLEEP_ANNOTATION] ?? ''));
  } catch {
    return undefined;
  }
}

function sleepNote({ metadata: { namespace, name } }: Resource, ref: TargetRef): Files {
  const metadata = {
    namespace,
    name: `ocg-asleep-${digest(`${name} ${targetId(ref)}`, 16)}`,
    labels: { [GROUP_LABEL]: name },
    annotations: { [ASLEEP_ANNOTATION]: JSON.stringify(ref) },
  };
  return { apiVersion: 'v1', kind: 'ConfigMap', metadata };
}

const isFor = (note: Files, ref: TargetRef | undefined) => {
  const sleeper = sleeperIn(note);
  return ref && sleeper && targetId(sleeper) === targetId(ref);
};

/** For the workloads that were left at zero, and that none of `kept` is. */
export function wakings(notes: Files[], kept: (TargetRef | undefined)[]): Action[][] {
  return notes.flatMap((note) => {
    const ref = sleeperIn(note);
    if (!ref || kept.some((it) => isFor(note, it))) return [];
    return [
      [
        { do: 'Wake', namespace: note.metadata.namespace ?? '', ref },
        { do: 'Delete', observed: note },
      ],
    ];
  });
}

export function autoscalerOf({ observed, eventType }: Situation, id: string): Finding | undefined {
  const hpa = isExternal(eventType) ? undefined : observed.autoscalers.get(id);
  const message = `HorizontalPodAutoscaler ${hpa ?? ''} scales its workload too: delete that, or its ScaledObject, or set scaling.mode to External`;
  return hpa === undefined ? undefined : stalled('OtherAutoscaler', message);
}

function sizeFor({ eventType, advice, source }: Situation, { replicas }: Target, wasPutToSleep: boolean): Size {
  const unchanged = { replicas, why: 'it is left as it is' };
  if (eventType.paused) return { replicas: 0, why: 'it is paused' };
  if (!isExternal(eventType)) return source.value ? sizeOf(eventType, source.value.room, replicas, advice) : unchanged;
  return replicas === 0 && wasPutToSleep
    ? { replicas: Math.max(1, scalingOf(eventType).minReplicas), why: 'its pause has ended' }
    : unchanged;
}

/** Only while nothing runs, since an application that does has chosen its positions. */
function firstOffsets({ eventType }: Situation, { claim, topics, group }: Source): Action[] {
  const offsets =
    group.members.length === 0 ? startOffsets(eventType.startFrom, topics, group, false).value : undefined;
  return offsets?.size ? [{ do: 'Commit', groupId: claim.group, offsets }] : [];
}

export function planTarget(situation: Situation, ref: TargetRef): Step[] {
  const { observed, eventType, source, target } = situation;
  const obstacle =
    targetConflict(observed, eventType, ref) ?? autoscalerOf(situation, targetId(ref)) ?? target?.finding;
  if (obstacle || !target?.value) return [{ finding: obstacle }];
  if (source.finding?.reason === 'GroupConflict') return [{ finding: source.finding }];

  const { namespace } = observed.resource.metadata;
  const [present, note] = [target.value.replicas, observed.sleepNotes.find((it) => isFor(it, ref))];
  const { replicas, why } = sizeFor(situation, target.value, note !== undefined);
  const answerable = replicas === 0 && (eventType.paused || !isExternal(eventType));
  const message = `Scaled ${nameOfTarget(ref)} of "${eventType.name}" from ${present} to ${counted(replicas, 'pod')}: ${why}`;
  const actions: Action[] = [
    ...(answerable && !note ? [{ do: 'NoteSleep', child: sleepNote(observed.resource, ref) } as const] : []),
    ...(present === 0 && source.value ? firstOffsets(situation, source.value) : []),
    ...(replicas === present
      ? []
      : [
          {
            do: 'ScaleTarget',
            namespace,
            ref,
            replicas,
            note: normal(replicas > present ? 'ScaledUp' : 'ScaledDown', message),
          } as const,
        ]),
    ...(note && replicas > 0 ? [{ do: 'Delete', observed: note } as const] : []),
  ];
  return [{ actions, finding: source.finding ?? (target.value.ready === 0 ? target.value.trouble : undefined) }];
}
