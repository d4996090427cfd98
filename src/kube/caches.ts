import type { KubeObject } from '../api/kubernetes.ts';
import { WatchCache, type CacheOptions } from './cache.ts';
import type { KubeClient } from './client.ts';
import type { Kind } from './kinds.ts';

/** One kind, cached across the cluster or in each of some namespaces. */
export class Caches<T extends KubeObject> {
  readonly #byNamespace: Map<string | undefined, WatchCache<T>>;
  readonly #all: WatchCache<T>[];

  /** No namespaces means all. */
  constructor(client: KubeClient, kind: Kind<T>, namespaces: string[], options: CacheOptions<T>) {
    const scopes = namespaces.length > 0 ? namespaces : [undefined];
    this.#byNamespace = new Map(scopes.map((it) => [it, new WatchCache(client, kind, { ...options, namespace: it })]));
    this.#all = [...this.#byNamespace.values()];
  }

  in(namespace: string | undefined): WatchCache<T> | undefined {
    return this.#byNamespace.get(namespace) ?? this.#byNamespace.get(undefined);
  }

  list(): T[] {
    return this.#all.flatMap((cache) => cache.list());
  }

  indexed(key: string): T[] {
    return this.#all.flatMap((cache) => cache.indexed(key));
  }

  remember(object: T): void {
    this.in(object.metadata.namespace)?.remember(object);
  }
}
