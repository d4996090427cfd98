/**
 * Keeps a scale-up for a burst in force until the workload has been resized. A burst can be recognised for only a few
 * seconds, and a busy operator or API server may take longer than that to act on it.
 */
import type { SizeDecision } from './decide.ts';
import type { ScalingInputs } from './inputs.ts';
import { isKnownToFail } from './pods.ts';

/** The scale-up is dropped once the backlog has fallen below this fraction, because the existing pods are coping. */
const REMAINING_FRACTION = 1 / 2;

export class UnansweredBurst {
  #burst: { decision: SizeDecision; from: number; lag: number } | undefined;

  apply(decision: SizeDecision, inputs: ScalingInputs): SizeDecision {
    const { sample, lag, measured } = inputs;
    const burst = this.#burst;
    // With a measured capacity, each sample finds the need for more pods afresh.
    if (measured || isKnownToFail(inputs)) {
      this.#burst = undefined;
      return decision;
    }
    const isUnanswered = burst?.from === sample.replicas && lag >= REMAINING_FRACTION * burst.lag;
    if (isUnanswered && burst.decision.replicas > decision.replicas) return burst.decision;
    const isForBacklog = decision.replicas > sample.replicas && lag > 0;
    this.#burst = isForBacklog ? { decision, from: sample.replicas, lag } : undefined;
    return decision;
  }
}
