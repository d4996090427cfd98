/** Caches one kind either across the whole cluster or in a list of namespaces, with one informer for each namespace. */
import type { KubeObject } from '../api/kubernetes.ts';
import type { KubeClient } from './client.ts';
import { Informer, type InformerOptions } from './informer.ts';
import type { KubeKind } from './kinds.ts';

export class MultiNamespaceInformer<T extends KubeObject> {
  /** The key `undefined` stands for all namespaces. */
  readonly #byNamespace: Map<string | undefined, Informer<T>>;
  readonly #informers: Informer<T>[];

  /** An empty list of namespaces selects the whole cluster. */
  constructor(client: KubeClient, kind: KubeKind<T>, namespaces: string[], options: InformerOptions<T>) {
    const scopes = namespaces.length > 0 ? namespaces : [undefined];
    this.#byNamespace = new Map(
      scopes.map((namespace) => [namespace, new Informer(client, kind, { ...options, namespace })]),
    );
    this.#informers = [...this.#byNamespace.values()];
  }

  forNamespace(namespace: string | undefined): Informer<T> | undefined {
    return this.#byNamespace.get(namespace) ?? this.#byNamespace.get(undefined);
  }

  list(): T[] {
    return this.#informers.flatMap((informer) => informer.list());
  }

  byIndex(key: string): T[] {
    return this.#informers.flatMap((informer) => informer.byIndex(key));
  }

  recordWrite(object: T): void {
    this.forNamespace(object.metadata.namespace)?.recordWrite(object);
  }
}
