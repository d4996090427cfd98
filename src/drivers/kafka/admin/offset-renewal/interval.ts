/** How often idle offsets are renewed. */
import type { Cluster } from '../../../../kafka/cluster.ts';
import { isKind } from '../../../../net/retry.ts';
import { describeBroker } from '../configs.ts';

const hourMs = 3600_000;
/** This leaves three quarters of the retention for an outage of the operator or the broker. */
const shareOfRetention = 1 / 4;
/** The retention may be lowered at a broker's restart, and this bounds how long that goes unnoticed. */
const longestMs = 6 * hourMs;
/** Groups that were first renewed together, at the operator's start, drift apart by up to this share each time. */
const jitter = 0.2;

/** Reading a broker's config takes an ACL on the cluster that the operator may lack. It then renews hourly. */
async function readInterval(cluster: Cluster): Promise<number> {
  const [{ brokers }, answering] = await cluster.metadata([]);
  const broker = brokers.find(({ id }) => cluster.broker(id) === answering) ?? brokers[0];
  try {
    const configs = await describeBroker(cluster, broker?.id ?? -1, ['offsets.retention.minutes']);
    const minutes = Number(configs.find(({ name }) => name === 'offsets.retention.minutes')?.value);
    return minutes > 0 ? Math.min(longestMs, minutes * 60_000 * shareOfRetention) : hourMs;
  } catch (error) {
    if (isKind(error, 'Denied') || isKind(error, 'Refused')) return hourMs;
    throw error;
  }
}

/** Gives the milliseconds until the next renewal. All groups share one read of the broker's config an hour. */
export function renewalInterval(cluster: Cluster): () => Promise<number> {
  let cached: { interval: Promise<number>; until: number } | undefined;
  return async () => {
    if (!cached || performance.now() > cached.until) {
      cached = { interval: readInterval(cluster), until: performance.now() + hourMs };
    }
    try {
      return (await cached.interval) * (1 - jitter * Math.random());
    } catch (error) {
      cached = undefined;
      throw error;
    }
  };
}
