import type { Decision } from './decide.ts';
import type { ScalingInputs } from './inputs.ts';

/** The partitions may have stalled for another reason, so a smaller size is tried again, and each time after twice as long. */
const FIRST_HOLD_SECONDS = 900;

/**
 * Many consumers stop altogether at a poison record. A step down then stops the healthy partitions that it puts beside the
 * stuck one. If that happens, the size goes back.
 */
export class Isolation {
  #before: { replicas: number; stuck: ReadonlySet<number>; until: number; holdSeconds: number } | undefined;

  over(decision: Decision, { sample, stuck, goal }: ScalingInputs): Decision {
    if (this.#before?.stuck.isDisjointFrom(stuck)) this.#before = undefined;
    if (stuck.size > 0 && decision.replicas < sample.replicas)
      this.#before ??= { replicas: sample.replicas, stuck: new Set(stuck), until: 0, holdSeconds: FIRST_HOLD_SECONDS };
    const before = this.#before;
    if (!before) return decision;
    if (sample.at >= before.until && sample.replicas < before.replicas && !stuck.isSubsetOf(before.stuck)) {
      before.until = sample.at + before.holdSeconds;
      before.holdSeconds *= 2;
    }
    const replicas = Math.min(before.replicas, goal.max);
    return sample.at < before.until && decision.replicas < replicas
      ? { replicas, why: 'with fewer pods, more partitions have stopped beside the one that is stuck' }
      : decision;
  }
}
