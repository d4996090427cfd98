/** Tests the scaler on one backlog that all pods share. */
import { Scaler } from '../../../src/scaling/scaler.ts';

const POLICY = { min: 1, max: 20, targetSeconds: 30, pooled: true, topics: [{ name: 't', partitions: 1 }] };

/** Pods take five seconds to start. `capacityOf` returns what a number of pods process together. */
function play(rateAt, capacityOf, oldestAt = () => undefined) {
  const scaler = new Scaler();
  const sizes = [1];
  const ends = [0];
  let read = 0;
  let recommendation;
  let worst = 0;
  for (let at = 1; at < 900; at++) {
    const ready = Math.min(...sizes.slice(-5));
    ends.push(ends.at(-1) + rateAt(at));
    const unacknowledged = oldestAt(at) === undefined ? 0 : 1;
    read = Math.min(ends.at(-1) - unacknowledged, read + capacityOf(ready));
    const since = oldestAt(at) ?? ends.findIndex((end) => end > read);
    const membership = { rebalancing: false, owners: [-1], members: ready };
    recommendation = scaler.recommend(
      { at, positions: [{ read, end: ends.at(-1), since }], replicas: sizes.at(-1), ready, membership },
      POLICY,
    );
    sizes.push(recommendation.replicas);
    worst = Math.max(worst, recommendation.lagSeconds ?? 0);
  }
  return { sizes, recommendation, worst };
}

test('it takes more pods than there are partitions, about as many as the load needs, and gives them back', () => {
  const { sizes, worst, recommendation } = play(
    (at) => (at > 100 && at < 600 ? 600 : 50),
    (pods) => 100 * pods,
  );
  expect(sizes[550]).toBeGreaterThanOrEqual(5);
  expect(sizes[550]).toBeLessThanOrEqual(8);
  expect([worst <= POLICY.targetSeconds, sizes.at(-1), recommendation.capacity]).toEqual([
    true,
    1,
    expect.closeTo(100, -1.5),
  ]);
});

test('it stops adding pods where one hot key is the limit', () => {
  const { sizes } = play(
    () => 150,
    () => 100,
  );
  expect(Math.min(...sizes.slice(300))).toBeLessThanOrEqual(2);
  expect(sizes.slice(300).filter((size) => size === POLICY.max).length).toBeLessThan(150);
});

test('one record that is never acknowledged is named, and gets no pods', () => {
  const { sizes, recommendation } = play(
    () => 50,
    (pods) => 100 * pods,
    (at) => (at > 100 ? 100 : undefined),
  );
  expect([Math.max(...sizes), recommendation.state.reason]).toEqual([1, 'StuckPartition']);
});
