/** Turns calls about one topic or group into requests about many. Nothing is cached. */
import DataLoader from 'dataloader';
import { BrokerError } from '../model/broker-error.ts';
import type { BrokerNode } from './cluster.ts';
import { TooLarge } from './peer.ts';

export type Load<Key, Value> = (key: Key) => Promise<Value>;

/** A batch lasts for a turn of the event loop, not for one callback, so that retries woken by separate timers share it. */
export function batched<Key, Value>(
  maxBatchSize: number,
  loadAll: (keys: readonly Key[]) => Promise<(Value | Error)[]>,
): Load<Key, Value> {
  const loader = new DataLoader(loadAll, { cache: false, maxBatchSize, batchScheduleFn: (run) => setImmediate(run) });
  return (key) => loader.load(key);
}

/** One load answers all the calls of a tick. */
export function shared<T>(load: () => Promise<T>): () => Promise<T> {
  const loadAll = batched<'all', T>(Infinity, async ({ length }) => Array<T>(length).fill(await load()));
  return () => loadAll('all');
}

export const leftOut = (name: string) =>
  new BrokerError('Unavailable', `Kafka left "${name}" out of its answer: see the broker's log`);

/** Enough to single out one or two names of a full batch. A server that answers everything at length is not asked more. */
const mostSplits = 24;

/** An answer that is too large is asked for again in halves, so that only the names at fault are refused. */
async function fetchInHalves<Item>(
  names: string[],
  fetch: (names: string[]) => Promise<[string, Item][]>,
  splits = { left: mostSplits },
): Promise<[string, Item | Error][]> {
  try {
    return await fetch(names);
  } catch (error) {
    if (!(error instanceof TooLarge)) throw error;
    if (names.length === 1 || splits.left-- <= 0) return names.map((name) => [name, error]);
    const half = Math.ceil(names.length / 2);
    const first = await fetchInHalves(names.slice(0, half), fetch, splits);
    return [...first, ...(await fetchInHalves(names.slice(half), fetch, splits))];
  }
}

/** For requests that list names. Each name is sent once, and the answer may come in any order. */
export function batchedByName<Item>(
  maxBatchSize: number,
  nameOf: (item: Item) => string,
  fetch: (names: string[]) => Promise<Item[]>,
): Load<string, Item> {
  const fetchNamed = async (names: string[]) =>
    (await fetch(names)).map((item): [string, Item] => [nameOf(item), item]);
  return batched<string, Item>(maxBatchSize, async (names) => {
    const items = new Map(await fetchInHalves([...new Set(names)], fetchNamed));
    return names.map((name) => items.get(name) ?? leftOut(name));
  });
}

/** Separate batches for each broker, so that none waits for another. */
export function perNode<Key, Value>(
  create: (node: BrokerNode) => Load<Key, Value>,
): (node: BrokerNode, key: Key) => Promise<Value> {
  const loads = new Map<BrokerNode, Load<Key, Value>>();
  return (node, key) => {
    const load = loads.get(node) ?? create(node);
    loads.set(node, load);
    return load(key);
  };
}
