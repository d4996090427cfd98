/** Counts the bookies that run. Pulsar lists every bookie that was ever registered, and has no list of the live ones. */
import { parseServers } from '../../../api/address.ts';
import type { AddressRule } from '../../../api/allowed-addresses.ts';
import { openSocket } from '../../../net/socket.ts';

const PROBE_DEADLINE_MS = 1000;
/** A bookie logs every connection, so it is not probed at every poll. */
const COUNT_KEPT_MS = 30_000;
/** No topic needs nearly this many, and a longer list must not make the operator scan a network. */
const MOST_PROBED = 64;
/** Silence proves nothing, since a network policy may keep the operator from a bookie that brokers can reach. */
const PROOFS_OF_DEATH = ['ECONNREFUSED', 'ENOTFOUND'];

type Liveness = 'live' | 'dead' | 'unknown';

/** A bookie's id is its address, unless it was given another. */
function probe(id: string, allows: AddressRule): Promise<Liveness> {
  const [address] = parseServers(id);
  if (!address || address.port < 1 || address.port > 65_535) return Promise.resolve('unknown');
  return new Promise((resolve) => {
    const socket = openSocket(address, { allows }, () => finish('live'));
    const timer = setTimeout(() => finish('unknown'), PROBE_DEADLINE_MS);
    socket.on('error', ({ code = '' }: NodeJS.ErrnoException) =>
      finish(PROOFS_OF_DEATH.includes(code) ? 'dead' : 'unknown'),
    );
    function finish(liveness: Liveness) {
      clearTimeout(timer);
      socket.destroy();
      resolve(liveness);
    }
  });
}

/** If none can be reached, as from outside the cluster, the probes say nothing and all of them count. */
async function countLive(ids: string[], allows: AddressRule): Promise<number> {
  if (ids.length > MOST_PROBED) return ids.length;
  const found = await Promise.all(ids.map((id) => probe(id, allows)));
  return found.includes('live') ? found.filter((it) => it !== 'dead').length : ids.length;
}

export function liveBookieCounter(allows: AddressRule): (ids: string[]) => Promise<number> {
  let kept: { of: string; count: Promise<number>; until: number } | undefined;
  return (ids) => {
    const of = ids.toSorted().join();
    if (kept?.of !== of || performance.now() >= kept.until)
      kept = { of, count: countLive(ids, allows), until: performance.now() + COUNT_KEPT_MS };
    return kept.count;
  };
}
