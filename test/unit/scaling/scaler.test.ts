/**
 * Tests the scaler against a simulated group with 12 partitions, 100 records a second for each pod, and a target of 30
 * s.
 */
import { range } from 'd3-array';
import fc from 'fast-check';
import { scorer } from '../../../bench/simulator/contest.ts';
import { ours } from '../../../bench/simulator/ours.ts';
import { REFERENCE } from '../../../bench/simulator/setups.ts';
import { simulate } from '../../../bench/simulator/simulate.ts';
import { tracesFor } from '../../../bench/simulator/traces.ts';
import { Scaler } from '../../../src/scaling/scaler.ts';

const evenly = (rate) => () => rate / 12;
const from =
  (start, load, before = evenly(48)) =>
  (second) =>
    second < start ? before : load;

/** `load(second)(partition)` is what arrives. `alter` changes what the scaler sees, and `speed` what a pod can do. */
function run(
  seconds,
  load,
  { initial = 1, min = 1, max = 12, commit = 5, alter = (it) => it, speed, restartAt, downAfterSeconds } = {},
) {
  const setup = { ...REFERENCE, commit };
  const arrivals = range(seconds).map((second) => range(12).map((partition) => Math.round(load(second)(partition))));
  const capacity = arrivals.map(() => 100);
  const policy = { min, max, downAfterSeconds, targetSeconds: 30, topics: [{ name: 't', partitions: 12 }] };
  const changes = [];
  const states = new Set();
  let scaler = new Scaler();
  let recommendation;
  const chooseSize = (second, replicas, takeSample) => {
    if (second === restartAt) scaler = new Scaler();
    const sample = takeSample();
    if (speed) capacity[second + 1] = speed(sample.ready, second);
    recommendation = scaler.recommend(alter(sample), policy);
    states.add(recommendation.state.reason);
    if (recommendation.replicas !== replicas) changes.push({ second, ...recommendation });
    return recommendation.replicas;
  };
  const { late } = simulate(setup, { arrivals, capacity }, chooseSize, initial);
  return { late, changes, sizes: changes.map(({ replicas }) => replicas), states, recommendation, scaler };
}

const burstAt = (moment, records) => (second) => (second === moment ? evenly(records) : evenly(0));

test.each([1, 5, 30])('with a commit every %d s, a step in load gets the needed size in one step', (commit) => {
  const { sizes, changes, late } = run(600, from(100, evenly(384), evenly(96)), { commit });
  expect(sizes.at(-1)).toBe(4);
  if (commit <= 5) expect([sizes, late]).toEqual([[4], 0]);
  expect(changes[0].why).toMatch(/^\d+ records are waiting, \d+ arriving a second, and a pod processes about \d+$/);
});

test.each([1, 5, 60])('the saw-tooth of a commit every %d s is not lag', (commit) => {
  const { sizes, states } = run(1200, () => evenly(360), { initial: 4, min: 4, commit });
  expect([sizes, [...states]]).toEqual([[], ['KeepingUp']]);
});

test('it adds a pod only if that relieves the busiest member, and reaches the maximum when that is needed', () => {
  expect(run(300, from(100, evenly(480))).sizes).toEqual([6]);
  expect(run(300, from(100, evenly(960))).sizes.at(-1)).toBe(12);
  expect(run(300, from(100, evenly(1200)), { max: 11 }).recommendation).toMatchObject({
    replicas: 11,
    state: { reason: 'AtMaximum' },
  });
});

test('a burst is answered at once, even before a pod has been measured, and a small one not at all', () => {
  expect(run(20, burstAt(10, 6000)).changes[0].second).toBe(10);
  expect(run(100, burstAt(10, 600)).sizes).toEqual([]);
});

test('it does not shrink in mid-drain, and then shrinks in one step', () => {
  const { changes } = run(400, burstAt(10, 120_000));
  expect(changes.slice(-2)).toMatchObject([{ replicas: 12 }, { replicas: 1 }]);
  expect(changes.at(-1).lag).toBeLessThan(1200);
});

