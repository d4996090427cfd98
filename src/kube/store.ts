/**
 * The indexed storage behind an informer. It contains what the watch has delivered, overlaid with the results of our
 * own writes until the watch catches up, so that a reconcile reads its own writes.
 */
import type { KubeObject } from '../api/kubernetes.ts';
import { keyOf } from '../api/resource.ts';

export type ObjectChange<T> = [before: T | undefined, after: T | undefined];

/**
 * Reads see both the watched objects and our own writes. Changes are reported from the watch alone, so one of our
 * writes never hides a change that somebody else made.
 *
 * The store assumes that the resource versions of one kind are increasing integers, as they are with etcd.
 */
export class ObjectStore<T extends KubeObject> {
  readonly #watched = new Map<string, T>();
  readonly #written = new Map<string, T>();
  readonly #index = new Map<string, Map<string, T>>();
  readonly #indexKeysOf: (object: T) => string[];
  /** The resource version that the watch has reached. */
  #version = '';

  constructor(indexKeysOf: (object: T) => string[]) {
    this.#indexKeysOf = indexKeysOf;
  }

  get(namespace: string | undefined, name: string): T | undefined {
    return this.#read(keyOf({ metadata: { namespace, name } }));
  }

  list(): T[] {
    return [...new Map([...this.#watched, ...this.#written]).values()];
  }

  byIndex(indexKey: string): T[] {
    return [...(this.#index.get(indexKey)?.values() ?? [])];
  }

  /**
   * Records the result of our own write. It is ignored if the watch has already passed its version, because the object
   * is then either in the store or has since been changed or deleted.
   */
  recordWrite(object: T): void {
    const key = keyOf(object);
    const version = resourceVersionOf(object);
    if (!isNewer(version, this.#version) || !isNewer(version, resourceVersionOf(this.#read(key)))) return;
    this.#edit(key, () => this.#written.set(key, object));
  }

  /** Applies one watch event, and returns the changes that it made. */
  applyEvent(object: T, deleted: boolean): ObjectChange<T>[] {
    this.#version = resourceVersionOf(object);
    return this.#set(keyOf(object), deleted ? undefined : object);
  }

  /**
   * Advances to the version of a bookmark. If the watch has passed one of our writes without delivering it, that object
   * does not match the selector, so it is dropped.
   */
  applyBookmark(version: string): void {
    this.#version = version;
    this.#forgetWrites((object) => !isNewer(resourceVersionOf(object), version));
  }

  /** Replaces the contents with a complete list, and returns how the list differs from what the watch had delivered. */
  replace(objects: T[], version: string): ObjectChange<T>[] {
    const restoredFromBackup = isNewer(this.#version, version);
    if (restoredFromBackup) this.#forgetWrites(() => true);
    this.applyBookmark(version);
    const listed = new Map(objects.map((object) => [keyOf(object), object]));
    const keys = new Set([...this.#watched.keys(), ...listed.keys()]);
    return [...keys].flatMap((key) => this.#set(key, listed.get(key)));
  }

  #read(key: string): T | undefined {
    return this.#written.get(key) ?? this.#watched.get(key);
  }

  #set(key: string, after: T | undefined): ObjectChange<T>[] {
    const before = this.#watched.get(key);
    this.#edit(key, () => {
      if (after) this.#watched.set(key, after);
      else this.#watched.delete(key);
      if (!isNewer(resourceVersionOf(this.#written.get(key)), this.#version)) this.#written.delete(key);
    });
    return changesBetween(before, after);
  }

  #forgetWrites(matches: (object: T) => boolean): void {
    for (const [key, object] of this.#written) {
      if (matches(object)) this.#edit(key, () => this.#written.delete(key));
    }
  }

  /** Runs an edit of one key, and updates the index to match. */
  #edit(key: string, edit: () => void): void {
    const before = this.#read(key);
    edit();
    const after = this.#read(key);
    for (const indexKey of before ? this.#indexKeysOf(before) : []) {
      const members = this.#index.get(indexKey);
      members?.delete(key);
      if (members?.size === 0) this.#index.delete(indexKey);
    }
    if (!after) return;
    for (const indexKey of this.#indexKeysOf(after)) {
      const members = this.#index.get(indexKey) ?? new Map<string, T>();
      members.set(key, after);
      this.#index.set(indexKey, members);
    }
  }
}

/** An object that was recreated with a new uid is reported as a deletion and an addition. */
function changesBetween<T extends KubeObject>(before: T | undefined, after: T | undefined): ObjectChange<T>[] {
  if (before && after && before.metadata.uid !== after.metadata.uid) {
    return [
      [before, undefined],
      [undefined, after],
    ];
  }
  return resourceVersionOf(before) === resourceVersionOf(after) ? [] : [[before, after]];
}

export function resourceVersionOf(object: KubeObject | undefined): string {
  return object?.metadata.resourceVersion ?? '';
}

/** Compares two decimal strings as integers, which may be too large for a JavaScript number. */
function isNewer(version: string, than: string): boolean {
  return version.length === than.length ? version > than : version.length > than.length;
}
