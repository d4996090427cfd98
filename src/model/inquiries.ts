import type { Answer } from './broker-facts.ts';
import type { Inquiry, Replies } from './inquiry.ts';

type Reply = Answer<Replies[Inquiry['ask']]>;

/**
 * The costly reads of one observation. A plan asks for what it needs. If a reply is missing, that plan is thrown away, the
 * broker is asked, and the plan is made again. So the planner alone knows which reads a decision takes, and does no I/O.
 */
export class Inquiries {
  readonly #replies = new Map<string, Reply>();
  readonly #open = new Map<string, Inquiry>();

  ask<I extends Inquiry>(inquiry: I): Answer<Replies[I['ask']]> {
    const key = JSON.stringify(inquiry);
    const reply = this.#replies.get(key);
    if (reply) return reply as Answer<Replies[I['ask']]>;
    this.#open.set(key, inquiry);
    return { known: false, problem: { kind: 'Unavailable', message: 'the broker has not been asked yet' } };
  }

  get unanswered(): Inquiry[] {
    return [...this.#open.values()];
  }

  reply(inquiry: Inquiry, reply: Reply): void {
    const key = JSON.stringify(inquiry);
    this.#open.delete(key);
    this.#replies.set(key, reply);
  }
}
