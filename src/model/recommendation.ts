import type { Learned } from '../api/learned.ts';
import type { EventTypeReason } from '../api/reasons/index.ts';

/** For status, so it holds no figure that changes by itself. */
export interface ConsumerState {
  reason: EventTypeReason;
  message: string;
}

/** What the scaler makes of an event type's samples. */
export interface Recommendation {
  /** The size to go to, and the one that it had when it was sampled. */
  replicas: number;
  from: number;
  /** Why that size, for the event that tells of a change. */
  why: string;
  state: ConsumerState;
  lag: number;
  lagSeconds: number | undefined;
  /** Records a second for one pod: as measured, or else the most that one has been seen to do. */
  capacity?: number | undefined;
  learned?: Learned | undefined;
}
