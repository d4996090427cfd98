import type { KubeObject } from '../api/kubernetes.ts';
import type { Logger } from '../telemetry/log.ts';
import type { KubeClient, Selection, WatchEvent } from './client.ts';
import { follow } from './follow.ts';
import type { Kind } from './kinds.ts';
import { Store, versionOf, type Change } from './store.ts';

export interface CacheOptions<T> extends Selection {
  /** Cuts an object down to what is read. It must keep the name, namespace, uid and resourceVersion. */
  trim?: (object: T) => T;
  /** The keys under which `indexed` finds an object. */
  index?: (object: T) => string[];
  /** Called for each change that the watch shows, our own writes included, once reads see it. */
  onChange: (before: T | undefined, after: T | undefined) => void;
  log: Logger;
  /** The longest that one watch request lasts. A silent connection is given up a quarter later. */
  watchSeconds?: number;
}

const LAST_APPLIED = 'kubectl.kubernetes.io/last-applied-configuration';

/**
 * A copy of the selected objects of one kind, kept current through any outage.
 * Objects are shared between readers, who must not change them.
 */
export class WatchCache<T extends KubeObject> {
  readonly #client: KubeClient;
  readonly #kind: Kind<T>;
  readonly #options: CacheOptions<T>;
  readonly #log: Logger;
  readonly #store: Store<T>;
  readonly #stop = new AbortController();
  readonly #refusal = Promise.withResolvers<undefined>();
  /** Resolves if the API server ever refuses the list for lack of rights. The cache keeps trying. */
  readonly forbidden = this.#refusal.promise;
  #started: Promise<void> | undefined;
  #synced = false;

  constructor(client: KubeClient, kind: Kind<T>, options: CacheOptions<T>) {
    this.#client = client;
    this.#kind = kind;
    this.#options = options;
    this.#log = options.log.child({ kind: kind.kind, namespace: options.namespace });
    this.#store = new Store((object) => this.#guard('index', object, () => options.index?.(object)) ?? []);
  }

  /** Resolves at the first complete list, however long that takes, or on `stop`, with `synced` still false. */
  start(): Promise<void> {
    const { namespace, labelSelector, watchSeconds = 40 } = this.#options;
    this.#started ??= new Promise((resolve) => {
      void follow(this.#client, this.#kind, {
        selection: { namespace, labelSelector },
        watchSeconds,
        slim: (object) => this.#slim(object),
        onList: (objects, version) => {
          const changes = this.#store.replace(objects, version);
          this.#synced = true;
          this.#report(changes);
          resolve();
        },
        onEvent: (event) => this.#observe(event),
        onForbidden: () => this.#refusal.resolve(undefined),
        signal: this.#stop.signal,
        log: this.#log,
      }).then(resolve);
    });
    return this.#started;
  }

  /** Ends the watch for good. What was cached can still be read. */
  stop(): void {
    this.#stop.abort();
  }

  /** Whether the first list has arrived. It stays true through an outage. */
  get synced(): boolean {
    return this.#synced;
  }

  get(namespace: string | undefined, name: string): T | undefined {
    return this.#store.get(namespace, name);
  }

  list(): T[] {
    return this.#store.list();
  }

  indexed(key: string): T[] {
    return this.#store.indexed(key);
  }

  /**
   * Lets reads see the result of our own write at once, unless something newer is known, a deletion included.
   * `onChange` is called later, when the watch shows the write.
   */
  remember(object: T): void {
    this.#store.remember(this.#slim(object));
  }

  #observe({ type, object }: WatchEvent<T>): void {
    if (type === 'BOOKMARK') this.#store.advance(versionOf(object));
    else this.#report(this.#store.observe(object, type === 'DELETED'));
  }

  #report(changes: Change<T>[]): void {
    for (const [before, after] of changes) {
      this.#guard('onChange', after ?? before, () => this.#options.onChange(before, after));
    }
  }

  #slim(object: T): T {
    const bare = withoutBookkeeping(object);
    return this.#guard('trim', bare, () => this.#options.trim?.(bare)) ?? bare;
  }

  /** An object that a callback cannot handle must not stop the watch for all the others. */
  #guard<Result>(callback: string, object: T | undefined, call: () => Result): Result | undefined {
    try {
      return call();
    } catch (error) {
      this.#log.error(`${callback} failed`, {
        namespace: object?.metadata.namespace,
        name: object?.metadata.name,
        error,
      });
      return undefined;
    }
  }
}

/** These two are often larger than the rest of the object. */
function withoutBookkeeping<T extends KubeObject>(object: T): T {
  const metadata = without(object.metadata, 'managedFields');
  if (metadata.annotations) metadata.annotations = without(metadata.annotations, LAST_APPLIED);
  return { ...object, metadata };
}

/** Copies, because `delete` would turn the object into a hash table several times its size. */
function without<T extends object>(object: T, omitted: string): T {
  return Object.fromEntries(Object.entries(object).filter(([name]) => name !== omitted)) as T;
}
