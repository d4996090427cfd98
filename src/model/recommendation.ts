/** What the scaler hands to the planner for one event type: a number of pods, and a diagnosis for status. */
import type { LearnedValues } from '../api/learned-values.ts';
import type { EventTypeReason } from '../api/reasons/index.ts';

/** The state of an event type. It is written to status, so it must contain no figure that changes by itself. */
export interface ConsumerState {
  reason: EventTypeReason;
  message: string;
}

/** The scaler's conclusion from an event type's samples. */
export interface Recommendation {
  /** The recommended number of pods. */
  replicas: number;
  /** The number of pods when the sample was taken. */
  from: number;
  /** The reason for the recommended number, which appears in the event that reports a change. */
  why: string;
  state: ConsumerState;
  lag: number;
  lagSeconds: number | undefined;
  /**
   * The records per second that one pod can process. Until that is measured, it is the highest rate seen from one pod.
   */
  capacity?: number | undefined;
  learned?: LearnedValues | undefined;
}
