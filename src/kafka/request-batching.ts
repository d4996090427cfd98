/** Combines calls about one topic or group each into Kafka requests about many. Nothing is cached. */
import DataLoader from 'dataloader';
import { BrokerError } from '../model/broker-error.ts';
import type { BrokerNode } from './cluster.ts';
import { ResponseTooLargeError } from './connection-errors.ts';

export type BatchedLoad<Key, Value> = (key: Key) => Promise<Value>;

/**
 * Collects single calls into batches for `loadAll`. A batch lasts for a whole turn of the event loop, not for one
 * callback, so that retries that separate timers start still share a batch.
 */
export function batched<Key, Value>(
  maxBatchSize: number,
  loadAll: (keys: readonly Key[]) => Promise<(Value | Error)[]>,
): BatchedLoad<Key, Value> {
  const loader = new DataLoader(loadAll, { cache: false, maxBatchSize, batchScheduleFn: (run) => setImmediate(run) });
  return (key) => loader.load(key);
}

/** Wraps `load` so that it runs once for all the calls that are made in one turn of the event loop. */
export function coalesced<T>(load: () => Promise<T>): () => Promise<T> {
  const loadAll = batched<'all', T>(Infinity, async ({ length }) => Array<T>(length).fill(await load()));
  return () => loadAll('all');
}

/** The error for a topic, group or broker that a request named and its response does not. */
export const missingFromResponse = (name: string) =>
  new BrokerError('Unavailable', `Kafka left "${name}" out of its answer: see the broker's log`);

/**
 * This many splits can isolate one or two names in a full batch. The limit keeps a server whose every response is too
 * large from being asked again for each name.
 */
const MAX_SPLITS = 24;

/**
 * If a response is too large, this asks for each half of the names separately, so that only the names at fault fail.
 */
async function fetchInHalves<Item>(
  names: string[],
  fetch: (names: string[]) => Promise<[string, Item][]>,
  splits = { left: MAX_SPLITS },
): Promise<[string, Item | Error][]> {
  try {
    return await fetch(names);
  } catch (error) {
    if (!(error instanceof ResponseTooLargeError)) throw error;
    if (names.length === 1 || splits.left <= 0) return names.map((name) => [name, error]);
    splits.left--;
    const half = Math.ceil(names.length / 2);
    const first = await fetchInHalves(names.slice(0, half), fetch, splits);
    const second = await fetchInHalves(names.slice(half), fetch, splits);
    return [...first, ...second];
  }
}

/** Batches a request that lists names. Each name is sent once, and the response may list them in any order. */
export function batchedByName<Item>(
  maxBatchSize: number,
  nameOf: (item: Item) => string,
  fetch: (names: string[]) => Promise<Item[]>,
): BatchedLoad<string, Item> {
  const fetchNamed = async (names: string[]) =>
    (await fetch(names)).map((item): [string, Item] => [nameOf(item), item]);
  return batched<string, Item>(maxBatchSize, async (names) => {
    const items = new Map(await fetchInHalves([...new Set(names)], fetchNamed));
    return names.map((name) => items.get(name) ?? missingFromResponse(name));
  });
}

/** Keeps separate batches for each broker, so that a slow broker delays no call to another. */
export function perBroker<Key, Value>(
  create: (node: BrokerNode) => BatchedLoad<Key, Value>,
): (node: BrokerNode, key: Key) => Promise<Value> {
  const loads = new Map<BrokerNode, BatchedLoad<Key, Value>>();
  return (node, key) => {
    const load = loads.get(node) ?? create(node);
    loads.set(node, load);
    return load(key);
  };
}
