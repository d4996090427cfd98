import { storedEventType } from '../api/status.ts';
import type { Observation } from '../model/observation.ts';

const CLOSEST_LOOK_MS = 500;

/** The decisions of one event type that depend on time, over one plan. */
export class Timers {
  /** When each state that was asked about began. The next plan gets it back. */
  readonly since = new Map<string, number>();
  /** When to plan again though nothing has changed. */
  reviewAt = Infinity;
  readonly #now: number;
  readonly #earlier: ReadonlyMap<string, number> | undefined;
  readonly #reported: string | undefined;

  constructor({ now, memory, resource }: Observation, eventType: string) {
    this.#now = now;
    this.#earlier = memory.since.get(eventType);
    this.#reported = storedEventType(resource.status, eventType)?.reason;
  }

  reached(time: number): boolean {
    if (time > this.#now) this.reviewAt = Math.min(this.reviewAt, time);
    return time <= this.#now;
  }

  /**
   * Whether every plan for `ms` has asked about this state. One that status gives as the reason has lasted already, so
   * a restart of the operator takes nothing back. Looking `closely` asks for plans meanwhile, at growing intervals.
   */
  lasted(state: string, ms: number, looking: 'closely' | 'at the end' = 'at the end'): boolean {
    const since = this.#earlier?.get(state) ?? (this.#reported === state ? this.#now - ms : this.#now);
    this.since.set(state, since);
    if (this.reached(since + ms)) return true;
    if (looking === 'closely') this.reached(this.#now + Math.max(CLOSEST_LOOK_MS, (this.#now - since) / 2));
    return false;
  }
}
