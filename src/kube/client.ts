import type { V1APIResourceList } from '@kubernetes/client-node';
import type { KubeObject } from '../api/kubernetes.ts';
import type { Metrics } from '../telemetry/metrics.ts';
import { KubeError, type Status } from './error.ts';
import type { Kind, Scale } from './kinds.ts';
import type { KubeConfig } from './kubeconfig.ts';
import { collectionPath, groupPath, objectPath, type Ref } from './paths.ts';
import { Transport, type Request, type TransportOptions } from './transport.ts';

export { KubeError, type Ref };

export const FIELD_MANAGER = 'ordered-consumer-operator';

const AS_OURS = { fieldManager: FIELD_MANAGER };
const PAGE_SIZE = 250;
const PATCH_TYPES = {
  merge: 'application/merge-patch+json',
  json: 'application/json-patch+json',
};

export interface Selection {
  namespace?: string | undefined;
  labelSelector?: string | undefined;
  /** For a list: the API server may answer from its cache. */
  stale?: true;
}

export interface PatchOptions {
  subresource?: string;
  type: keyof typeof PATCH_TYPES;
}

export interface DeleteOptions {
  /** With `uid` or `resourceVersion`, an object that differs is kept, and the call fails with 409. */
  uid?: string | undefined;
  resourceVersion?: string | undefined;
  propagationPolicy?: 'Background' | 'Foreground' | 'Orphan';
  gracePeriodSeconds?: number;
}

export interface Page<T> {
  items: T[];
  /** The same for every page of a list: they are one snapshot. */
  resourceVersion: string;
}

export interface WatchOptions extends Selection {
  resourceVersion: string;
  /** The server ends the watch after this long, so a watch that is silent for much longer is dead. */
  timeoutSeconds: number;
  signal?: AbortSignal;
}

/** The object of a BOOKMARK has only a resourceVersion. */
export interface WatchEvent<T> {
  type: 'ADDED' | 'MODIFIED' | 'DELETED' | 'BOOKMARK';
  object: T;
}

interface List<T> {
  metadata: { resourceVersion: string; continue?: string };
  items: T[] | null;
}

/**
 * The API server's verbs, on raw JSON: no field is dropped, and times stay strings.
 * A write returns the object as stored. A refusal is a KubeError.
 */
export class KubeClient {
  readonly #transport: Transport;

  constructor(config: KubeConfig, metrics: Metrics, options: TransportOptions = {}) {
    this.#transport = new Transport(config, metrics, options);
  }

  async get<T>(kind: Kind<T>, ref: Ref): Promise<T | undefined> {
    return this.#call<T>({ method: 'GET', path: objectPath(kind, ref) }).catch(unlessNotFound);
  }

  async getScale(kind: Kind<unknown>, ref: Ref): Promise<Scale | undefined> {
    return this.#call<Scale>({ method: 'GET', path: objectPath(kind, ref, 'scale') }).catch(unlessNotFound);
  }

  /** `undefined` unless the kind exists, lives in namespaces, and can be scaled. */
  async scalableKind(apiVersion: string, kind: string): Promise<Kind<unknown> | undefined> {
    const group = this.#call<V1APIResourceList>({ method: 'GET', path: groupPath(apiVersion) });
    const resources = (await group.catch(unlessNotFound))?.resources ?? [];
    const found = resources.find(
      (it) => it.kind === kind && it.namespaced && resources.some(({ name }) => name === `${it.name}/scale`),
    );
    return found && { apiVersion, kind, plural: found.name, namespaced: true };
  }

  async list<T>(kind: Kind<T>, selection: Selection = {}): Promise<T[]> {
    const items: T[] = [];
    for await (const page of this.pages(kind, selection)) items.push(...page.items);
    return items;
  }

  /** Yields at least one page. Items get the `apiVersion` and `kind` that lists of built-in objects leave out. */
  async *pages<T>(kind: Kind<T>, selection: Selection, signal?: AbortSignal): AsyncGenerator<Page<T>> {
    const { namespace, labelSelector } = selection;
    const path = collectionPath(kind, namespace);
    let next: string | undefined;
    do {
      const query = {
        labelSelector,
        limit: PAGE_SIZE,
        continue: next,
        resourceVersion: selection.stale && !next ? 0 : undefined,
      };
      const { items, metadata } = await this.#call<List<T>>({ method: 'GET', path, query, signal });
      yield { items: (items ?? []).map((item) => typed(kind, item)), resourceVersion: metadata.resourceVersion };
      next = metadata.continue;
    } while (next);
  }

  /** One watch request. It returns when the server ends it, and throws on a cut, on silence and on an ERROR event. */
  async *watch<T>(kind: Kind<T>, options: WatchOptions): AsyncGenerator<WatchEvent<T>> {
    const { namespace, signal, ...rest } = options;
    const query = { ...rest, watch: true, allowWatchBookmarks: true };
    const request = { method: 'GET', path: collectionPath(kind, namespace), query, signal } as const;
    for await (const line of this.#transport.lines(request, options.timeoutSeconds * 1250 + 1000)) {
      const event = line as WatchEvent<T> | { type: 'ERROR'; object: Status };
      if (event.type === 'ERROR') throw KubeError.fromStatus(event.object);
      yield event;
    }
  }

  async create<T extends KubeObject>(kind: Kind<T>, object: NoInfer<T>): Promise<T> {
    const path = collectionPath(kind, object.metadata.namespace);
    return this.#call({ method: 'POST', path, query: AS_OURS, body: typed(kind, object) });
  }

  /** Server-side apply. It takes over contested fields, and removes those that this manager set before and now omits. */
  async apply<T>(kind: Kind<T>, object: KubeObject | (NoInfer<T> & KubeObject)): Promise<T> {
    return this.#call({
      method: 'PATCH',
      path: objectPath(kind, object.metadata),
      query: { ...AS_OURS, force: true },
      contentType: 'application/apply-patch+yaml',
      body: typed(kind, object),
    });
  }

  async patch<T>(kind: Kind<T>, ref: Ref, body: unknown, { type, subresource }: PatchOptions): Promise<T> {
    const path = objectPath(kind, ref, subresource);
    return this.#call({ method: 'PATCH', path, query: AS_OURS, contentType: PATCH_TYPES[type], body });
  }

  /** Fails with 409 if the object carries a resourceVersion that is no longer the stored one. */
  async replace<T extends KubeObject>(kind: Kind<T>, object: NoInfer<T>): Promise<T> {
    return this.#call({
      method: 'PUT',
      path: objectPath(kind, object.metadata),
      query: AS_OURS,
      body: typed(kind, object),
    });
  }

  /** Succeeds if the object is already gone. */
  async delete(kind: Kind<unknown>, ref: Ref, options: DeleteOptions = {}): Promise<void> {
    const { uid, resourceVersion, ...rest } = options;
    const body = { apiVersion: 'v1', kind: 'DeleteOptions', preconditions: { uid, resourceVersion }, ...rest };
    await this.#call({ method: 'DELETE', path: objectPath(kind, ref), body }).catch(unlessNotFound);
  }

  /** Fails the requests that are under way, and frees the connections. */
  close(): void {
    this.#transport.close();
  }

  #call<T>(request: Request): Promise<T> {
    return this.#transport.json(request) as Promise<T>;
  }
}

function typed<T>({ apiVersion, kind }: Kind<unknown>, object: T): T {
  return { apiVersion, kind, ...object };
}

function unlessNotFound(error: unknown): undefined {
  if (error instanceof KubeError && error.status === 404) return undefined;
  throw error;
}
