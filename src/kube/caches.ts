/** Caches one kind either across the whole cluster or in a list of namespaces, with one informer for each namespace. */
import type { KubeObject } from '../api/kubernetes.ts';
import { WatchCache, type InformerOptions } from './cache.ts';
import type { KubeClient } from './client.ts';
import type { Kind } from './kinds.ts';

export class Caches<T extends KubeObject> {
  /** The key `undefined` stands for all namespaces. */
  readonly #byNamespace: Map<string | undefined, WatchCache<T>>;
  readonly #informers: WatchCache<T>[];

  /** An empty list of namespaces selects the whole cluster. */
  constructor(client: KubeClient, kind: Kind<T>, namespaces: string[], options: InformerOptions<T>) {
    const scopes = namespaces.length > 0 ? namespaces : [undefined];
    this.#byNamespace = new Map(
      scopes.map((namespace) => [namespace, new WatchCache(client, kind, { ...options, namespace })]),
    );
    this.#informers = [...this.#byNamespace.values()];
  }

  in(namespace: string | undefined): WatchCache<T> | undefined {
    return this.#byNamespace.get(namespace) ?? this.#byNamespace.get(undefined);
  }

  list(): T[] {
    return this.#informers.flatMap((informer) => informer.list());
  }

  indexed(key: string): T[] {
    return this.#informers.flatMap((informer) => informer.indexed(key));
  }

  remember(object: T): void {
    this.in(object.metadata.namespace)?.remember(object);
  }
}
