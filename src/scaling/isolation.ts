import type { Decision } from './decide.ts';
import type { Picture } from './picture.ts';

/**
 * Many consumers stop altogether at a poison record. A step down then stops the healthy partitions that it puts beside the
 * stuck one. If that happens, the size goes back, and stays until the record has been dealt with.
 */
export class Isolation {
  #before: { replicas: number; stuck: ReadonlySet<number>; hasSpread: boolean } | undefined;

  over(decision: Decision, { sample, stuck, goal }: Picture): Decision {
    if (this.#before && this.#before.stuck.isDisjointFrom(stuck)) this.#before = undefined;
    if (stuck.size > 0 && decision.replicas < sample.replicas)
      this.#before ??= { replicas: sample.replicas, stuck: new Set(stuck), hasSpread: false };
    const before = this.#before;
    if (!before) return decision;
    before.hasSpread ||= sample.replicas < before.replicas && !stuck.isSubsetOf(before.stuck);
    const replicas = Math.min(before.replicas, goal.max);
    return before.hasSpread && decision.replicas < replicas
      ? { replicas, why: 'with fewer pods, a stuck partition stops the others of its consumer' }
      : decision;
  }
}
