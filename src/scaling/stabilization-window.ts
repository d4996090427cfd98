import type { Decision } from './decide.ts';
import type { Sample } from './sample.ts';

/** The least spans the noise of a few samples. The most is the default window of an HPA. */
const SECONDS = { least: 4, most: 300 };
/** A step down that is undone sooner than this was a mistake. */
const REGRET_SECONDS = 50;
/** The next gap in the load may be this much longer than the last. */
const GAP_MARGIN = 1.5;

/**
 * Holds back a step down until it has been wished for a while, so that a falling load is followed in one step. After a step
 * that had to be undone, as between the batches of a periodic producer, it waits out such a gap.
 */
export class StabilizationWindow {
  #seconds = SECONDS.least;
  #wish = { replicas: Infinity, since: 0 };
  #shrunkAt: number | undefined;
  /** A wish that keeps changing, but always to fewer pods, is granted in the end too. */
  readonly #unsteady = new Patience();

  over(decision: Decision, sample: Sample): Decision {
    const { at: now, replicas } = sample;
    const lasting = this.#unsteady.over(decision, sample, Math.max(REGRET_SECONDS, this.#seconds));
    if (decision.replicas !== this.#wish.replicas) this.#wish = { replicas: decision.replicas, since: now };
    const stayed = now - (this.#shrunkAt ?? NaN);
    if (stayed > REGRET_SECONDS) [this.#seconds, this.#shrunkAt] = [SECONDS.least, undefined];
    else if (stayed >= 0 && decision.replicas > replicas) {
      [this.#seconds, this.#shrunkAt] = [Math.min(SECONDS.most, GAP_MARGIN * (this.#seconds + stayed)), undefined];
    }
    if (decision.replicas >= replicas) return decision;
    const granted = now - this.#wish.since >= this.#seconds ? decision : lasting;
    if (granted.replicas >= replicas) return { replicas, why: 'its load may not stay this low' };
    this.#shrunkAt = now;
    return granted;
  }
}

/** Holds back a step down for as long as the user asks, and then takes only what all of that time would have allowed. */
export class Patience {
  #lower: { since: number; from: number; most: Decision } | undefined;

  over(decision: Decision, { at: now, replicas }: Sample, seconds = 0): Decision {
    if (decision.replicas >= replicas || this.#lower?.from !== replicas) this.#lower = undefined;
    if (decision.replicas >= replicas || seconds === 0) return decision;
    const lower = (this.#lower ??= { since: now, from: replicas, most: decision });
    if (decision.replicas >= lower.most.replicas) lower.most = decision;
    return now - lower.since >= seconds ? lower.most : { replicas, why: 'scaleDownAfter has not passed' };
  }
}
