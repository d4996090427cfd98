/** Keeps a member in its group while it holds an assignment, and tells when that must end. */
import { setTimeout as sleep } from 'node:timers/promises';
import { Code } from '../../kafka/codes.ts';
import { hasCode } from '../../kafka/errors.ts';
import { isPassing } from '../connection.ts';
import type { HeartbeatThread } from './heartbeat-thread/thread.ts';
import type { Member } from './member.ts';
import { isDisplaced, type Membership, type Seat } from './membership.ts';

const BEAT_EVERY_MS = 500;
const LAYOUT_EVERY_MS = 5000;

export interface Verdicts {
  /** The partitions are still this member's, but it should finish and join again. */
  handOver(why: string): void;
  /** They may be another's by now. */
  lose(why: string): void;
  fail(error: unknown): void;
}

export class Pulse {
  readonly #membership: Membership;
  readonly #verdicts: Verdicts;
  readonly #sessionMs: number;
  readonly #thread: HeartbeatThread;
  #heardAt: number;
  /** The monotonic clock stops while a machine is suspended. */
  #heardOn: number;

  constructor({ membership, settings, heartbeatThread }: Member, seat: Seat, verdicts: Verdicts, signal: AbortSignal) {
    this.#membership = membership;
    this.#verdicts = verdicts;
    this.#sessionMs = settings.sessionTimeoutMs;
    this.#thread = heartbeatThread;
    heartbeatThread.standFor(membership.identity);
    signal.addEventListener('abort', () => heartbeatThread.standFor(undefined), { once: true });
    [this.#heardAt, this.#heardOn] = [seat.heardAt, Date.now() - (performance.now() - seat.heardAt)];
    void this.#repeat(BEAT_EVERY_MS, signal, () => this.#beat());
    // A heartbeat may hang for longer than the session has left.
    void this.#repeat(BEAT_EVERY_MS / 2, signal, () => this.isAlive());
    void this.#repeat(LAYOUT_EVERY_MS, signal, async () => {
      if ((await membership.layout()) !== seat.layout)
        verdicts.handOver('a topic has gained partitions, or has been made again');
    });
  }

  /** To be asked before each record, since a process that was frozen runs its handlers before its timers. */
  isAlive(): boolean {
    const silentMs = Math.max(performance.now() - this.#heardAt, Date.now() - this.#heardOn);
    const limitMs = this.#sessionMs - BEAT_EVERY_MS;
    const alive = silentMs < limitMs || this.#thread.silentMs < limitMs;
    if (!alive) this.#verdicts.lose('the broker has not answered for a whole session');
    return alive;
  }

  async #beat(): Promise<void> {
    const sent = [performance.now(), Date.now()] as const;
    await this.#membership.heartbeat().catch((error: unknown) => {
      if (!hasCode(error, Code.RebalanceInProgress)) throw error;
      this.#verdicts.handOver('the group is rebalancing');
    });
    [this.#heardAt, this.#heardOn] = sent;
  }

  async #repeat(everyMs: number, signal: AbortSignal, step: () => unknown): Promise<void> {
    while (await sleep(everyMs, true, { signal }).catch(() => false)) {
      try {
        await step();
      } catch (error) {
        if (isDisplaced(error)) this.#verdicts.lose('the group has dropped this member');
        else if (!isPassing(error)) this.#verdicts.fail(error);
      }
    }
  }
}
