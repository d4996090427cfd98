/**
 * Converts a partition's backlog from entries into messages. An entry is a batch of any size, and the broker counts a
 * backlog only in entries. But it counts arrivals in both units, so the history of those counters shows how many
 * messages the newest entries contain.
 */

export interface ArrivalCounters {
  messages: number;
  entries: number;
}

const MAX_POINTS = 256;

export class CounterHistory {
  /**
   * The totals since the first sample. They never decrease, although the broker's counters restart whenever it loads
   * the topic.
   */
  #points: ArrivalCounters[] = [{ messages: 0, entries: 0 }];
  /** The counters as the broker last reported them. */
  counters: ArrivalCounters;

  constructor(counters: ArrivalCounters) {
    this.counters = counters;
  }

  get total(): ArrivalCounters {
    return this.#points.at(-1) ?? { messages: 0, entries: 0 };
  }

  add(latest: ArrivalCounters): void {
    const restarted = latest.messages < this.counters.messages || latest.entries < this.counters.entries;
    const base = restarted ? { messages: 0, entries: 0 } : this.counters;
    const { messages, entries } = this.total;
    this.counters = latest;
    if (latest.messages === base.messages && latest.entries === base.entries) return;
    this.#points.push({
      messages: messages + latest.messages - base.messages,
      entries: entries + latest.entries - base.entries,
    });
    if (this.#points.length > MAX_POINTS) {
      // Every second point of the older half is dropped, so that recent history stays precise.
      this.#points = this.#points.filter((_, index) => index % 2 === 0 || index > MAX_POINTS / 2);
    }
  }

  /**
   * Estimates the messages in the newest `backlog` entries. Each entry from before the first sample counts as
   * `perOlderEntry` messages.
   */
  messagesIn(backlog: number, perOlderEntry: number): number {
    const { messages, entries } = this.total;
    const first = entries - backlog;
    if (backlog === 0) return 0;
    if (first < 0) return Math.round(messages - first * perOlderEntry);

    // The backlog begins between two points, so the count of the messages before it is interpolated.
    const index = this.#points.findLastIndex((point) => point.entries <= first);
    const from = this.#points[index] ?? this.total;
    const to = this.#points[index + 1] ?? from;
    const entriesBetween = to.entries - from.entries || 1;
    const messagesBefore = from.messages + ((to.messages - from.messages) * (first - from.entries)) / entriesBetween;
    return Math.max(backlog, Math.round(messages - messagesBefore));
  }
}
