/** Turns calls about one topic or group into requests about many. Nothing is cached. */
import DataLoader from 'dataloader';
import { BrokerError } from '../broker.ts';
import type { Node } from './cluster.ts';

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

/** For requests that list names. Each name is sent once, and the answer may come in any order. */
export function batchedByName<Item>(
  maxBatchSize: number,
  nameOf: (item: Item) => string,
  fetch: (names: string[]) => Promise<Item[]>,
): Load<string, Item> {
  return batched<string, Item>(maxBatchSize, async (names) => {
    const items = new Map((await fetch([...new Set(names)])).map((item) => [nameOf(item), item]));
    return names.map((name) => items.get(name) ?? leftOut(name));
  });
}

/** Separate batches for each broker, so that none waits for another. */
export function perNode<Key, Value>(
  create: (node: Node) => Load<Key, Value>,
): (node: Node, key: Key) => Promise<Value> {
  const loads = new Map<Node, Load<Key, Value>>();
  return (node, key) => {
    const load = loads.get(node) ?? create(node);
    loads.set(node, load);
    return load(key);
  };
}
