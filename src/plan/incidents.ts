/**
 * An incident is a loss or reordering of records that the operator could not prevent. The evidence for it soon
 * disappears from the broker, so status keeps the incident until a person accepts it.
 */
import type { Incident } from '../api/event-type-state.ts';
import type { Resource } from '../api/resource.ts';
import { breaksOrder, stalled, type Finding } from '../model/finding.ts';
import type { Observation } from '../model/observation.ts';
import { acceptCommand, isAccepted } from './acceptance.ts';
import { timestamp } from './conditions.ts';

/** The open incidents of one resource during one plan: those in status, and those that the plan raises. */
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

  /**
   * Opens an incident, unless it has been accepted. An open incident is updated only if it now concerns more records.
   */
  raise(incident: Omit<Incident, 'time'>): void {
    if (isAccepted(this.#resource, incident.id)) return;
    const known = this.#open.get(incident.id);
    if (known && known.records >= incident.records) return;
    this.#open.set(incident.id, { ...incident, time: timestamp(this.#now) });
  }

  withdraw(id: string): void {
    this.#open.delete(id);
  }

  /**
   * Whether this plan has raised an incident that status has yet to store. Until then, any action might erase its
   * evidence.
   */
  hasUnstored(eventType: string): boolean {
    return this.of(eventType).some(({ id }) => !this.#resource.status.incidents?.some((it) => it.id === id));
  }

  /** An incident's message ends in "run", and the command that accepts it is appended here. */
  findingOf({ id, reason, message }: Incident): Finding {
    return breaksOrder(stalled(reason, `${message} ${acceptCommand(this.#resource, id)}`));
  }
}
