/**
 * Undoes a scale-down that made healthy partitions stop. Many consumers stop altogether at a poison record, so a
 * scale-down can stop the healthy partitions that it assigns to the same member as a stuck one.
 */
import type { SizeDecision } from './decide.ts';
import type { ScalingInputs } from './inputs.ts';

/**
 * How long the earlier size is kept. The partitions may have stopped for another reason, so a smaller size is then
 * tried again. Each failed try doubles the wait.
 */
const INITIAL_BACKOFF_SECONDS = 900;

/** Remembers the size and the stuck partitions before a scale-down, and returns to that size if more get stuck. */
export class StuckPartitionGuard {
  #before: { replicas: number; stuck: ReadonlySet<number>; until: number; backoffSeconds: number } | undefined;

  apply(decision: SizeDecision, { sample, stuck, policy }: ScalingInputs): SizeDecision {
    if (this.#before?.stuck.isDisjointFrom(stuck)) this.#before = undefined;
    if (stuck.size > 0 && decision.replicas < sample.replicas)
      this.#before ??= {
        replicas: sample.replicas,
        stuck: new Set(stuck),
        until: 0,
        backoffSeconds: INITIAL_BACKOFF_SECONDS,
      };
    const before = this.#before;
    if (!before) return decision;
    if (sample.at >= before.until && sample.replicas < before.replicas && !stuck.isSubsetOf(before.stuck)) {
      before.until = sample.at + before.backoffSeconds;
      before.backoffSeconds *= 2;
    }
    const replicas = Math.min(before.replicas, policy.max);
    return sample.at < before.until && decision.replicas < replicas
      ? { replicas, why: 'with fewer pods, more partitions have stopped beside the one that is stuck' }
      : decision;
  }
}
