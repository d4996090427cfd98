/**
 * Lets a pure plan make decisions that depend on time. Each question about time also records when the answer will
 * change, so that the controller plans again then.
 */
import type { EventTypeReason } from '../api/reasons/index.ts';
import { storedEventType } from '../api/status.ts';
import type { Observation } from '../model/observation.ts';

/** Polling never asks for plans more often than this. */
const MIN_POLL_INTERVAL_MS = 500;

/** The timers of one event type, during one plan. */
export class Timers {
  /** When each state that this plan has asked about began. The next plan gets this map back. */
  readonly since = new Map<string, number>();
  /** When to plan again even if nothing has changed. */
  requeueAt = Infinity;
  readonly #now: number;
  readonly #previous: ReadonlyMap<string, number> | undefined;
  readonly #storedReason: EventTypeReason | undefined;

  constructor({ now, reconcileState, resource }: Observation, eventType: string) {
    this.#now = now;
    this.#previous = reconcileState.timerStarts.get(eventType);
    this.#storedReason = storedEventType(resource.status, eventType)?.reason;
  }

  /** Asks for another plan at `time`, if that is in the future. */
  planAgainAt(time: number): void {
    if (time > this.#now) this.requeueAt = Math.min(this.requeueAt, time);
  }

  /** Whether `time` has come. If it has not, this asks for another plan at that time. */
  hasReached(time: number): boolean {
    this.planAgainAt(time);
    return time <= this.#now;
  }

  /** For how many milliseconds every plan has asked about this state. It asks for no further plan. */
  elapsed(state: string): number {
    const since = this.#previous?.get(state) ?? this.#now;
    this.since.set(state, since);
    return this.#now - since;
  }

  /**
   * Whether every plan of the last `ms` milliseconds has asked about this state. A state that status already gives as
   * the event type's reason counts as having lasted, so a restart of the operator does not withdraw the report. With
   * `poll`, this also asks for plans in the meantime, at growing intervals.
   */
  hasLasted(state: string, ms: number, { poll = false } = {}): boolean {
    const since = this.#previous?.get(state) ?? (this.#storedReason === state ? this.#now - ms : this.#now);
    this.since.set(state, since);
    if (this.hasReached(since + ms)) return true;
    if (poll) this.planAgainAt(this.#now + Math.max(MIN_POLL_INTERVAL_MS, (this.#now - since) / 2));
    return false;
  }
}
