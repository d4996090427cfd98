import { setTimeout as sleep } from 'node:timers/promises';
import type { KubeObject } from '../api/kubernetes.ts';
import type { Logger } from '../telemetry/log.ts';
import type { KubeClient, Selection, WatchEvent } from './client.ts';
import { KubeError } from './error.ts';
import type { Kind } from './kinds.ts';
import { versionOf } from './store.ts';

export interface Follower<T> {
  selection: Selection;
  /** Each watch request lasts between half of this and all of it. */
  watchSeconds: number;
  /** Applied to each object as it arrives, so that a long list is never held whole. */
  slim: (object: T) => T;
  onList: (objects: T[], resourceVersion: string) => void;
  onEvent: (event: WatchEvent<T>) => void;
  onForbidden: () => void;
  signal: AbortSignal;
  log: Logger;
}

const FIRST_RETRY_MS = 100;
const LONGEST_RETRY_MS = 5000;
/** A watch that lasted this long worked, however it ended. */
const HEALTHY_MS = 900;

/**
 * Lists, then watches from there, until the signal aborts. It never fails and misses nothing:
 * after a cut, silence or a 429 it resumes at the last version seen, and after any other refusal it lists again.
 */
export async function follow<T extends KubeObject>(client: KubeClient, kind: Kind<T>, follower: Follower<T>) {
  const { selection, slim, signal, log } = follower;
  let version: string | undefined;
  let failures = 0;

  async function list(): Promise<string> {
    const objects: T[] = [];
    let listedAt = '';
    for await (const page of client.pages(kind, selection, signal)) {
      objects.push(...page.items.map((object) => slim(object)));
      listedAt = page.resourceVersion;
    }
    if (!signal.aborted) follower.onList(objects, listedAt);
    return listedAt;
  }

  async function watch(resourceVersion: string): Promise<void> {
    const timeoutSeconds = Math.ceil(jitter(follower.watchSeconds));
    const began = performance.now();
    const lasted = () => performance.now() - began >= HEALTHY_MS;
    try {
      const options = { ...selection, resourceVersion, timeoutSeconds, signal };
      for await (const { type, object } of client.watch(kind, options)) {
        if (signal.aborted) return;
        version = versionOf(object);
        follower.onEvent({ type, object: type === 'BOOKMARK' ? object : slim(object) });
      }
      if (!lasted()) throw new Error('the server ended the watch at once');
    } finally {
      if (lasted()) failures = 0;
    }
  }

  async function recover(error: unknown): Promise<void> {
    if (signal.aborted) return;
    const refusal = error instanceof KubeError ? error : undefined;
    if (refusal && refusal.status !== 429) version = undefined;
    if (refusal?.status === 403) follower.onForbidden();
    const backOff = jitter(Math.min(FIRST_RETRY_MS * 2 ** failures++, LONGEST_RETRY_MS));
    const retryInMs = Math.round(Math.max(backOff, refusal?.retryAfterMs ?? 0));
    if (refusal?.status === 410) log.debug('watch fell behind: listing again', { error });
    else if (refusal?.status === 404) log.warn(`the cluster has no ${kind.plural}: install the CRD`, { retryInMs });
    else log.warn('watch failed', { error, retryInMs });
    await sleep(retryInMs, undefined, { signal }).catch(() => undefined);
  }

  while (!signal.aborted) {
    try {
      version ??= await list();
      await watch(version);
    } catch (error) {
      await recover(error);
    }
  }
}

function jitter(most: number): number {
  return most * (1 - Math.random() / 2);
}
