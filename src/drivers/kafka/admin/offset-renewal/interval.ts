/** Works out how often idle offsets must be renewed, from the broker's `offsets.retention.minutes`. */
import type { Cluster } from '../../../../kafka/cluster.ts';
import { isKind } from '../../../../net/retry.ts';
import { describeBroker } from '../configs.ts';

const HOUR_MS = 3600_000;
/**
 * Renewing after this share of the retention leaves the other three quarters for an outage of the operator or the
 * broker.
 */
const SHARE_OF_RETENTION = 1 / 4;
/** The retention may be lowered when a broker restarts. This limits how long that goes unnoticed. */
const MAX_INTERVAL_MS = 6 * HOUR_MS;
/**
 * All groups are first renewed together when the operator starts. Each interval is shortened by up to this share, so
 * that they drift apart.
 */
const JITTER = 0.2;

/** Reading a broker's config needs an ACL on the cluster. If the operator lacks that ACL, it renews hourly. */
async function readInterval(cluster: Cluster): Promise<number> {
  const [{ brokers }, respondingNode] = await cluster.metadata([]);
  const broker = brokers.find(({ id }) => cluster.broker(id) === respondingNode) ?? brokers[0];
  try {
    const configs = await describeBroker(cluster, broker?.id ?? -1, ['offsets.retention.minutes']);
    const minutes = Number(configs.find(({ name }) => name === 'offsets.retention.minutes')?.value);
    return minutes > 0 ? Math.min(MAX_INTERVAL_MS, minutes * 60_000 * SHARE_OF_RETENTION) : HOUR_MS;
  } catch (error) {
    if (isKind(error, 'Denied') || isKind(error, 'Refused')) return HOUR_MS;
    throw error;
  }
}

/**
 * The returned function resolves to the milliseconds until the next renewal. All groups share one read of the broker's
 * config each hour.
 */
export function renewalInterval(cluster: Cluster): () => Promise<number> {
  let cached: { interval: Promise<number>; until: number } | undefined;
  return async () => {
    if (!cached || performance.now() > cached.until) {
      cached = { interval: readInterval(cluster), until: performance.now() + HOUR_MS };
    }
    try {
      return (await cached.interval) * (1 - JITTER * Math.random());
    } catch (error) {
      cached = undefined;
      throw error;
    }
  };
}
