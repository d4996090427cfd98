/** Finds and caches the coordinator of each consumer group or transactional id, and follows it when it moves. */
import { isKind, retryWhileUnavailable } from '../net/retry.ts';
import type { BrokerNode, Cluster } from './cluster.ts';
import type { Decoded } from './codec.ts';
import { ErrorCode } from './error-codes.ts';
import { errorForCode, onGroup, onTransaction, type KafkaOperation } from './errors.ts';
import { FindCoordinator } from './protocol.ts';
import { batchedByName } from './request-batching.ts';
import { REROUTE_WITHIN_MS, RoutingCache } from './routing-cache.ts';

type FoundCoordinator = Decoded<typeof FindCoordinator.response>['coordinators'][number];

const CACHE_LIFETIME_MS = 600_000;
const MAX_KEYS_PER_REQUEST = 2000;
/** How long a call is retried while the coordinator is moving or loading. */
const RETRY_FOR_MS = 4000;
/** The values of FindCoordinator's `keyType`. */
const KEY_TYPES = { group: 0, transaction: 1 };

export class Coordinators {
  readonly #cache = new RoutingCache<BrokerNode>(CACHE_LIFETIME_MS);
  readonly #cluster: Cluster;
  readonly #lookUp;
  readonly #operationOn: (id: string) => KafkaOperation;

  constructor(cluster: Cluster, kind: 'group' | 'transaction' = 'group') {
    this.#cluster = cluster;
    this.#operationOn = kind === 'group' ? (id) => onGroup('reach', id, 'Describe') : onTransaction;
    this.#lookUp = batchedByName(
      MAX_KEYS_PER_REQUEST,
      (coordinator: FoundCoordinator) => coordinator.key,
      async (keys) => {
        const [response] = await cluster.sendToAnyBroker(FindCoordinator, { keyType: KEY_TYPES[kind], keys });
        return response.coordinators;
      },
    );
  }

  /**
   * Runs `use` on the coordinator of a group id or transactional id, and retries while the coordinator is moving or
   * loading. On a new cluster the first look-up makes Kafka create its offsets topic, which takes a moment.
   */
  with<T>(key: string, use: (node: BrokerNode) => Promise<T>): Promise<T> {
    const startedAt = performance.now();
    const attempt = async (): Promise<T> => {
      const cached = this.#cache.get(key);
      try {
        return await use(cached ?? (await this.#find(key)));
      } catch (error) {
        const isUnreachable = isKind(error, 'Unreachable');
        if (isUnreachable || isKind(error, 'Unavailable')) this.#cache.forget(key);
        if (isUnreachable && cached && performance.now() - startedAt < REROUTE_WITHIN_MS) return attempt();
        throw error;
      }
    };
    return retryWhileUnavailable(RETRY_FOR_MS, attempt);
  }

  async #find(key: string): Promise<BrokerNode> {
    const found = await this.#lookUp(key);
    if (found.errorCode !== ErrorCode.None) {
      throw errorForCode(found.errorCode, this.#operationOn(key), found.errorMessage);
    }
    const node = this.#cluster.brokerAt(found);
    this.#cache.set(key, node);
    return node;
  }
}
