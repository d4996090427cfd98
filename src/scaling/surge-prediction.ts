/** Predicts surges from the times of earlier ones. */
import type { Surge } from '../api/learned-values.ts';

/** A scheduled job starts a few seconds early or late, and takes longer to reach its full rate on some days. */
const JITTER = { seconds: 15, ofPeriod: 0.01 };
/**
 * A day is the most common period that is too long to keep a reserve for, so every surge is expected again a day later.
 */
const DAY_SECONDS = 24 * 3600;
/** Any two surges suggest a period, so it takes a third to confirm it. */
const SURGES_TO_CONFIRM = 3;

export interface ExpectedSurge {
  /** The predicted surge, whose `at` is the time at which it is due. */
  surge: Surge;
  /** By how many seconds the surge may be early or late. */
  jitter: number;
}

export interface SurgePrediction {
  expected: ExpectedSurge[];
  /** The surges that follow no period, and so may return at any time. */
  irregular: Surge[];
}

export const durationOf = ({ records, rate }: Surge) => (rate > 0 ? records / rate : 0);

const jitterOf = (period: number) => Math.max(JITTER.seconds, JITTER.ofPeriod * period);

const largestOf = (surges: Surge[], at: number): Surge => ({
  at,
  rate: Math.max(...surges.map(({ rate }) => rate)),
  records: Math.max(...surges.map(({ records }) => records)),
});

/** The surges that came at equal intervals up to `last`, without a gap. */
function chainOf(surges: Surge[], last: Surge, period: number): Surge[] {
  const chain = [last];
  for (;;) {
    const due = (chain[0] ?? last).at - period;
    const earlier = surges.find(({ at }) => Math.abs(at - due) <= jitterOf(period));
    if (!earlier || chain.includes(earlier)) return chain;
    chain.unshift(earlier);
  }
}

/**
 * Finds the periods among the `past` surges, which are ordered oldest first. A period ends when a surge fails to come.
 * `horizon` is how long an irregular surge counts. The last two surges are enough for a prediction if they are further
 * apart than that.
 */
export function predictSurges(past: Surge[], now: number, horizon: number): SurgePrediction {
  const isUpcoming = ({ surge, jitter }: ExpectedSurge) => now <= surge.at + jitter + durationOf(surge);
  const hasOccurred = ({ surge, jitter }: ExpectedSurge) => past.some(({ at }) => Math.abs(at - surge.at) <= jitter);
  const regular = new Set<Surge>();
  const expected: ExpectedSurge[] = [];
  for (const [index, last] of [...past.entries()].reverse()) {
    for (const before of past.slice(0, index).reverse()) {
      if (regular.has(last)) break;
      const period = last.at - before.at;
      const chain = chainOf(past, last, period);
      const next = { surge: largestOf(chain, last.at + period), jitter: jitterOf(period) };
      const isConfirmed = chain.length >= SURGES_TO_CONFIRM;
      const isSuggested = index === past.length - 1 && before === past.at(-2) && period > horizon;
      if (!isUpcoming(next) || hasOccurred(next) || !(isConfirmed || isSuggested)) continue;
      expected.push(next);
      if (isConfirmed) chain.forEach((surge) => regular.add(surge));
    }
  }
  const others = past.filter((surge) => !regular.has(surge));
  const tomorrow = others.map((it) => ({ surge: { ...it, at: it.at + DAY_SECONDS }, jitter: jitterOf(DAY_SECONDS) }));
  return {
    expected: [...expected, ...tomorrow.filter((it) => isUpcoming(it) && !hasOccurred(it))],
    irregular: others.filter((it) => now - it.at <= horizon + durationOf(it)),
  };
}
