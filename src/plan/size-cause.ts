/**
 * Why a workload has its number of replicas. Code decides by the cause's `kind`. The sentence for people is derived
 * from the cause, and is what the workload's size-reason annotation stores.
 */
import type { Workload } from '../api/kubernetes.ts';
import { SIZE_REASON_ANNOTATION } from '../api/names.ts';
import type { Finding } from '../model/finding.ts';
import type { Recommendation } from '../model/recommendation.ts';
import { counted } from '../model/wording.ts';

export type SizeCause =
  | { kind: 'Paused' }
  | { kind: 'Global' }
  | { kind: 'Schedule' }
  | { kind: 'Range'; min: number; max: number }
  | { kind: 'Recommended'; recommendation: Recommendation }
  | { kind: 'Draining' }
  | { kind: 'SelfAssigned' }
  | { kind: 'External' }
  | { kind: 'SpecBlocked' }
  | { kind: 'StartBlocked' }
  | { kind: 'Finding'; finding: Finding }
  | { kind: 'Unchanged' }
  | { kind: 'Resumed' }
  /**
   * A cause that was read back from the annotation, and on which no decision depends. Its text is passed on as it is.
   */
  | { kind: 'Stored'; text: string };

/** Workloads store this text, those of release 0.1.0 included, and it is decoded again. It must never be reworded. */
const STORED_EXTERNAL = 'an autoscaler of yours decides';

/** The clause that follows "because" in the output of `kubectl ocg status`. */
export function describeSizeCause(cause: SizeCause): string {
  switch (cause.kind) {
    case 'Paused':
      return 'it is paused';
    case 'Global':
      return 'a Global event type has one pod';
    case 'Schedule':
      return 'a window of scaling.schedules is open';
    case 'Range':
      return `its range is ${cause.min} to ${counted(cause.max, 'pod')}`;
    case 'Recommended':
      return cause.recommendation.why;
    case 'Draining':
      return 'it must finish what it used to read';
    case 'SelfAssigned':
      return 'its consumer does not join the group, so more pods would read the same records';
    case 'External':
      return STORED_EXTERNAL;
    case 'SpecBlocked':
      return 'its size stays until the rest of its spec can be carried out';
    case 'StartBlocked':
      return 'its start is blocked';
    case 'Finding':
      return cause.finding.message;
    case 'Unchanged':
      return 'it is left as it is';
    case 'Resumed':
      return 'its pause has ended';
    case 'Stored':
      return cause.text;
  }
}

/**
 * The only place that reads the annotation. Describing the result gives the stored text again, so it causes no write.
 */
export function storedSizeCause(workload: Workload | undefined): SizeCause | undefined {
  const text = workload?.metadata.annotations?.[SIZE_REASON_ANNOTATION];
  if (text === undefined) return undefined;
  return text === STORED_EXTERNAL ? { kind: 'External' } : { kind: 'Stored', text };
}
