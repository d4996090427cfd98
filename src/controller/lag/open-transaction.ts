/** More pods cannot read past an open transaction, so the scaler is not told of the records behind it. Status is. */
import { answer, type Broker } from '../../brokers/broker.ts';
import type { Advice } from '../../scaling/advice.ts';
import type { Blockage } from './offset-watch.ts';

/** Transactions usually last well under a second, and Java's producer gives up on one after a minute. */
const SHORTEST_SECONDS = 10;
const LONGEST_SECONDS = 60;

export class OpenTransactions {
  #named: { blockage: string; name: string | undefined } | undefined;

  /** The advice, with the records that have been hidden for longer than `targetSeconds`. */
  async addTo(
    advice: Advice,
    broker: Broker,
    blockages: Blockage[],
    at: number,
    targetSeconds: number,
  ): Promise<Advice> {
    const patience = Math.min(LONGEST_SECONDS, Math.max(SHORTEST_SECONDS, targetSeconds));
    const lasting = blockages.filter(({ since }) => at - since >= patience).sort((a, b) => a.since - b.since);
    const [oldest] = lasting;
    if (!oldest) return advice;

    const { topic, partition, offset, since } = oldest;
    const name = await this.#nameOf(broker, oldest);
    const message = `records wait behind ${name === undefined ? 'an open transaction' : `the open transaction ${name}`}, from offset ${offset} of partition ${partition} of topic "${topic}": have its producer commit or abort it or, if that has gone, see kafka-transactions find-hanging`;
    return {
      ...advice,
      lag: lasting.reduce((total, { hidden }) => total + hidden, advice.lag),
      lagSeconds: Math.max(advice.lagSeconds ?? 0, at - since),
      state: { reason: 'OpenTransaction', message },
    };
  }

  async #nameOf(broker: Broker, { topic, partition, offset }: Blockage): Promise<string | undefined> {
    const blockage = `${partition} ${offset} ${topic}`;
    if (this.#named?.blockage === blockage) return this.#named.name;
    const found = broker.openTransaction && (await answer(broker.openTransaction(topic, partition)));
    const name = found?.known ? found.value : undefined;
    if (found?.known || found?.problem.kind === 'Denied') this.#named = { blockage, name };
    return name;
  }
}
