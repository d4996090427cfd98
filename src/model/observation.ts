import type { DriverPolicy } from './driver-policy.ts';
import type { ObservedState } from './observed-state.ts';

/** All that a plan depends on. */
export interface Observation extends ObservedState {
  driver: DriverPolicy;
}
