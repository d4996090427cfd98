/**
 * Counts the live bookies by connecting to each. Pulsar lists every bookie that was ever registered, and has no list of
 * the live ones.
 */
import { parseServers } from '../../../api/address.ts';
import type { AddressRule } from '../../../api/allowed-addresses.ts';
import { openSocket } from '../../../net/socket.ts';

const PROBE_DEADLINE_MS = 1000;
/** A bookie logs every connection, so it is not probed at every poll. */
const COUNT_CACHE_MS = 30_000;
/** No topic needs nearly this many bookies, and a longer list must not make the operator scan a network. */
const MAX_PROBED_BOOKIES = 64;
/**
 * Only these errors prove that a bookie is dead. A timeout proves nothing, since a network policy may block the
 * operator from a bookie that brokers can reach.
 */
const DEAD_BOOKIE_CODES = ['ECONNREFUSED', 'ENOTFOUND'];

type BookieLiveness = 'live' | 'dead' | 'unknown';

/** A bookie's id is its address, unless it was configured with another id. */
function probe(id: string, allows: AddressRule): Promise<BookieLiveness> {
  const [address] = parseServers(id);
  if (!address || address.port < 1 || address.port > 65_535) return Promise.resolve('unknown');
  return new Promise((resolve) => {
    const socket = openSocket(address, { allows }, () => finish('live'));
    const timer = setTimeout(() => finish('unknown'), PROBE_DEADLINE_MS);
    socket.on('error', ({ code = '' }: NodeJS.ErrnoException) =>
      finish(DEAD_BOOKIE_CODES.includes(code) ? 'dead' : 'unknown'),
    );
    function finish(liveness: BookieLiveness) {
      clearTimeout(timer);
      socket.destroy();
      resolve(liveness);
    }
  });
}

/** If no bookie can be reached, as from outside the cluster, the probes prove nothing and every bookie counts. */
async function countLive(ids: string[], allows: AddressRule): Promise<number> {
  if (ids.length > MAX_PROBED_BOOKIES) return ids.length;
  const found = await Promise.all(ids.map((id) => probe(id, allows)));
  return found.includes('live') ? found.filter((it) => it !== 'dead').length : ids.length;
}

export function liveBookieCounter(allows: AddressRule): (ids: string[]) => Promise<number> {
  let cached: { key: string; count: Promise<number>; until: number } | undefined;
  return (ids) => {
    const key = ids.toSorted().join();
    if (cached?.key !== key || performance.now() >= cached.until) {
      cached = { key, count: countLive(ids, allows), until: performance.now() + COUNT_CACHE_MS };
    }
    return cached.count;
  };
}
