/** The complete input of the planner: the state in `observed-state.ts`, and the policy of the resource's driver. */
import type { DriverPolicy } from './driver-policy.ts';
import type { ObservedState } from './observed-state.ts';

/** A plan depends on nothing else. */
export interface Observation extends ObservedState {
  driver: DriverPolicy;
}