describe('a load that 6 pods handle', () => {
  const lowerFrom300 = (rate, until = Infinity) => {
    const usual = from(50, evenly(480));
    return (second) => (second >= 300 && second < until ? evenly(rate) : usual(second));
  };

  test('keeps them through a dip of a minute', () => {
    expect(run(600, lowerFrom300(360, 360)).sizes).toEqual([6]);
  });

  test('gets fewer once a slight drop has lasted for two minutes', () => {
    const { sizes, changes } = run(600, lowerFrom300(360));
    expect(sizes).toEqual([6, 4]);
    expect(changes[1].second).toBeLessThan(430);
  });

  test('gets fewer within seconds of a sharp drop', () => {
    const { sizes, changes } = run(600, lowerFrom300(48));
    expect(sizes).toEqual([6, 1]);
    expect(changes[1].second).toBeLessThan(325);
  });
});

test('it scales to zero when drained, and up again for the first records', () => {
  const { changes, states } = run(130, burstAt(100, 12), { min: 0 });
  expect(changes).toMatchObject([{ replicas: 0 }, { replicas: 1, second: 100 }]);
  expect(states).toContain('Asleep');
});

test.each([5, 60])('a restart changes nothing under steady load, with a commit every %d s', (commit) => {
  expect(run(500, () => evenly(360), { initial: 4, commit, restartAt: 203, min: 4 }).sizes).toEqual([]);
  expect(
    run(260, () => evenly(360), { initial: 4, commit, restartAt: 203 }).changes.filter(({ second }) => second >= 203),
  ).toEqual([]);
});

describe('lag that pods cannot cure gets none, and is named:', () => {
  test('one hot partition', () => {
    const { sizes, recommendation } = run(
      400,
      from(100, (partition) => (partition === 7 ? 150 : 1)),
    );
    expect([sizes, recommendation.state]).toEqual([
      [],
      { reason: 'HotPartition', message: expect.stringMatching(/^partition 7 of topic "t"/) },
    ]);
  });

  test.each([
    ['while its pod reads on', [3]],
    ['that blocks its pod', [3, 4, 5]],
  ])('a stuck record %s', (_how, partitions) => {
    const alter = (sample) => ({
      ...sample,
      positions: sample.positions.map((it, index) =>
        partitions.includes(index) ? { ...it, read: Math.min(it.read, 6000) } : it,
      ),
    });
    const { changes, recommendation } = run(900, from(100, evenly(360)), { alter });
    expect(changes.map(({ replicas }) => replicas)).toEqual([4]);
    expect(recommendation.state).toEqual({
      reason: 'StuckPartition',
      message: expect.stringMatching(/^partition 3 of topic "t" is stuck at offset 6000/),
    });
  });

  test.each(['CrashLoop', 'Unschedulable'])('pods in %s', (reason) => {
    const nobody = { ready: 0, membership: { rebalancing: false, members: 0, owners: [] } };
    const { sizes, recommendation } = run(300, from(100, evenly(960)), {
      alter: (it) => ({ ...it, ...nobody, podProblem: { reason, message: '' } }),
    });
    expect([sizes, recommendation.state.reason]).toEqual([[], reason]);
  });

  test('consumers that all stop dead', () => {
    const { sizes, recommendation } = run(900, from(100, evenly(360)), {
      speed: (_, second) => (second < 302 ? 100 : 0),
    });
    expect([sizes, recommendation.state.reason]).toEqual([[4], 'StuckPartition']);
  });

  test('a slow database, after one step has shown that; and pods follow once it is fast again', () => {
    const speed = (pods, second) => (second < 400 ? 100 / pods : 100);
    const slow = run(399, from(100, evenly(300)), { speed });
    expect(slow.recommendation).toMatchObject({ replicas: 1, state: { reason: 'SlowDownstream' } });
    expect(run(900, from(100, evenly(300)), { speed }).recommendation.state.reason).toBe('KeepingUp');
  });
});

test('it keeps its size between the batches of a periodic producer', () => {
  const { changes, late } = run(900, (second) => evenly(second % 60 === 30 ? 7200 : 0));
  expect([changes.filter(({ second }) => second > 100), late]).toEqual([[], 0]);
});

test('offsets that skip ahead are not taken for speed', () => {
  const skip = ({ read, end }, at) => ({ read: read + (at >= 300 ? 1e6 : 0), end: end + (at >= 300 ? 1e6 : 0) });
  const alter = (sample) => ({ ...sample, positions: sample.positions.map((it) => skip(it, sample.at)) });
  const { recommendation } = run(320, from(100, evenly(360)), { alter });
  expect(recommendation.capacity).toBeLessThan(150);
});

