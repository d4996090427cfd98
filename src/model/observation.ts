/** The complete input of the planner. */
import type { DriverPolicy } from './driver-policy.ts';
import type { ObservedState } from './observed-state.ts';

/** The observed state together with the driver's policy. A plan depends on nothing else. */
export interface Observation extends ObservedState {
  driver: DriverPolicy;
}
