/**
 * A fallback rule that overrides the forecast. It relies only on offsets and the clock, so that a wrong estimate cannot
 * keep the size wrong for ever.
 *
 * The size doubles if records stay late, more pods could take partitions, and no diagnosed cause explains the lag. The
 * size falls by a quarter if no record has waited for a long time.
 */
import type { SizeDecision } from './decide.ts';
import { hotPartition } from './diagnose.ts';
import type { ScalingInputs } from './inputs.ts';
import { arePodsFailing, isOutage } from './pods.ts';
import { sizeForRate } from './reserve.ts';
import { startsTooSlowly } from './timing.ts';
import { at, byOwner, type Vector } from './vectors.ts';

/** This is longer than any usual commit interval, and longer than it takes to diagnose a stuck partition. */
export const RISE_AFTER_SECONDS = 120;
/** The forecast itself tries a smaller size after ten minutes. This is longer, so that the forecast acts first. */
export const FALL_AFTER_SECONDS = 900;
/** Each scale-down that has to be undone doubles the wait, up to this limit. */
const MAX_FALL_AFTER_SECONDS = 6 * 3600;
/**
 * The minimum wait if a scale-down looks wrong, or if pods start too slowly to undo it in time. If both are true, the
 * wait is `MAX_FALL_AFTER_SECONDS`.
 */
export const RISKY_FALL_AFTER_SECONDS = 3600;
/** A scale-down that was undone is forgotten once the load has fallen below this fraction of what it was then. */
const LOWER_LOAD_FRACTION = 0.75;
/** The load is averaged over this long, which smooths out batches. */
const LOAD_SECONDS = 120;
/** Late records call for a large step, since the estimates cannot say how many pods are missing. */
const RISE_FACTOR = 2;
/** A scale-down removes only this fraction of the pods, since no estimate supports it. */
const FALL_FRACTION = 1 / 4;
/** A partition counts as behind, though not yet late, once a record has waited this fraction of the target. */
const BEHIND_FRACTION = 1 / 2;
/** After a scale-down, the forecast must watch the smaller size for this long before it may reverse the step. */
const PROBATION_SECONDS = 60;

/** Tracks, for each partition, since when it has continuously had a record that has waited at least a given time. */
class WaitTracker {
  #since: Vector = [];

  /** Returns the partitions that have had a record older than `wait` seconds for at least `lasting` seconds. */
  update({ sample, arrivals, ignored, lagSeconds = Infinity }: ScalingInputs, wait: number, lasting: number): number[] {
    const due = lagSeconds >= wait ? arrivals.endsAt(sample.at - wait) : undefined;
    this.#since = (due ?? []).map((end, partition) => {
      const waits = end - (sample.positions[partition]?.read ?? end) >= 1 && !ignored.has(partition);
      return waits ? Math.min(this.#since[partition] ?? Infinity, sample.at) : Infinity;
    });
    return this.#since.flatMap((since, partition) => (sample.at - since >= lasting ? partition : []));
  }
}

/** Whether a pod that is added could take work from the consumer of one of these partitions. */
function couldBeRelieved(inputs: ScalingInputs, late: number[]): boolean {
  const { assignment, policy, sample, saturationLimit } = inputs;
  if (late.length === 0 || sample.replicas >= policy.max || saturationLimit !== undefined || arePodsFailing(inputs))
    return false;
  // During a rebalance, it is not known which member will get the late partitions.
  if (policy.pooled || inputs.rebalancing) return true;
  const partitionCounts = byOwner(
    assignment.owners.map(() => 1),
    assignment.owners,
    assignment.members,
  );
  const hot = hotPartition(inputs);
  return late.some((partition) => partition !== hot && at(partitionCounts, at(assignment.owners, partition)) > 1);
}

