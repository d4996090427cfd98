/**
 * Reports the records that wait behind an open transaction. More pods could not read them, so the scaler is not told of
 * them. They are added to its recommendation afterwards, so that status and metrics show them.
 */
import type { Resource } from '../../api/resource.ts';
import type { AdminClient } from '../../model/admin-client.ts';
import { answer } from '../../model/broker-error.ts';
import type { Recommendation } from '../../model/recommendation.ts';
import { storedTopic } from '../../plan/topics/topic-context.ts';
import type { BlockedPartition } from './offset-watch.ts';

/**
 * A transaction is reported once it has been open for the event type's target lag, within these limits. Transactions
 * usually last well under a second, and Java's producer gives up on a transaction after a minute.
 */
const MIN_REPORT_SECONDS = 10;
const MAX_REPORT_SECONDS = 60;

/** An open transaction does not replace these states, because they need a person in any case and alerts depend on them. */
const MORE_SERIOUS_STATES = ['StuckPartition', 'NotCommitting'];

/**
 * The barrier of an ordered growth is the operator's own transaction, and nobody must be told to abort it. This counts the
 * records behind barriers, and returns the partitions that other transactions block.
 */
export function separateBarriers(
  resource: Resource,
  blocked: BlockedPartition[],
): { behindBarriers: number; others: BlockedPartition[] } {
  const isBarrier = ({ topic, partition }: BlockedPartition) => {
    const growth = storedTopic(resource, topic)?.growth;
    return growth !== undefined && growth.phase !== 'Failed' && partition >= growth.from;
  };
  // The first hidden offset is the barrier's own record.
  const behindBarriers = blocked.filter(isBarrier).reduce((total, { hidden }) => total + hidden - 1, 0);
  return { behindBarriers, others: blocked.filter((it) => !isBarrier(it)) };
}

function messageFor({ topic, partition, offset }: BlockedPartition, name: string | undefined): string {
  const transaction = name === undefined ? 'an open transaction' : `the open transaction ${name}`;
  return `records wait behind ${transaction}, from offset ${offset} of partition ${partition} of topic "${topic}": have its producer commit or abort it or, if that has gone, see kafka-transactions find-hanging`;
}

export class OpenTransactionReporter {
  /** The last transaction whose name was looked up, so that the broker is not asked at every sample. */
  #lastLookup: { place: string; name: string | undefined } | undefined;

  /** Adds to the recommendation the records that have been hidden for too long, given a target lag of `targetSeconds`. */
  async addTo(
    recommendation: Recommendation,
    admin: AdminClient,
    blocked: BlockedPartition[],
    now: number,
    targetSeconds: number,
  ): Promise<Recommendation> {
    const reportAfter = Math.min(MAX_REPORT_SECONDS, Math.max(MIN_REPORT_SECONDS, targetSeconds));
    const overdue = blocked.filter(({ since }) => now - since >= reportAfter).sort((a, b) => a.since - b.since);
    const [oldest] = overdue;
    if (!oldest) return recommendation;

    const message = messageFor(oldest, await this.#nameOf(admin, oldest));
    const keepsState = MORE_SERIOUS_STATES.includes(recommendation.state.reason);
    return {
      ...recommendation,
      lag: overdue.reduce((total, { hidden }) => total + hidden, recommendation.lag),
      lagSeconds: Math.max(recommendation.lagSeconds ?? 0, now - oldest.since),
      state: keepsState ? recommendation.state : { reason: 'OpenTransaction', message },
    };
  }

  async #nameOf(admin: AdminClient, { topic, partition, offset }: BlockedPartition): Promise<string | undefined> {
    const place = `${partition} ${offset} ${topic}`;
    if (this.#lastLookup?.place === place) return this.#lastLookup.name;
    if (admin.model !== 'Log') return undefined;
    const reply = await answer(admin.openTransaction(topic, partition));
    const name = reply.known ? reply.value : undefined;
    // Asking again is of no use after a denial, but it is after any other failure.
    if (reply.known || reply.problem.kind === 'Denied') this.#lastLookup = { place, name };
    return name;
  }
}
