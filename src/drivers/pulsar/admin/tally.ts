/**
 * Turns a partition's backlog from entries into messages. An entry is a batch of any size, and the broker counts a backlog
 * only in entries. It counts arrivals in both, though, so their history tells how many messages the last entries hold.
 */
export interface Counters {
  messages: number;
  entries: number;
}

const MOST_POINTS = 256;

export class Tally {
  /** Since the first sample. They never fall, though the broker's counters start again whenever it loads the topic. */
  #points: Counters[] = [{ messages: 0, entries: 0 }];
  /** As the broker last gave them. */
  counters: Counters;

  constructor(counters: Counters) {
    this.counters = counters;
  }

  get total(): Counters {
    return this.#points.at(-1) ?? { messages: 0, entries: 0 };
  }

  add(now: Counters): void {
    const restarted = now.messages < this.counters.messages || now.entries < this.counters.entries;
    const base = restarted ? { messages: 0, entries: 0 } : this.counters;
    const { messages, entries } = this.total;
    this.counters = now;
    if (now.messages === base.messages && now.entries === base.entries) return;
    this.#points.push({
      messages: messages + now.messages - base.messages,
      entries: entries + now.entries - base.entries,
    });
    if (this.#points.length > MOST_POINTS)
      this.#points = this.#points.filter((_, at) => at % 2 === 0 || at > MOST_POINTS / 2);
  }

  /** The messages in the last `backlog` entries. `perOlderEntry` is for those that came before the first sample. */
  messagesIn(backlog: number, perOlderEntry: number): number {
    const { messages, entries } = this.total;
    const first = entries - backlog;
    if (backlog === 0) return 0;
    if (first < 0) return Math.round(messages - first * perOlderEntry);

    const at = this.#points.findLastIndex((point) => point.entries <= first);
    const [from = this.total, to = from] = this.#points.slice(at, at + 2);
    const before =
      from.messages + ((to.messages - from.messages) * (first - from.entries)) / (to.entries - from.entries || 1);
    return Math.max(backlog, Math.round(messages - before));
  }
}
