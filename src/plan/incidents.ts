/** Harm that the operator could not prevent. Its evidence passes, so status keeps it until a person accepts it. */
import type { Incident } from '../api/event-type-state.ts';
import type { Resource } from '../api/resource.ts';
import { breaksOrder, stalled, type Finding } from '../model/finding.ts';
import type { Observation } from '../model/observation.ts';
import { acceptCommand, isAccepted } from './acceptance.ts';
import { timestamp } from './conditions.ts';

export class Incidents {
  readonly #open: Map<string, Incident>;
  readonly #resource: Resource;
  readonly #now: number;

  constructor({ resource, now }: Observation) {
    const open = (resource.status.incidents ?? []).filter(({ id }) => !isAccepted(resource, id));
    this.#open = new Map(open.map((it) => [it.id, it]));
    this.#resource = resource;
    this.#now = now;
  }

  get all(): Incident[] {
    return [...this.#open.values()];
  }

  of(eventType: string): Incident[] {
    return this.all.filter((it) => it.eventType === eventType);
  }

  /** One that is open already is brought up to date if it has grown. */
  raise(incident: Omit<Incident, 'time'>): void {
    const known = this.#open.get(incident.id);
    if (isAccepted(this.#resource, incident.id) || (known && known.records >= incident.records)) return;
    this.#open.set(incident.id, { ...incident, time: timestamp(this.#now) });
  }

  withdraw(id: string): void {
    this.#open.delete(id);
  }

  /** Whether this plan has found harm that status has yet to store. A write might erase its evidence. */
  hasUnstored(eventType: string): boolean {
    return this.of(eventType).some(({ id }) => !this.#resource.status.incidents?.some((it) => it.id === id));
  }

  findingOf({ id, reason, message }: Incident): Finding {
    return breaksOrder(stalled(reason, `${message} ${acceptCommand(this.#resource, id)}`));
  }
}
