/** Sends a member's heartbeats while it has an assignment, and reports when the assignment must end. */
import { setTimeout as sleep } from 'node:timers/promises';
import { ErrorCode } from '../../kafka/error-codes.ts';
import { hasCode } from '../../kafka/errors.ts';
import { isRetriable } from '../retry.ts';
import type { ConsumerContext } from './context.ts';
import type { HeartbeatThread } from './heartbeat-thread/thread.ts';
import { needsRejoin, type Assignment, type Membership } from './membership.ts';

const HEARTBEAT_INTERVAL_MS = 500;
const TOPIC_CHECK_INTERVAL_MS = 5000;

export interface HeartbeatListener {
  /** The partitions still belong to this member, but it should finish its records and join again. */
  onRevoked(reason: string): void;
  /** The partitions may already belong to another member. */
  onLost(reason: string): void;
  onFatal(error: unknown): void;
}

export class Heartbeat {
  readonly #membership: Membership;
  readonly #listener: HeartbeatListener;
  /** A record that started after a longer silence could still be running when its partition moves. */
  readonly #maxSilenceMs: number;
  readonly #thread: HeartbeatThread | undefined;
  #lastContactAt: number;
  /** The wall clock is checked too, because the monotonic clock stops while a machine is suspended. */
  #lastContactWallClock: number;

  constructor(
    { membership, settings, heartbeatThread, remote }: ConsumerContext,
    assignment: Assignment,
    listener: HeartbeatListener,
    signal: AbortSignal,
  ) {
    this.#membership = membership;
    this.#listener = listener;
    this.#maxSilenceMs = settings.sessionTimeoutMs - HEARTBEAT_INTERVAL_MS - (remote?.attemptMs ?? 0);
    this.#thread = heartbeatThread;
    heartbeatThread?.setIdentity(membership.identity);
    signal.addEventListener('abort', () => heartbeatThread?.setIdentity(undefined), { once: true });
    this.#lastContactAt = assignment.lastContactAt;
    this.#lastContactWallClock = Date.now() - (performance.now() - assignment.lastContactAt);
    void this.#repeat(HEARTBEAT_INTERVAL_MS, signal, () => this.#sendHeartbeat());
    // The session is checked in a loop of its own, because a heartbeat may hang for longer than the session has left.
    void this.#repeat(HEARTBEAT_INTERVAL_MS / 2, signal, () => this.isAlive());
    void this.#repeat(TOPIC_CHECK_INTERVAL_MS, signal, async () => {
      if ((await membership.topicFingerprint()) !== assignment.topicFingerprint)
        listener.onRevoked('a topic has gained partitions, or has been recreated');
    });
  }

  /**
   * Whether the session is still valid. Call it before each record, because a process that was frozen resumes its
   * handlers before its timers.
   */
  isAlive(): boolean {
    const silentMs = Math.max(performance.now() - this.#lastContactAt, Date.now() - this.#lastContactWallClock);
    const alive = silentMs < this.#maxSilenceMs || (this.#thread?.silentMs ?? Infinity) < this.#maxSilenceMs;
    if (!alive) this.#listener.onLost('the broker has not answered for a whole session');
    return alive;
  }

  async #sendHeartbeat(): Promise<void> {
    const sentAt = performance.now();
    const sentAtWallClock = Date.now();
    await this.#membership.heartbeat().catch((error: unknown) => {
      if (!hasCode(error, ErrorCode.RebalanceInProgress)) throw error;
      this.#listener.onRevoked('the group is rebalancing');
    });
    this.#lastContactAt = sentAt;
    this.#lastContactWallClock = sentAtWallClock;
  }

  async #repeat(everyMs: number, signal: AbortSignal, step: () => unknown): Promise<void> {
    while (await sleep(everyMs, true, { signal }).catch(() => false)) {
      try {
        await step();
      } catch (error) {
        if (needsRejoin(error)) this.#listener.onLost('the group has dropped this member');
        else if (!isRetriable(error)) this.#listener.onFatal(error);
      }
    }
  }
}
