/** Foretells surges from the times of earlier ones. */
import type { Surge } from '../api/learned.ts';

/** A scheduled job starts a few seconds early or late, and takes longer to reach its full rate on some days. */
const JITTER = { seconds: 15, ofPeriod: 0.01 };
/** The commonest period that is too long to hold pods for. */
const DAY_SECONDS = 24 * 3600;

export interface Expected {
  /** Its `at` is when it is due. */
  surge: Surge;
  /** By how many seconds it may be early or late. */
  jitter: number;
}

export interface Outlook {
  expected: Expected[];
  /** Surges that follow no rhythm, and so may return at any time. */
  irregular: Surge[];
}

export const lengthOf = ({ records, rate }: Surge) => (rate > 0 ? records / rate : 0);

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
 * Two surges suggest a period, and three confirm it. A rhythm ends when a surge stays away.
 * `past` is oldest first, and `horizon` is how long an irregular surge counts.
 */
export function outlookOf(past: Surge[], now: number, horizon: number): Outlook {
  const isAhead = ({ surge, jitter }: Expected) => now <= surge.at + jitter + lengthOf(surge);
  const hasBeen = ({ surge, jitter }: Expected) => past.some(({ at }) => Math.abs(at - surge.at) <= jitter);
  const regular = new Set<Surge>();
  const expected: Expected[] = [];
  for (const [index, last] of [...past.entries()].reverse()) {
    for (const before of past.slice(0, index).reverse()) {
      if (regular.has(last)) break;
      const period = last.at - before.at;
      const chain = chainOf(past, last, period);
      const next = { surge: largestOf(chain, last.at + period), jitter: jitterOf(period) };
      const isConfirmed = chain.length >= 3;
      const isSuggested = index === past.length - 1 && before === past.at(-2) && period > horizon;
      if (!isAhead(next) || hasBeen(next) || !(isConfirmed || isSuggested)) continue;
      expected.push(next);
      if (isConfirmed) chain.forEach((surge) => regular.add(surge));
    }
  }
  const others = past.filter((surge) => !regular.has(surge));
  const tomorrow = others.map((it) => ({ surge: { ...it, at: it.at + DAY_SECONDS }, jitter: jitterOf(DAY_SECONDS) }));
  return {
    expected: [...expected, ...tomorrow.filter((it) => isAhead(it) && !hasBeen(it))],
    irregular: others.filter((it) => now - it.at <= horizon + lengthOf(it)),
  };
}