export class Backstop {
  readonly #late = new WaitTracker();
  readonly #behind = new WaitTracker();
  #size: { replicas: number; since: number } | undefined;
  #behindAt = -Infinity;
  #fallAfter = FALL_AFTER_SECONDS;
  /** The arrival rate when a fall was last undone. */
  #rateWhenUndone = 0;
  #last: { step: 'rise' | 'fall'; at: number } | undefined;

  /** Returns the decision, or overrides it. A scale-down never goes below `floor`. */
  apply(decision: SizeDecision, inputs: ScalingInputs, floor: number): SizeDecision {
    const { sample, policy, lagSeconds = 0 } = inputs;
    const { at: now, replicas } = sample;
    const late = this.#late.update(inputs, policy.targetSeconds, RISE_AFTER_SECONDS);
    const behind = this.#behind.update(inputs, policy.targetSeconds * BEHIND_FRACTION, RISE_AFTER_SECONDS);
    if (behind.length > 0 || isOutage(inputs)) this.#behindAt = now;
    const sizeSince = this.#recordSize(inputs);
    const last = this.#last;

    const isOnProbation = last?.step === 'fall' && now - last.at < PROBATION_SECONDS && !startsTooSlowly(inputs);
    if (isOnProbation && lagSeconds < policy.targetSeconds * BEHIND_FRACTION) {
      if (decision.replicas > Math.max(replicas, floor)) return { replicas, why: 'it is trying a smaller size' };
    }
    if (decision.replicas > replicas || replicas === 0) return decision;
    if (now - sizeSince >= RISE_AFTER_SECONDS && couldBeRelieved(inputs, late)) {
      this.#last = { step: 'rise', at: now };
      return { replicas: Math.min(policy.max, RISE_FACTOR * replicas), why: 'records have stayed late' };
    }
    // The forecast failed to see that these pods were needed, so it may not remove them while records are late.
    if (last?.step === 'rise' && inputs.saturationLimit === undefined && late.length > 0)
      return { replicas, why: 'records are still late' };

    const smaller = Math.max(floor, replicas - Math.ceil(replicas * FALL_FRACTION));
    const calmFor = now - Math.max(sizeSince, this.#behindAt);
    if (decision.replicas < replicas || smaller >= replicas || calmFor < FALL_AFTER_SECONDS) return decision;
    if (calmFor < this.#waitBeforeFall(inputs, smaller)) return decision;
    this.#last = { step: 'fall', at: now };
    return { replicas: smaller, why: 'there has been no lasting backlog for a long time' };
  }

  /** The capacity estimate can postpone a scale-down that would make records late, but it cannot prevent one. */
  #waitBeforeFall(inputs: ScalingInputs, smaller: number): number {
    const { arrivals, measured } = inputs;
    const rate = arrivals.rate(LOAD_SECONDS);
    if (rate < LOWER_LOAD_FRACTION * this.#rateWhenUndone) this.#fallAfter = FALL_AFTER_SECONDS;
    const looksTooSmall = measured && sizeForRate(inputs, rate) > smaller;
    if (looksTooSmall && startsTooSlowly(inputs)) return MAX_FALL_AFTER_SECONDS;
    return Math.max(looksTooSmall || startsTooSlowly(inputs) ? RISKY_FALL_AFTER_SECONDS : 0, this.#fallAfter);
  }

  /** Records the current size, and returns the time since which it has been unchanged. */
  #recordSize({ sample: { at: now, replicas }, arrivals }: ScalingInputs): number {
    if (this.#size?.replicas === replicas) return this.#size.since;
    const last = this.#last;
    if (last?.step === 'fall' && replicas > (this.#size?.replicas ?? Infinity)) {
      const wasWrong = now - last.at < FALL_AFTER_SECONDS;
      this.#fallAfter = wasWrong ? Math.min(2 * this.#fallAfter, MAX_FALL_AFTER_SECONDS) : FALL_AFTER_SECONDS;
      this.#rateWhenUndone = arrivals.rate(LOAD_SECONDS);
      this.#last = undefined;
    }
    this.#size = { replicas, since: now };
    return now;
  }
}
