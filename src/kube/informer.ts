/**
 * An informer, as in client-go: an in-memory copy of the selected objects of one kind, which a watch keeps current
 * through any outage. It calls a handler for each change.
 */
import type { KubeObject } from '../api/kubernetes.ts';
import type { Logger } from '../telemetry/log.ts';
import type { KubeClient, ListOptions, WatchEvent } from './client.ts';
import type { KubeKind } from './kinds.ts';
import { runReflector } from './reflector.ts';
import { ObjectStore, resourceVersionOf, type ObjectChange } from './store.ts';

export interface InformerOptions<T> extends ListOptions {
  /**
   * Reduces an object to the fields that are read, before it is stored. The result must keep the name, namespace, uid
   * and resourceVersion.
   */
  transform?: (object: T) => T;
  /** Returns the index keys under which `byIndex` finds an object. */
  index?: (object: T) => string[];
  /** Called for each change that the watch delivers, including our own writes, after the store has been updated. */
  onChange: (before: T | undefined, after: T | undefined) => void;
  log: Logger;
  /** The maximum duration of one watch request. A connection that stays silent a quarter longer is abandoned. */
  watchSeconds?: number;
}

const DEFAULT_WATCH_SECONDS = 40;
const LAST_APPLIED = 'kubectl.kubernetes.io/last-applied-configuration';

/** All readers share the cached objects, so they must not modify them. */
export class Informer<T extends KubeObject> {
  readonly #client: KubeClient;
  readonly #kind: KubeKind<T>;
  readonly #options: InformerOptions<T>;
  readonly #log: Logger;
  readonly #store: ObjectStore<T>;
  readonly #stop = new AbortController();
  readonly #forbidden = Promise.withResolvers<undefined>();
  /** Resolves if the API server ever answers with 403 Forbidden. The informer keeps retrying all the same. */
  readonly forbidden = this.#forbidden.promise;
  #started: Promise<void> | undefined;
  #synced = false;

  constructor(client: KubeClient, kind: KubeKind<T>, options: InformerOptions<T>) {
    this.#client = client;
    this.#kind = kind;
    this.#options = options;
    this.#log = options.log.child({ kind: kind.kind, namespace: options.namespace });
    this.#store = new ObjectStore((object) => this.#callSafely('index', object, () => options.index?.(object)) ?? []);
  }

  /**
   * Resolves when the first complete list has arrived, however long that takes. If `stop` is called before then, it
   * resolves with `hasSynced` still false.
   */
  start(): Promise<void> {
    const { namespace, labelSelector, watchSeconds = DEFAULT_WATCH_SECONDS } = this.#options;
    this.#started ??= new Promise((resolve) => {
      void runReflector(this.#client, this.#kind, {
        listOptions: { namespace, labelSelector },
        watchSeconds,
        transform: (object) => this.#transform(object),
        onList: (objects, version) => {
          const changes = this.#store.replace(objects, version);
          this.#synced = true;
          this.#notify(changes);
          resolve();
        },
        onEvent: (event) => this.#handleEvent(event),
        onForbidden: () => this.#forbidden.resolve(undefined),
        signal: this.#stop.signal,
        log: this.#log,
      }).then(resolve);
    });
    return this.#started;
  }

  /** Ends the watch permanently. The cached objects can still be read. */
  stop(): void {
    this.#stop.abort();
  }

  /** Whether the first list has arrived. It stays true through an outage. */
  get hasSynced(): boolean {
    return this.#synced;
  }

  get(namespace: string | undefined, name: string): T | undefined {
    return this.#store.get(namespace, name);
  }

  list(): T[] {
    return this.#store.list();
  }

  byIndex(key: string): T[] {
    return this.#store.byIndex(key);
  }

  /**
   * Makes the result of our own write visible to reads at once, unless a newer version or a deletion is already known.
   * `onChange` is called later, when the watch delivers the write.
   */
  recordWrite(object: T): void {
    this.#store.recordWrite(this.#transform(object));
  }

  #handleEvent({ type, object }: WatchEvent<T>): void {
    if (type === 'BOOKMARK') this.#store.applyBookmark(resourceVersionOf(object));
    else this.#notify(this.#store.applyEvent(object, type === 'DELETED'));
  }

  #notify(changes: ObjectChange<T>[]): void {
    for (const [before, after] of changes) {
      this.#callSafely('onChange', after ?? before, () => this.#options.onChange(before, after));
    }
  }

  #transform(object: T): T {
    const stripped = withoutBookkeeping(object);
    return this.#callSafely('transform', stripped, () => this.#options.transform?.(stripped)) ?? stripped;
  }

  /** Logs an error that a callback throws, so that one bad object does not stop the watch for all the others. */
  #callSafely<Result>(callback: string, object: T | undefined, call: () => Result): Result | undefined {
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

/** Drops `managedFields` and kubectl's last-applied annotation, which are often larger than the rest of the object. */
function withoutBookkeeping<T extends KubeObject>(object: T): T {
  const metadata = without(object.metadata, 'managedFields');
  if (metadata.annotations) metadata.annotations = without(metadata.annotations, LAST_APPLIED);
  return { ...object, metadata };
}

/** Returns a copy, because after a `delete` V8 would store the object as a hash table of several times the size. */
function without<T extends object>(object: T, omitted: string): T {
  return Object.fromEntries(Object.entries(object).filter(([name]) => name !== omitted)) as T;
}
