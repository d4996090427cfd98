import type { Finding } from './finding.ts';
import type { Observation } from './observation.ts';

/** Times the findings that count only once they have lasted, over one plan. */
export class Suspicions {
  readonly since = new Map<string, number>();
  reviewAt = Infinity;
  readonly #observed: Observation;

  constructor(observed: Observation) {
    this.#observed = observed;
  }

  confirm(eventType: string, { reason, afterMs }: Finding): boolean {
    if (afterMs === undefined) return true;
    const { now, suspected, resource } = this.#observed;
    const key = `${eventType}/${reason}`;
    // A restart of the operator does not take back what status already says.
    const reported = resource.status.eventTypes?.some((it) => it.name === eventType && it.reason === reason);
    const since = suspected.get(key) ?? (reported ? now - afterMs : now);
    this.since.set(key, since);
    if (now >= since + afterMs) return true;
    this.reviewAt = Math.min(this.reviewAt, since + afterMs);
    return false;
  }
}
