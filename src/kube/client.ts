/**
 * A client for the Kubernetes API: get, list, watch, create, apply, patch, replace and delete. It works on raw JSON, so
 * unknown fields are preserved and timestamps stay strings.
 */
import type { V1APIResourceList } from '@kubernetes/client-node';
import type { KubeObject } from '../api/kubernetes.ts';
import type { OperatorMetrics } from '../telemetry/metrics.ts';
import { KubeError, type KubeStatus } from './error.ts';
import type { KubeKind, Scale } from './kinds.ts';
import type { KubeConfig } from './kubeconfig.ts';
import { collectionPath, groupPath, objectPath, type ObjectKey } from './paths.ts';
import { KubeTransport, type KubeRequest, type KubeTransportOptions } from './transport.ts';

export { KubeError, type ObjectKey };

export const FIELD_MANAGER = 'ordered-consumer-operator';

const FIELD_MANAGER_QUERY = { fieldManager: FIELD_MANAGER };
const PAGE_SIZE = 250;
/** A watch counts as dead once it has been silent for a quarter longer than its timeout, plus one second. */
const SILENCE_MS_PER_TIMEOUT_SECOND = 1250;
const SILENCE_MARGIN_MS = 1000;
const PATCH_TYPES = {
  merge: 'application/merge-patch+json',
  json: 'application/json-patch+json',
};

export interface ListOptions {
  namespace?: string | undefined;
  labelSelector?: string | undefined;
  fieldSelector?: string | undefined;
  /** Lets the API server answer a list from its watch cache, which may be out of date. */
  stale?: true;
}

export interface PatchOptions {
  subresource?: string;
  type: keyof typeof PATCH_TYPES;
}

export interface DeleteOptions {
  /** `uid` and `resourceVersion` are preconditions. If the object differs, it is kept and the call fails with 409. */
  uid?: string | undefined;
  resourceVersion?: string | undefined;
  propagationPolicy?: 'Background' | 'Foreground' | 'Orphan';
  gracePeriodSeconds?: number;
}

export interface ListPage<T> {
  items: T[];
  /** Every page of a list has the same version, because the pages come from one snapshot. */
  resourceVersion: string;
}

export interface WatchOptions extends ListOptions {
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

interface ListResponse<T> {
  metadata: { resourceVersion: string; continue?: string };
  items: T[] | null;
}

/** A write returns the object as it was stored. An error response from the API server is thrown as a KubeError. */
export class KubeClient {
  readonly #transport: KubeTransport;

  constructor(config: KubeConfig, metrics: OperatorMetrics, options: KubeTransportOptions = {}) {
    this.#transport = new KubeTransport(config, metrics, options);
  }

  async get<T>(kind: KubeKind<T>, ref: ObjectKey): Promise<T | undefined> {
    return this.#call<T>({ method: 'GET', path: objectPath(kind, ref) }).catch(ignoreNotFound);
  }

  async getScale(kind: KubeKind<unknown>, ref: ObjectKey): Promise<Scale | undefined> {
    return this.#call<Scale>({ method: 'GET', path: objectPath(kind, ref, 'scale') }).catch(ignoreNotFound);
  }

  /** Looks a kind up by discovery. Returns `undefined` unless it exists, is namespaced and has a scale subresource. */
  async scalableKind(apiVersion: string, kind: string): Promise<KubeKind<unknown> | undefined> {
    const group = this.#call<V1APIResourceList>({ method: 'GET', path: groupPath(apiVersion) });
    const resources = (await group.catch(ignoreNotFound))?.resources ?? [];
    const hasScale = (plural: string) => resources.some(({ name }) => name === `${plural}/scale`);
    const found = resources.find((it) => it.kind === kind && it.namespaced && hasScale(it.name));
    return found && { apiVersion, kind, plural: found.name, namespaced: true };
  }

  async list<T>(kind: KubeKind<T>, options: ListOptions = {}): Promise<T[]> {
    const items: T[] = [];
    for await (const page of this.pages(kind, options)) items.push(...page.items);
    return items;
  }

