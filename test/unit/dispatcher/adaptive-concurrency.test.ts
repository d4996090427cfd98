/** A dispatcher with an endless backlog, against models of an application. */
import { mean, minIndex } from 'd3-array';
import { randomExponential, randomLcg } from 'd3-random';
import { AdaptiveConcurrency } from '../../../src/dispatcher/adaptive-concurrency.ts';

/** `respond(open, now)` gives a request's latency, or `undefined` for a 429. The result describes the second half. */
function play(seconds, respond, { max = 64, demand = Infinity } = {}) {
  const adaptive = new AdaptiveConcurrency(max, 0);
  const open = [];
  const late = [];
  for (let now = 0; now < 1000 * seconds;) {
    while (open.length < Math.min(demand, adaptive.limit)) {
      const latency = respond(open.filter((it) => it.latency).length + 1, now);
      open.push({ latency, endsAt: now + (latency ?? 1), round: adaptive.begin(open.length + 1) });
    }
    const [{ latency, endsAt, round }] = open.splice(
      minIndex(open, (it) => it.endsAt),
      1,
    );
    now = endsAt;
    if (latency) adaptive.finished(round, latency, now);
    else adaptive.overloaded(round, now);
    if (now > 500 * seconds) late.push({ limit: adaptive.limit, latency });
  }
  return {
    limit: mean(late, (it) => it.limit),
    perSecond: late.filter((it) => it.latency).length / (seconds / 2),
    refused: mean(late, (it) => (it.latency ? 0 : 1)),
  };
}

const queueing = (workers, ms) => (open) => ms * Math.max(1, open / workers);

test('an application that keeps its speed gets the maximum within a second', () => {
  expect(play(2, () => 20).limit).toBe(64);
});

test.each([1, 4, 10])('a database with %d connections is kept busy, and gets no long queue', (workers) => {
  const { limit, perSecond } = play(600, queueing(workers, 50));
  expect(limit).toBeLessThan(3 * workers + 2);
  expect(perSecond).toBeGreaterThan(0.9 * workers * 20);
});

test('an application that slows down under load is held near its best rate', () => {
  const thrashing = (open) => 20 * Math.max(1, open / 12) ** 2;
  expect(play(120, thrashing).perSecond).toBeGreaterThan(0.75 * 12 * 50);
});

test('an application that answers 429 above five requests is seldom asked for more', () => {
  const { refused, perSecond } = play(60, (open) => (open > 5 ? undefined : 20));
  expect(refused).toBeLessThan(0.05);
  expect(perSecond).toBeGreaterThan(0.7 * 5 * 50);
});

test('an application that becomes slower at any load keeps its concurrency', () => {
  expect(play(30, (_, now) => (now < 5000 ? 10 : 200)).limit).toBe(64);
});

test('the limit comes back after an outage', () => {
  expect(play(40, (_, now) => (now > 2000 && now < 10_000 ? undefined : 20)).limit).toBe(64);
});

test.each([1, 2, 3])('noise in the latency is not taken for queueing (seed %d)', (seed) => {
  const random = randomLcg(seed);
  const exponential = randomExponential.source(random)(1 / 50);
  expect(play(120, () => 1 + exponential()).limit).toBeGreaterThan(48);
  expect(play(120, () => (random() < 0.05 ? 1000 : 10)).limit).toBeGreaterThan(40);
});

test('a limit that is never reached does not rise', () => {
  expect(play(60, () => 20, { demand: 2 }).limit).toBe(8);
});

test('a maximum of one stays one', () => {
  expect(play(200, () => 20, { max: 1 }).limit).toBe(1);
});
