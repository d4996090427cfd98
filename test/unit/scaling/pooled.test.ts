/** The scaler on one backlog that all pods share. */
import { Scaler } from '../../../src/scaling/scaler.ts';

const GOAL = { min: 1, max: 20, targetSeconds: 30, pooled: true, topics: [{ name: 't', partitions: 1 }] };

/** Pods take five seconds to start. `capacityOf` gives what so many process together. */
function play(rateAt, capacityOf, oldestAt = () => undefined) {
  const [scaler, sizes, ends] = [new Scaler(), [1], [0]];
  let [read, advice, worst] = [0, undefined, 0];
  for (let at = 1; at < 900; at++) {
    const ready = Math.min(...sizes.slice(-5));
    ends.push(ends.at(-1) + rateAt(at));
    read = Math.min(ends.at(-1) - Number(oldestAt(at) !== undefined), read + capacityOf(ready));
    const since = oldestAt(at) ?? ends.findIndex((end) => end > read);
    const membership = { rebalancing: false, owners: [-1], members: ready };
    advice = scaler.recommend(
      { at, positions: [{ read, end: ends.at(-1), since }], replicas: sizes.at(-1), ready, membership },
      GOAL,
    );
    sizes.push(advice.replicas);
    worst = Math.max(worst, advice.lagSeconds ?? 0);
  }
  return { sizes, advice, worst };
}

test('it takes more pods than there are partitions, about as many as the load needs, and gives them back', () => {
  const { sizes, worst, advice } = play(
    (at) => (at > 100 && at < 600 ? 600 : 50),
    (pods) => 100 * pods,
  );
  expect(sizes[550]).toBeGreaterThanOrEqual(5);
  expect(sizes[550]).toBeLessThanOrEqual(8);
  expect([worst <= GOAL.targetSeconds, sizes.at(-1), advice.capacity]).toEqual([true, 1, expect.closeTo(100, -1.5)]);
});

test('it stops adding pods where one hot key is the limit', () => {
  const { sizes } = play(
    () => 150,
    () => 100,
  );
  expect(Math.min(...sizes.slice(300))).toBeLessThanOrEqual(2);
  expect(sizes.slice(300).filter((size) => size === GOAL.max).length).toBeLessThan(150);
});

test('one record that is never acknowledged is named, and gets no pods', () => {
  const { sizes, advice } = play(
    () => 50,
    (pods) => 100 * pods,
    (at) => (at > 100 ? 100 : undefined),
  );
  expect([Math.max(...sizes), advice.state.reason]).toEqual([1, 'StuckPartition']);
});
