/** Writes the Kubernetes events that `kubectl describe` shows, in the background and without repeating itself. */
import { randomBytes } from 'node:crypto';
import pLimit from 'p-limit';
import type { KubeObject } from '../api/kubernetes.ts';
import type { Logger } from '../telemetry/log.ts';
import { FIELD_MANAGER, type KubeClient } from './client.ts';
import { events, type KubeEvent } from './kinds.ts';

export interface EventContent {
  type: 'Normal' | 'Warning';
  reason: string;
  message: string;
}

/** An identical event is suppressed for this long. */
const REPEAT_AFTER_MS = 10 * 60_000;
/** These two limits bound the recorder's memory, also while the API server does not answer. */
const MAX_REMEMBERED_EVENTS = 4096;
const MAX_PENDING_EVENTS = 4096;
const MAX_REASON_BYTES = 128;
const MAX_MESSAGE_BYTES = 1024;
const MAX_CONCURRENT_WRITES = 4;
/** An event's name starts with the object's name, and must leave room for a suffix within 253 characters. */
const MAX_NAME_PREFIX_LENGTH = 200;

/** Events are best effort: an event that cannot be written is logged and dropped. */
export class EventRecorder {
  readonly #client: Pick<KubeClient, 'create'>;
  readonly #log: Logger;
  readonly #limit = pLimit(MAX_CONCURRENT_WRITES);
  readonly #pending = new Set<Promise<void>>();
  /** The last event for each object and reason, oldest first. */
  readonly #latest = new Map<string, EventContent & { at: number }>();

  constructor(client: Pick<KubeClient, 'create'>, log: Logger) {
    this.#client = client;
    this.#log = log;
  }

  /**
   * Returns at once and never throws. The event is skipped if it is identical to the last event for this object and
   * reason, and that one is recent.
   */
  record(object: KubeObject, { type, reason, message }: EventContent): void {
    const content = {
      type,
      reason: truncate(reason, MAX_REASON_BYTES),
      message: truncate(message, MAX_MESSAGE_BYTES),
    };
    const { uid, namespace, name } = object.metadata;
    const key = `${uid ?? `${namespace ?? ''}/${name}`}/${content.reason}`;
    if (this.#isRepeat(key, content)) return;
    const onFailure = (error: unknown) => {
      this.#latest.delete(key);
      this.#log.warn('could not record an event', { namespace, name, reason, note: content.message, error });
    };
    if (this.#pending.size >= MAX_PENDING_EVENTS) {
      onFailure('too many events are waiting');
      return;
    }
    this.#remember(key, content);
    const event = toEvent(object, content);
    const write: Promise<void> = this.#limit(() => this.#client.create(events, event))
      .then(() => undefined, onFailure)
      .finally(() => this.#pending.delete(write));
    this.#pending.add(write);
  }

  /**
   * Resolves when the recorded events have been written, or after `timeoutMs`, so that an API server that is down
   * cannot delay a shutdown.
   */
  async flush(timeoutMs = 3000): Promise<void> {
    let timer: NodeJS.Timeout | undefined;
    const timeout = new Promise((resolve) => {
      timer = setTimeout(resolve, timeoutMs);
    });
    await Promise.race([Promise.all(this.#pending), timeout]);
    clearTimeout(timer);
  }

  #isRepeat(key: string, { type, message }: EventContent): boolean {
    const last = this.#latest.get(key);
    return last?.type === type && last.message === message && Date.now() - last.at < REPEAT_AFTER_MS;
  }

  #remember(key: string, content: EventContent): void {
    // Deleting the key first moves it to the end of the map, so the first key is always the oldest.
    this.#latest.delete(key);
    this.#latest.set(key, { ...content, at: Date.now() });
    if (this.#latest.size > MAX_REMEMBERED_EVENTS) this.#latest.delete(this.#latest.keys().next().value as string);
  }
}

function toEvent({ apiVersion, kind, metadata }: KubeObject, content: EventContent): KubeEvent {
  const { namespace, name, uid, resourceVersion } = metadata;
  const now = new Date();
  const prefix = name.slice(0, MAX_NAME_PREFIX_LENGTH).replace(/[.-]+$/, '');
  return {
    metadata: {
      namespace: namespace ?? 'default',
      name: `${prefix}.${now.getTime().toString(16)}${randomBytes(4).toString('hex')}`,
    },
    involvedObject: { apiVersion, kind, namespace, name, uid, resourceVersion },
    ...content,
    source: { component: FIELD_MANAGER },
    reportingComponent: FIELD_MANAGER,
    firstTimestamp: now.toISOString(),
    lastTimestamp: now.toISOString(),
    count: 1,
  };
}

/** Shortens text to at most `maxBytes` of UTF-8, without splitting a character. */
function truncate(text: string, maxBytes: number): string {
  if (Buffer.byteLength(text) <= maxBytes) return text;
  const { read } = new TextEncoder().encodeInto(text, new Uint8Array(maxBytes - '...'.length));
  return `${text.slice(0, read)}...`;
}
