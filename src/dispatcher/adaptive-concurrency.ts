/**
 * Chooses how many requests may be open at once. Like TCP's congestion control, it raises the limit while the
 * application copes, and halves it when the application refuses work or begins to queue it.
 *
 * The limit changes only between rounds, and a request counts only in the round in which it began. So each decision
 * rests on what the previous one has led to.
 */

/** A backlog meets an application that has just started with this many requests. */
const INITIAL_LIMIT = 8;
/** A round lasts for at least as many answers as the limit. These minimums make its mean latency steady. */
const ROUND = { minAnswers: 16, minMs: 100 };
/** Latency shows queueing once it exceeds the baseline by this factor, plus a margin for the noise of scheduling. */
const QUEUEING = { factor: 2, marginMs: 5 };
/** If requests queue, half as many wait half as long. If latency stays above this share, the load was not its cause. */
const UNRELIEVED_SHARE = 0.8;
/** Near a limit that has overloaded the application, each round adds only this share. */
const CAUTIOUS_STEP = 0.1;
/**
 * A baseline that was measured under load hides queueing. So this often, the limit is halved for as many rounds as that
 * lowers the latency.
 */
const PROBE_EVERY_MS = 60_000;

export interface ConcurrencyRound {
  readonly startedAt: number;
  answers: number;
  totalMs: number;
  /** The limit rises only if it was reached. Otherwise a quiet hour would raise it to the maximum untested. */
  wasFull: boolean;
}

const newRound = (startedAt: number): ConcurrencyRound => ({ startedAt, answers: 0, totalMs: 0, wasFull: false });

export class AdaptiveConcurrency {
  readonly #max: number;
  #limit: number;
  /** The limit doubles up to this value, and rises cautiously beyond it. */
  #threshold = Infinity;
  /** The latency of an application that does not queue. */
  #baselineMs = Infinity;
  /** The latency and the limit of the previous round, if that round ended with the limit being halved to test it. */
  #beforeHalving: { latencyMs: number; limit: number; isProbe: boolean } | undefined;
  #probedAt: number;
  #round: ConcurrencyRound;

  constructor(max: number, now: number) {
    this.#max = max;
    this.#limit = Math.min(max, INITIAL_LIMIT);
    this.#probedAt = now;
    this.#round = newRound(now);
  }

  get limit(): number {
    return this.#limit;
  }

  /** `open` includes the request that begins. The result must be passed back with that request's outcome. */
  begin(open: number): ConcurrencyRound {
    if (open >= this.#limit) this.#round.wasFull = true;
    return this.#round;
  }

  /** The application has refused a request as too many, or has not answered it in time. */
  overloaded(round: ConcurrencyRound, now: number): void {
    if (round !== this.#round) return;
    this.#beforeHalving = undefined;
    this.#halve();
    this.#round = newRound(now);
  }

  finished(round: ConcurrencyRound, latencyMs: number, now: number): void {
    if (round !== this.#round) return;
    round.answers++;
    round.totalMs += latencyMs;
    if (round.answers < Math.max(ROUND.minAnswers, this.#limit) || now - round.startedAt < ROUND.minMs) return;
    this.#adapt(round.totalMs / round.answers, round.wasFull, now);
    this.#round = newRound(now);
  }

  #adapt(latencyMs: number, wasFull: boolean, now: number): void {
    const before = this.#beforeHalving;
    this.#beforeHalving = undefined;
    this.#baselineMs = Math.min(this.#baselineMs, latencyMs);
    if (before && latencyMs > UNRELIEVED_SHARE * before.latencyMs) {
      // The application is this slow at any load, so the halving is undone.
      this.#baselineMs = Math.min(latencyMs, before.latencyMs);
      this.#limit = before.limit;
      this.#threshold = Infinity;
      return;
    }
    const isQueueing = latencyMs > QUEUEING.factor * this.#baselineMs + QUEUEING.marginMs;
    const isProbe = this.#limit > 1 && (before?.isProbe ?? (wasFull && now - this.#probedAt >= PROBE_EVERY_MS));
    if (isProbe) this.#probedAt = now;
    if (isQueueing || isProbe) {
      this.#beforeHalving = { latencyMs, limit: this.#limit, isProbe };
      this.#halve();
    } else if (wasFull) {
      const step = this.#limit < this.#threshold ? this.#limit : Math.ceil(CAUTIOUS_STEP * this.#limit);
      this.#limit = Math.min(this.#max, this.#limit + step);
    }
  }

  #halve(): void {
    this.#limit = Math.ceil(this.#limit / 2);
    this.#threshold = this.#limit;
  }
}