  /** Yields at least one page. Items get the `apiVersion` and `kind` that lists of built-in objects leave out. */
  async *pages<T>(kind: KubeKind<T>, options: ListOptions, signal?: AbortSignal): AsyncGenerator<ListPage<T>> {
    const { namespace, labelSelector, fieldSelector } = options;
    const path = collectionPath(kind, namespace);
    let continueToken: string | undefined;
    do {
      const query = {
        labelSelector,
        fieldSelector,
        limit: PAGE_SIZE,
        continue: continueToken,
        resourceVersion: options.stale && !continueToken ? 0 : undefined,
      };
      const { items, metadata } = await this.#call<ListResponse<T>>({ method: 'GET', path, query, signal });
      yield { items: (items ?? []).map((item) => withTypeMeta(kind, item)), resourceVersion: metadata.resourceVersion };
      continueToken = metadata.continue;
    } while (continueToken);
  }

  /**
   * Makes one watch request, and returns when the server ends it. Throws if the connection breaks or stays silent, or
   * if the server sends an ERROR event.
   */
  async *watch<T>(kind: KubeKind<T>, options: WatchOptions): AsyncGenerator<WatchEvent<T>> {
    const { namespace, signal, ...rest } = options;
    const query = { ...rest, watch: true, allowWatchBookmarks: true };
    const request = { method: 'GET', path: collectionPath(kind, namespace), query, signal } as const;
    const maxSilenceMs = options.timeoutSeconds * SILENCE_MS_PER_TIMEOUT_SECOND + SILENCE_MARGIN_MS;
    for await (const line of this.#transport.streamJson(request, maxSilenceMs)) {
      const event = line as WatchEvent<T> | { type: 'ERROR'; object: KubeStatus };
      if (event.type === 'ERROR') throw KubeError.fromStatus(event.object);
      yield event;
    }
  }

  async create<T extends KubeObject>(kind: KubeKind<T>, object: NoInfer<T>): Promise<T> {
    const path = collectionPath(kind, object.metadata.namespace);
    return this.#call({ method: 'POST', path, query: FIELD_MANAGER_QUERY, body: withTypeMeta(kind, object) });
  }

  /**
   * Makes a forced server-side apply. It takes over fields that another manager owns, and removes the fields that this
   * manager set before and now omits.
   */
  async apply<T>(kind: KubeKind<T>, object: KubeObject | (NoInfer<T> & KubeObject)): Promise<T> {
    return this.#call({
      method: 'PATCH',
      path: objectPath(kind, object.metadata),
      query: { ...FIELD_MANAGER_QUERY, force: true },
      contentType: 'application/apply-patch+yaml',
      body: withTypeMeta(kind, object),
    });
  }

  async patch<T>(kind: KubeKind<T>, ref: ObjectKey, body: unknown, { type, subresource }: PatchOptions): Promise<T> {
    const path = objectPath(kind, ref, subresource);
    return this.#call({ method: 'PATCH', path, query: FIELD_MANAGER_QUERY, contentType: PATCH_TYPES[type], body });
  }

  /** Fails with 409 if the object carries a resourceVersion that is no longer the stored one. */
  async replace<T extends KubeObject>(kind: KubeKind<T>, object: NoInfer<T>): Promise<T> {
    return this.#call({
      method: 'PUT',
      path: objectPath(kind, object.metadata),
      query: FIELD_MANAGER_QUERY,
      body: withTypeMeta(kind, object),
    });
  }

  /** Succeeds if the object is already gone. */
  async delete(kind: KubeKind<unknown>, ref: ObjectKey, options: DeleteOptions = {}): Promise<void> {
    const { uid, resourceVersion, ...rest } = options;
    const body = { apiVersion: 'v1', kind: 'DeleteOptions', preconditions: { uid, resourceVersion }, ...rest };
    await this.#call({ method: 'DELETE', path: objectPath(kind, ref), body }).catch(ignoreNotFound);
  }

  /** Fails the requests that are in flight, and closes the connections. */
  close(): void {
    this.#transport.close();
  }

  #call<T>(request: KubeRequest): Promise<T> {
    return this.#transport.requestJson(request) as Promise<T>;
  }
}

function withTypeMeta<T>({ apiVersion, kind }: KubeKind<unknown>, object: T): T {
  return { apiVersion, kind, ...object };
}

function ignoreNotFound(error: unknown): undefined {
  if (error instanceof KubeError && error.status === 404) return undefined;
  throw error;
}
