/** More pods cannot read past an open transaction, so the scaler is not told of the records behind it. Status is. */
import type { Resource } from '../../api/resource.ts';
import type { AdminClient } from '../../model/admin-client.ts';
import { answer } from '../../model/broker-error.ts';
import type { Recommendation } from '../../model/recommendation.ts';
import { storedTopic } from '../../plan/topics/topic-context.ts';
import type { Blockage } from './offset-watch.ts';

/** Transactions usually last well under a second, and Java's producer gives up on one after a minute. */
const SHORTEST_SECONDS = 10;
const LONGEST_SECONDS = 60;

/** These need a person whatever else waits, and alerts go by them. */
const GRAVER_STATES = ['StuckPartition', 'NotCommitting'];

/** A growth's hold is the operator's own transaction, which nobody must abort. `held` counts the records behind it. */
export function splitByHold(resource: Resource, blockages: Blockage[]): { held: number; others: Blockage[] } {
  const isHold = ({ topic, partition }: Blockage) => {
    const growth = storedTopic(resource, topic)?.growth;
    return growth !== undefined && growth.phase !== 'Failed' && partition >= growth.from;
  };
  // The first offset is the hold's own record.
  const held = blockages.filter(isHold).reduce((total, { hidden }) => total + hidden - 1, 0);
  return { held, others: blockages.filter((it) => !isHold(it)) };
}

export class OpenTransactions {
  #named: { blockage: string; name: string | undefined } | undefined;

  /** The recommendation, with the records that have been hidden for longer than `targetSeconds`. */
  async addTo(
    recommendation: Recommendation,
    broker: AdminClient,
    blockages: Blockage[],
    at: number,
    targetSeconds: number,
  ): Promise<Recommendation> {
    const patience = Math.min(LONGEST_SECONDS, Math.max(SHORTEST_SECONDS, targetSeconds));
    const lasting = blockages.filter(({ since }) => at - since >= patience).sort((a, b) => a.since - b.since);
    const [oldest] = lasting;
    if (!oldest) return recommendation;

    const { topic, partition, offset, since } = oldest;
    const name = await this.#nameOf(broker, oldest);
    const message = `records wait behind ${name === undefined ? 'an open transaction' : `the open transaction ${name}`}, from offset ${offset} of partition ${partition} of topic "${topic}": have its producer commit or abort it or, if that has gone, see kafka-transactions find-hanging`;
    return {
      ...recommendation,
      lag: lasting.reduce((total, { hidden }) => total + hidden, recommendation.lag),
      lagSeconds: Math.max(recommendation.lagSeconds ?? 0, at - since),
      state: GRAVER_STATES.includes(recommendation.state.reason)
        ? recommendation.state
        : { reason: 'OpenTransaction', message },
    };
  }

  async #nameOf(broker: AdminClient, { topic, partition, offset }: Blockage): Promise<string | undefined> {
    const blockage = `${partition} ${offset} ${topic}`;
    if (this.#named?.blockage === blockage) return this.#named.name;
    const found = broker.model === 'Log' ? await answer(broker.openTransaction(topic, partition)) : undefined;
    const name = found?.known ? found.value : undefined;
    if (found?.known || found?.problem.kind === 'Denied') this.#named = { blockage, name };
    return name;
  }
}
