/** The list-and-watch loop that feeds an informer, which client-go calls a reflector. */
import { setTimeout as sleep } from 'node:timers/promises';
import type { KubeObject } from '../api/kubernetes.ts';
import type { Logger } from '../telemetry/log.ts';
import type { KubeClient, ListOptions, WatchEvent } from './client.ts';
import { KubeError } from './error.ts';
import type { KubeKind } from './kinds.ts';
import { resourceVersionOf } from './store.ts';

export interface ReflectorOptions<T> {
  listOptions: ListOptions;
  /** Each watch request lasts a random time between half of this and all of it. */
  watchSeconds: number;
  /** Applied to each object as it arrives, so that a long list is never in memory at its full size. */
  transform: (object: T) => T;
  onList: (objects: T[], resourceVersion: string) => void;
  onEvent: (event: WatchEvent<T>) => void;
  onForbidden: () => void;
  signal: AbortSignal;
  log: Logger;
}

const INITIAL_BACKOFF_MS = 100;
const MAX_BACKOFF_MS = 5000;
/** A watch that stayed open this long counts as a success and resets the backoff, however it ended. */
const MIN_HEALTHY_WATCH_MS = 900;

/**
 * Lists the objects, and then watches from the list's version until the signal aborts. It never rejects and misses no
 * change. After a broken connection, a silent one or a 429, it resumes at the last version that it saw. After any other
 * error response, it lists again.
 */
export async function runReflector<T extends KubeObject>(
  client: KubeClient,
  kind: KubeKind<T>,
  options: ReflectorOptions<T>,
) {
  const { listOptions, transform, signal, log } = options;
  let version: string | undefined;
  let failures = 0;

  async function list(): Promise<string> {
    const objects: T[] = [];
    let listVersion = '';
    for await (const page of client.pages(kind, listOptions, signal)) {
      objects.push(...page.items.map((object) => transform(object)));
      listVersion = page.resourceVersion;
    }
    if (!signal.aborted) options.onList(objects, listVersion);
    return listVersion;
  }

  async function watch(resourceVersion: string): Promise<void> {
    const timeoutSeconds = Math.ceil(jitter(options.watchSeconds));
    const startedAt = performance.now();
    const wasHealthy = () => performance.now() - startedAt >= MIN_HEALTHY_WATCH_MS;
    try {
      const watchOptions = { ...listOptions, resourceVersion, timeoutSeconds, signal };
      for await (const { type, object } of client.watch(kind, watchOptions)) {
        if (signal.aborted) return;
        version = resourceVersionOf(object);
        options.onEvent({ type, object: type === 'BOOKMARK' ? object : transform(object) });
      }
      if (!wasHealthy()) throw new Error('the server ended the watch at once');
    } finally {
      if (wasHealthy()) failures = 0;
    }
  }

  async function recover(error: unknown): Promise<void> {
    if (signal.aborted) return;
    const apiError = error instanceof KubeError ? error : undefined;
    // Forgetting the version makes the loop list again.
    if (apiError && apiError.status !== 429) version = undefined;
    if (apiError?.status === 403) options.onForbidden();
    const backoffMs = jitter(Math.min(INITIAL_BACKOFF_MS * 2 ** failures, MAX_BACKOFF_MS));
    failures += 1;
    const retryInMs = Math.round(Math.max(backoffMs, apiError?.retryAfterMs ?? 0));
    if (apiError?.status === 410) log.debug('watch fell behind: listing again', { error });
    else if (apiError?.status === 404) log.warn(`the cluster has no ${kind.plural}: install the CRD`, { retryInMs });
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

/** Returns a random number between half of `max` and `max`. */
function jitter(max: number): number {
  return max * (1 - Math.random() / 2);
}
