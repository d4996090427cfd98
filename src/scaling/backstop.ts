/**
 * The rule beneath the forecast. It goes by offsets and the clock alone, so no wrong estimate can hold the size for good.
 * If records stay late, more pods could take partitions, and no named cause explains it, the size doubles.
 * If nothing has waited for long, the size falls by a quarter.
 */
import type { Decision } from './decide.ts';
import { hotPartition } from './diagnose.ts';
import type { ScalingInputs } from './inputs.ts';
import { arePodsFailing, isOutage } from './pods.ts';
import { sizeForRate } from './reserve.ts';
import { isTight } from './timing.ts';
import { at, byOwner, type Vector } from './vectors.ts';

/** Longer than any usual commit interval, and than it takes to name a stuck partition. */
export const RISE_AFTER_SECONDS = 120;
/** The forecast tries a smaller size after ten minutes, and gets the first turn. */
export const FALL_AFTER_SECONDS = 900;
/** Each fall that has to be undone doubles the wait, up to this. */
export const LONGEST_FALL_AFTER_SECONDS = 6 * 3600;
/** The least wait where a fall looks wrong, or where pods start too slowly to undo it in time. With both, it is the longest. */
export const RISKY_FALL_AFTER_SECONDS = 3600;
/** Under this part of the load at which a fall was undone, that says nothing any more. */
const LOWER_LOAD = 0.75;
const LOAD_SECONDS = 120;
/** After a fall, the forecast must see the smaller size at work for this long before it may object. */
const PROBATION_SECONDS = 60;

/** For each partition, since when it has always had a record that has waited for a given time. */
class Waits {
  #since: Vector = [];

  /** Gives the partitions of which that has been true for `lasting` seconds. */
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
function couldBeRelieved(picture: ScalingInputs, late: number[]): boolean {
  const { split, goal, sample, ceiling } = picture;
  if (late.length === 0 || sample.replicas >= goal.max || ceiling !== undefined || arePodsFailing(picture))
    return false;
  // In a rebalance, it is not known who will have them.
  if (goal.pooled || picture.rebalancing) return true;
  const counts = byOwner(
    split.owners.map(() => 1),
    split.owners,
    split.members,
  );
  const hot = hotPartition(picture);
  return late.some((partition) => partition !== hot && at(counts, at(split.owners, partition)) > 1);
}

export class Backstop {
  readonly #late = new Waits();
  readonly #behind = new Waits();
  #size: { replicas: number; since: number } | undefined;
  #behindAt = -Infinity;
  #fallAfter = FALL_AFTER_SECONDS;
  /** The arrival rate when a fall was last undone. */
  #undoneAt = 0;
  #last: { step: 'rise' | 'fall'; at: number } | undefined;

  /** `floor` is the size that a fall must leave. */
  over(decision: Decision, picture: ScalingInputs, floor: number): Decision {
    const { sample, goal, lagSeconds = 0 } = picture;
    const { at: now, replicas } = sample;
    const late = this.#late.update(picture, goal.targetSeconds, RISE_AFTER_SECONDS);
    const behind = this.#behind.update(picture, goal.targetSeconds / 2, RISE_AFTER_SECONDS);
    if (behind.length > 0 || isOutage(picture)) this.#behindAt = now;
    const sizeSince = this.#noteSize(picture);
    const last = this.#last;

    const isOnTrial = last?.step === 'fall' && now - last.at < PROBATION_SECONDS && !isTight(picture);
    if (isOnTrial && lagSeconds < goal.targetSeconds / 2) {
      if (decision.replicas > Math.max(replicas, floor)) return { replicas, why: 'it is trying a smaller size' };
    }
    if (decision.replicas > replicas || replicas === 0) return decision;
    if (now - sizeSince >= RISE_AFTER_SECONDS && couldBeRelieved(picture, late)) {
      this.#last = { step: 'rise', at: now };
      return { replicas: Math.min(goal.max, 2 * replicas), why: 'records have stayed late' };
    }
    // The forecast was wrong about the need for these pods, so it may not take them away while the need lasts.
    if (last?.step === 'rise' && picture.ceiling === undefined && late.length > 0)
      return { replicas, why: 'records are still late' };

    const smaller = Math.max(floor, replicas - Math.ceil(replicas / 4));
    const calmFor = now - Math.max(sizeSince, this.#behindAt);
    if (decision.replicas < replicas || smaller >= replicas || calmFor < FALL_AFTER_SECONDS) return decision;
    if (calmFor < this.#waitBeforeFall(picture, smaller)) return decision;
    this.#last = { step: 'fall', at: now };
    return { replicas: smaller, why: 'nothing has waited for a long time' };
  }

  /** An estimate can put a fall off, where a wrong one would make records late, but it cannot prevent it. */
  #waitBeforeFall(picture: ScalingInputs, smaller: number): number {
    const { arrivals, measured } = picture;
    const rate = arrivals.rate(LOAD_SECONDS);
    if (rate < LOWER_LOAD * this.#undoneAt) this.#fallAfter = FALL_AFTER_SECONDS;
    const looksTooSmall = measured && sizeForRate(picture, rate) > smaller;
    if (looksTooSmall && isTight(picture)) return LONGEST_FALL_AFTER_SECONDS;
    return Math.max(looksTooSmall || isTight(picture) ? RISKY_FALL_AFTER_SECONDS : 0, this.#fallAfter);
  }

  /** Gives the time since which the size has stood. */
  #noteSize({ sample: { at: now, replicas }, arrivals }: ScalingInputs): number {
    if (this.#size?.replicas === replicas) return this.#size.since;
    const last = this.#last;
    if (last?.step === 'fall' && replicas > (this.#size?.replicas ?? Infinity)) {
      const wasWrong = now - last.at < FALL_AFTER_SECONDS;
      this.#fallAfter = wasWrong ? Math.min(2 * this.#fallAfter, LONGEST_FALL_AFTER_SECONDS) : FALL_AFTER_SECONDS;
      this.#undoneAt = arrivals.rate(LOAD_SECONDS);
      this.#last = undefined;
    }
    this.#size = { replicas, since: now };
    return now;
  }
}
