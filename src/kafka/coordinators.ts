import { isKind, retryWhileUnavailable } from '../net/retry.ts';
import { batchedByName } from './batch.ts';
import type { BrokerNode, Cluster } from './cluster.ts';
import type { Decoded } from './codec.ts';
import { Code } from './codes.ts';
import { onGroup, onTransaction, rejection, type Attempt } from './errors.ts';
import { FindCoordinator } from './protocol.ts';
import { rerouteWithinMs, Routes } from './routes.ts';

type Found = Decoded<typeof FindCoordinator.response>['coordinators'][number];

/** Which broker holds each group, or each transactional id. */
export class Coordinators {
  readonly #known = new Routes<BrokerNode>(600_000);
  readonly #cluster: Cluster;
  readonly #lookUp;
  readonly #attemptOn: (id: string) => Attempt;

  constructor(cluster: Cluster, of: 'group' | 'transaction' = 'group') {
    this.#cluster = cluster;
    this.#attemptOn = of === 'group' ? (id) => onGroup('reach', id, 'Describe') : onTransaction;
    this.#lookUp = batchedByName(
      2000,
      ({ key }: Found) => key,
      async (keys) =>
        (await cluster.askAny(FindCoordinator, { keyType: Number(of === 'transaction'), keys }))[0].coordinators,
    );
  }

  /**
   * Runs `use` on the group's coordinator, and again while that is moving or loading. On a new cluster the first
   * look-up makes Kafka create its offsets topic, which takes a moment.
   */
  with<T>(groupId: string, use: (node: BrokerNode) => Promise<T>): Promise<T> {
    const began = performance.now();
    const attempt = async (): Promise<T> => {
      const remembered = this.#known.get(groupId);
      try {
        return await use(remembered ?? (await this.#find(groupId)));
      } catch (error) {
        const gone = isKind(error, 'Unreachable');
        if (gone || isKind(error, 'Unavailable')) this.#known.forget(groupId);
        if (gone && remembered && performance.now() - began < rerouteWithinMs) return attempt();
        throw error;
      }
    };
    return retryWhileUnavailable(4000, attempt);
  }

  async #find(groupId: string): Promise<BrokerNode> {
    const found = await this.#lookUp(groupId);
    if (found.errorCode !== Code.None) {
      throw rejection(found.errorCode, this.#attemptOn(groupId), found.errorMessage);
    }
    const node = this.#cluster.at(found);
    this.#known.set(groupId, node);
    return node;
  }
}
