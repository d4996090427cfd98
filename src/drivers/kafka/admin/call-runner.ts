/**
 * Makes each call of the Kafka admin client keep the promises of `AdminClient`: it settles within a deadline, and it
 * rejects only with a `BrokerError`.
 */
import { MAX_STRING_BYTES } from '../../../kafka/codec.ts';
import type { ConnectionHooks } from '../../../model/admin-client.ts';
import { BrokerError } from '../../../model/broker-error.ts';

/**
 * This is the last resort, for a broker that keeps responding but falls ever further behind. The connection notices a
 * silent broker sooner.
 */
const DEADLINE_MS = 8000;

const deadlineExceeded = () => new BrokerError('Unavailable', "Kafka answers too slowly: check the brokers' load");

export class CallRunner {
  readonly #running = new Set<Promise<unknown>>();
  readonly #log: ConnectionHooks['log'];

  constructor(log: ConnectionHooks['log']) {
    this.#log = log;
  }

  /**
   * `name` is the topic or group that the call is about. A name that is too long to encode is refused here, before it
   * can fail the other calls in its batch.
   */
  run<T>(name: string, call: (name: string) => Promise<T>): Promise<T> {
    if (Buffer.byteLength(name) > MAX_STRING_BYTES) {
      return Promise.reject(
        new BrokerError('Refused', 'the name of a topic or group is too long for Kafka: shorten it'),
      );
    }
    return new Promise((resolve, reject) => {
      const timer = setTimeout(() => reject(deadlineExceeded()), DEADLINE_MS);
      const running = call(name)
        .then(resolve, (error: unknown) => reject(this.#toBrokerError(error)))
        .finally(() => {
          clearTimeout(timer);
          this.#running.delete(running);
        });
      this.#running.add(running);
    });
  }

  /** Waits for all running calls, including those that have passed their deadline. */
  async settled(): Promise<void> {
    await Promise.all(this.#running);
  }

  #toBrokerError(error: unknown): BrokerError {
    if (error instanceof BrokerError) return error;
    this.#log.error('A call to Kafka failed unexpectedly', { error: error instanceof Error ? error.stack : error });
    return new BrokerError('Unavailable', 'a call to Kafka failed unexpectedly: see the log', {
      cause: error,
    });
  }
}
