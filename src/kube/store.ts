import type { KubeObject } from '../api/kubernetes.ts';
import { keyOf } from '../api/resource.ts';

export type Change<T> = [before: T | undefined, after: T | undefined];

/**
 * What a watch has shown, with the results of our own writes laid over it until the watch catches up.
 * Reads see both. Changes come from the watch alone, so a write of ours hides nobody else's change.
 * Assumes that the resource versions of one kind are integers that grow, as they are with etcd.
 */
export class Store<T extends KubeObject> {
  readonly #watched = new Map<string, T>();
  readonly #written = new Map<string, T>();
  readonly #byIndex = new Map<string, Map<string, T>>();
  readonly #index: (object: T) => string[];
  /** How far the watch has come. */
  #version = '';

  constructor(index: (object: T) => string[]) {
    this.#index = index;
  }

  get(namespace: string | undefined, name: string): T | undefined {
    return this.#read(keyOf({ metadata: { namespace, name } }));
  }

  list(): T[] {
    return [...new Map([...this.#watched, ...this.#written]).values()];
  }

  indexed(indexKey: string): T[] {
    return [...(this.#byIndex.get(indexKey)?.values() ?? [])];
  }

  /** A write that the watch has passed is either here already, or has since been changed or deleted. */
  remember(object: T): void {
    const key = keyOf(object);
    const version = versionOf(object);
    if (!isNewer(version, this.#version) || !isNewer(version, versionOf(this.#read(key)))) return;
    this.#edit(key, () => this.#written.set(key, object));
  }

  /** Takes in one watch event. */
  observe(object: T, deleted: boolean): Change<T>[] {
    this.#version = versionOf(object);
    return this.#set(keyOf(object), deleted ? undefined : object);
  }

  /** Takes in a bookmark. A write that the watch passed without showing it is outside the selection. */
  advance(version: string): void {
    this.#version = version;
    this.#forgetWrites((object) => !isNewer(versionOf(object), version));
  }

  /** Takes in a whole list, and returns how it differs from what the watch had shown. */
  replace(objects: T[], version: string): Change<T>[] {
    const restoredFromBackup = isNewer(this.#version, version);
    if (restoredFromBackup) this.#forgetWrites(() => true);
    this.advance(version);
    const listed = new Map(objects.map((object) => [keyOf(object), object]));
    const keys = new Set([...this.#watched.keys(), ...listed.keys()]);
    return [...keys].flatMap((key) => this.#set(key, listed.get(key)));
  }

  #read(key: string): T | undefined {
    return this.#written.get(key) ?? this.#watched.get(key);
  }

  #set(key: string, after: T | undefined): Change<T>[] {
    const before = this.#watched.get(key);
    this.#edit(key, () => {
      if (after) this.#watched.set(key, after);
      else this.#watched.delete(key);
      if (!isNewer(versionOf(this.#written.get(key)), this.#version)) this.#written.delete(key);
    });
    return changes(before, after);
  }

  #forgetWrites(matches: (object: T) => boolean): void {
    for (const [key, object] of this.#written) {
      if (matches(object)) this.#edit(key, () => this.#written.delete(key));
    }
  }

  /** Keeps the index true across an edit of one key. */
  #edit(key: string, edit: () => void): void {
    const before = this.#read(key);
    edit();
    const after = this.#read(key);
    for (const indexKey of before ? this.#index(before) : []) {
      const members = this.#byIndex.get(indexKey);
      members?.delete(key);
      if (members?.size === 0) this.#byIndex.delete(indexKey);
    }
    if (!after) return;
    for (const indexKey of this.#index(after)) {
      this.#byIndex.set(indexKey, (this.#byIndex.get(indexKey) ?? new Map<string, T>()).set(key, after));
    }
  }
}

function changes<T extends KubeObject>(before: T | undefined, after: T | undefined): Change<T>[] {
  if (before && after && before.metadata.uid !== after.metadata.uid) {
    return [
      [before, undefined],
      [undefined, after],
    ];
  }
  return versionOf(before) === versionOf(after) ? [] : [[before, after]];
}

export function versionOf(object: KubeObject | undefined): string {
  return object?.metadata.resourceVersion ?? '';
}

function isNewer(version: string, than: string): boolean {
  return version.length === than.length ? version > than : version.length > than.length;
}
