/** Delays scale-downs, both to avoid flapping and for as long as `scaling.scaleDownAfter` asks. */
import type { SizeDecision } from './decide.ts';
import type { Sample } from './sample.ts';

/** The shortest window covers the noise of a few samples. The longest is the default window of an HPA. */
const WINDOW_SECONDS = { min: 4, max: 300 };
/** A step down that is undone sooner than this was a mistake. */
const FLAPPING_SECONDS = 50;
/** The next gap in the load may be this much longer than the last. */
const GAP_MARGIN = 1.5;

/**
 * Postpones a scale-down until it has been recommended for a while, so that a falling load is followed in one step. If
 * a step had to be undone, as between the batches of a periodic producer, the window grows to outlast such a gap.
 */
export class StabilizationWindow {
  #seconds = WINDOW_SECONDS.min;
  #recommended = { replicas: Infinity, since: 0 };
  #scaledDownAt: number | undefined;
  /** A recommendation that keeps changing, but is always for fewer pods, is followed in the end too. */
  readonly #fallbackDelay = new ScaleDownDelay();

  apply(decision: SizeDecision, sample: Sample): SizeDecision {
    const { at: now, replicas } = sample;
    const lasting = this.#fallbackDelay.apply(decision, sample, Math.max(FLAPPING_SECONDS, this.#seconds));
    if (decision.replicas !== this.#recommended.replicas)
      this.#recommended = { replicas: decision.replicas, since: now };
    if (this.#scaledDownAt !== undefined) {
      const stayed = now - this.#scaledDownAt;
      if (stayed > FLAPPING_SECONDS) {
        this.#seconds = WINDOW_SECONDS.min;
        this.#scaledDownAt = undefined;
      } else if (stayed >= 0 && decision.replicas > replicas) {
        this.#seconds = Math.min(WINDOW_SECONDS.max, GAP_MARGIN * (this.#seconds + stayed));
        this.#scaledDownAt = undefined;
      }
    }
    if (decision.replicas >= replicas) return decision;
    const granted = now - this.#recommended.since >= this.#seconds ? decision : lasting;
    if (granted.replicas >= replicas) return { replicas, why: 'its load may not stay this low' };
    this.#scaledDownAt = now;
    return granted;
  }
}

/** Postpones a scale-down for a given time, and then takes the largest size that was recommended during that time. */
export class ScaleDownDelay {
  #postponed: { since: number; from: number; largest: SizeDecision } | undefined;

  apply(decision: SizeDecision, { at: now, replicas }: Sample, seconds = 0): SizeDecision {
    if (decision.replicas >= replicas || this.#postponed?.from !== replicas) this.#postponed = undefined;
    if (decision.replicas >= replicas || seconds === 0) return decision;
    this.#postponed ??= { since: now, from: replicas, largest: decision };
    const postponed = this.#postponed;
    if (decision.replicas >= postponed.largest.replicas) postponed.largest = decision;
    return now - postponed.since >= seconds ? postponed.largest : { replicas, why: 'scaleDownAfter has not passed' };
  }
}