test('a higher capacity is found, though no backlog would show it', () => {
  const speed = (_, second) => (second < 300 ? 100 : 400);
  expect(run(3600, from(50, evenly(540)), { speed }).recommendation.replicas).toBeLessThanOrEqual(2);
});

test('it learns rates and capacity from offsets alone', () => {
  const { recommendation, scaler } = run(
    300,
    from(50, (partition) => (partition === 0 ? 40 : 20)),
  );
  expect(recommendation.capacity / 100).toBeCloseTo(1, 0.7);
  expect(scaler.rates).toEqual({
    arrival: expect.closeTo(260),
    processing: expect.closeTo(260, -2),
    skew: expect.closeTo(1.85, 1),
  });
});

test('the wait of a backlog that was there before the first sample is unknown, until a timestamp tells it', () => {
  const policy = { min: 1, max: 1, targetSeconds: 30, topics: [{ name: 't', partitions: 1 }] };
  const recommend = (since) =>
    new Scaler().recommend({ at: 1000, positions: [{ read: 0, end: 9, since }], replicas: 1, ready: 1 }, policy);
  expect([recommend(undefined).lagSeconds, recommend(400).lagSeconds]).toEqual([undefined, 600]);
});

test('whatever it is shown, its size is in range and its figures are numbers', () => {
  const step = fc.record({
    gap: fc.constantFrom(0.01, 1, 1, 1, 30),
    moves: fc.array(fc.tuple(fc.constantFrom(0, 0, 1, 50, 1e6), fc.constantFrom(0, 0, 1, 50, 1e6, -100)), {
      minLength: 3,
      maxLength: 3,
    }),
    ready: fc.nat(3),
    membership: fc.option(
      fc.record({
        rebalancing: fc.boolean(),
        members: fc.constant(2),
        owners: fc.array(fc.integer({ min: -1, max: 1 }), { minLength: 3, maxLength: 3 }),
      }),
      { nil: undefined },
    ),
  });
  const property = fc.property(fc.array(step, { maxLength: 120, size: 'max' }), fc.nat(1), (steps, min) => {
    const scaler = new Scaler();
    let sample = { at: 0, replicas: 1, positions: range(3).map(() => ({ read: 0, end: 0 })) };
    for (const { gap, moves, ...rest } of steps) {
      const positions = sample.positions.map(({ read, end }, at) => ({
        end: end + moves[at][0],
        read: Math.max(0, Math.min(end, read + moves[at][1])),
      }));
      sample = { ...sample, ...rest, at: sample.at + gap, positions };
      const {
        replicas,
        lag,
        lagSeconds = 0,
        capacity = 1,
        why,
      } = scaler.recommend(sample, { min, max: 3, targetSeconds: 30, topics: [{ name: 't', partitions: 3 }] });
      expect([min, 1, 2, 3]).toContain(replicas);
      expect([lag, lagSeconds, capacity].every((it) => it >= 0 && it < Infinity) && !/NaN|Infinity/.test(why)).toBe(
        true,
      );
      sample.replicas = replicas;
    }
  });
  fc.assert(property, { seed: 1, numRuns: 200 });
});

test('on the traces of the benchmark, no more than 1% more records are late than at the maximum', () => {
  const traces = tracesFor(REFERENCE, 11).map((trace) => ({ ...trace, arrivals: trace.arrivals.slice(0, 1800) }));
  expect(
    traces.map((trace) => scorer(REFERENCE, trace)(ours(REFERENCE))).filter(({ extraLate }) => extraLate > 1),
  ).toEqual([]);
});

test('scaleDownAfter keeps pods through a shorter lull, and delays neither a step up nor a later step down for good', () => {
  const load = (second) => evenly((second >= 100 && second < 400) || (second >= 700 && second < 1000) ? 500 : 48);
  const eager = run(2400, load);
  const patient = run(2400, load, { downAfterSeconds: 600 });
  expect(eager.sizes).toEqual([6, 1, 6, 1]);
  expect(patient.changes[0]).toEqual(eager.changes[0]);
  expect(patient.changes[1].second).toBeGreaterThanOrEqual(700 + 600);
  expect(patient.sizes.at(-1)).toBe(1);
});
