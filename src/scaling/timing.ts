/**
 * Works out how long records may wait before a scale-up must begin, and whether new pods start quickly enough for that.
 */
import type { ScalingInputs } from './inputs.ts';

type TimingInputs = Pick<ScalingInputs, 'policy' | 'startSeconds' | 'pauseSeconds'>;

/** The fraction of `targetLag` that a new size must keep to. The rest is for errors in the forecast. */
export const SAFE_TARGET_FRACTION = 0.95;
/** Records may always wait for this fraction of `targetLag`. With less, every rebalance would call for the next. */
export const MIN_BUDGET_FRACTION = 0.25;
/** It takes two samples to tell a rate from a batch. */
export const NOTICE_SECONDS = 2;

/** The time from a rise in the load until the pods that it calls for join the group. */
export const secondsUntilHelp = ({ startSeconds }: TimingInputs) => startSeconds + NOTICE_SECONDS;

/** How long a record may have waited when a rebalance begins. */
export const allowedWait = ({ policy, pauseSeconds }: TimingInputs) =>
  Math.max(MIN_BUDGET_FRACTION * policy.targetSeconds, SAFE_TARGET_FRACTION * policy.targetSeconds - pauseSeconds);

/** Whether records would be late before new pods could join. */
export const startsTooSlowly = (timing: TimingInputs) => secondsUntilHelp(timing) > allowedWait(timing);
