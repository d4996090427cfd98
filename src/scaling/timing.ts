/** How the time that a change of size takes compares with the target. */
import type { ScalingInputs } from './inputs.ts';

type Timing = Pick<ScalingInputs, 'goal' | 'startSeconds' | 'pauseSeconds'>;

/** The part of `targetLag` that a new size must keep to. The rest is for errors in the forecast. */
export const SAFE = 0.95;
/** Records may always wait for this part of it. With less, every rebalance would call for the next. */
export const LEAST_BUDGET = 0.25;
/** It takes two samples to tell a rate from a batch. */
export const NOTICE_SECONDS = 2;

/** From a rise in the load until the pods that it calls for join the group. */
export const secondsUntilHelp = ({ startSeconds }: Timing) => startSeconds + NOTICE_SECONDS;

/** How long a record may have waited when a rebalance begins. */
export const allowedWait = ({ goal, pauseSeconds }: Timing) =>
  Math.max(LEAST_BUDGET * goal.targetSeconds, SAFE * goal.targetSeconds - pauseSeconds);

/** Whether records would be late before pods could come for them. */
export const isTight = (timing: Timing) => secondsUntilHelp(timing) > allowedWait(timing);
