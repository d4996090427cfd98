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

const REPEAT_AFTER_MS = 10 * 60_000;
const MOST_REMEMBERED = 4096;
const MOST_UNSENT = 4096;
const MOST_REASON_BYTES = 128;
const MOST_MESSAGE_BYTES = 1024;

/** Writes the events that `kubectl describe` shows. They are best effort: one that cannot be written is logged. */
export class EventRecorder {
  readonly #client: Pick<KubeClient, 'create'>;
  readonly #log: Logger;
  readonly #limit = pLimit(4);
  readonly #unsent = new Set<Promise<void>>();
  /** The last event for each object and reason, oldest first. */
  readonly #latest = new Map<string, EventContent & { at: number }>();

  constructor(client: Pick<KubeClient, 'create'>, log: Logger) {
    this.#client = client;
    this.#log = log;
  }

  /** Returns at once and never throws. Says nothing if it said the same for this object and reason last time, lately. */
  record(object: KubeObject, { type, reason, message }: EventContent): void {
    const notice = {
      type,
      reason: truncate(reason, MOST_REASON_BYTES),
      message: truncate(message, MOST_MESSAGE_BYTES),
    };
    const { uid, namespace, name } = object.metadata;
    const key = `${uid ?? `${namespace ?? ''}/${name}`}/${notice.reason}`;
    if (this.#isRepeat(key, notice)) return;
    const lost = (error: unknown) => {
      this.#latest.delete(key);
      this.#log.warn('could not record an event', { namespace, name, reason, note: notice.message, error });
    };
    if (this.#unsent.size >= MOST_UNSENT) {
      lost('too many events are waiting');
      return;
    }
    this.#remember(key, notice);
    const event = toEvent(object, notice);
    const sent: Promise<void> = this.#limit(() => this.#client.create(events, event))
      .then(() => undefined, lost)
      .finally(() => this.#unsent.delete(sent));
    this.#unsent.add(sent);
  }

  /** Resolves when what was recorded has been written, or after `limitMs`: a dead API server must not hold up a stop. */
  async flush(limitMs = 3000): Promise<void> {
    let timer: NodeJS.Timeout | undefined;
    await Promise.race([Promise.all(this.#unsent), new Promise((resolve) => (timer = setTimeout(resolve, limitMs)))]);
    clearTimeout(timer);
  }

  #isRepeat(key: string, { type, message }: EventContent): boolean {
    const last = this.#latest.get(key);
    return last?.type === type && last.message === message && Date.now() - last.at < REPEAT_AFTER_MS;
  }

  #remember(key: string, notice: EventContent): void {
    this.#latest.delete(key);
    this.#latest.set(key, { ...notice, at: Date.now() });
    if (this.#latest.size > MOST_REMEMBERED) this.#latest.delete(this.#latest.keys().next().value as string);
  }
}

function toEvent({ apiVersion, kind, metadata }: KubeObject, notice: EventContent): KubeEvent {
  const { namespace, name, uid, resourceVersion } = metadata;
  const now = new Date();
  const prefix = name.slice(0, 200).replace(/[.-]+$/, '');
  return {
    metadata: {
      namespace: namespace ?? 'default',
      name: `${prefix}.${now.getTime().toString(16)}${randomBytes(4).toString('hex')}`,
    },
    involvedObject: { apiVersion, kind, namespace, name, uid, resourceVersion },
    ...notice,
    source: { component: FIELD_MANAGER },
    reportingComponent: FIELD_MANAGER,
    firstTimestamp: now.toISOString(),
    lastTimestamp: now.toISOString(),
    count: 1,
  };
}

/** Cuts between characters, never inside one. */
function truncate(text: string, mostBytes: number): string {
  if (Buffer.byteLength(text) <= mostBytes) return text;
  const { read } = new TextEncoder().encodeInto(text, new Uint8Array(mostBytes - '...'.length));
  return `${text.slice(0, read)}...`;
}
