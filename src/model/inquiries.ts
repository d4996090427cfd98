/**
 * Collects the inquiries that a plan makes, and their replies, so that the planner can use costly reads from the broker
 * without doing any I/O itself. `inquiry.ts` lists what can be asked, and `observe/inquire.ts` asks the broker.
 */
import type { Answer } from './broker-facts.ts';
import type { Inquiry, Replies } from './inquiry.ts';

type InquiryAnswer = Answer<Replies[Inquiry['ask']]>;

/**
 * The costly reads of one observation, with their replies. The planner calls `ask` for what it needs. If a reply is
 * missing, the caller discards that plan, asks the broker, and plans again. Only the planner therefore needs to know
 * which reads a decision depends on.
 */
export class Inquiries {
  readonly #replies = new Map<string, InquiryAnswer>();
  readonly #unanswered = new Map<string, Inquiry>();

  ask<I extends Inquiry>(inquiry: I): Answer<Replies[I['ask']]> {
    const key = JSON.stringify(inquiry);
    const reply = this.#replies.get(key);
    if (reply) return reply as Answer<Replies[I['ask']]>;
    this.#unanswered.set(key, inquiry);
    return { known: false, problem: { kind: 'Unavailable', message: 'the broker has not been asked yet' } };
  }

  get unanswered(): Inquiry[] {
    return [...this.#unanswered.values()];
  }

  reply(inquiry: Inquiry, reply: InquiryAnswer): void {
    const key = JSON.stringify(inquiry);
    this.#unanswered.delete(key);
    this.#replies.set(key, reply);
  }
}
