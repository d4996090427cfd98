import { maxStringBytes } from '../../../kafka/codec.ts';
import type { ConnectionHooks } from '../../../model/admin-client.ts';
import { BrokerError } from '../../../model/broker-error.ts';

/** The last resort, for a broker that keeps answering but falls ever further behind. Silence is noticed sooner. */
const deadlineMs = 8000;

const overdue = () => new BrokerError('Unavailable', "Kafka answers too slowly: check the brokers' load");

/** Holds each call to what `Broker` promises: it settles in time, and rejects only with a `BrokerError`. */
export class Calls {
  readonly #running = new Set<Promise<unknown>>();
  readonly #log: ConnectionHooks['log'];

  constructor(log: ConnectionHooks['log']) {
    this.#log = log;
  }

  /** `name` is the topic or group. One that cannot be sent is refused here, before it can spoil a batch. */
  run<T>(name: string, call: (name: string) => Promise<T>): Promise<T> {
    if (Buffer.byteLength(name) > maxStringBytes) {
      return Promise.reject(
        new BrokerError('Refused', 'the name of a topic or group is too long for Kafka: shorten it'),
      );
    }
    return new Promise((resolve, reject) => {
      const timer = setTimeout(() => reject(overdue()), deadlineMs);
      const running = call(name)
        .then(resolve, (error: unknown) => reject(this.#explain(error)))
        .finally(() => {
          clearTimeout(timer);
          this.#running.delete(running);
        });
      this.#running.add(running);
    });
  }

  async settled(): Promise<void> {
    await Promise.all(this.#running);
  }

  #explain(error: unknown): BrokerError {
    if (error instanceof BrokerError) return error;
    this.#log.error('A call to Kafka failed unexpectedly', { error: error instanceof Error ? error.stack : error });
    return new BrokerError('Unavailable', 'a call to Kafka failed unexpectedly: see the log', {
      cause: error,
    });
  }
}
