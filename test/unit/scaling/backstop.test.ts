/** Tests that the backstop works whatever has happened to the group, and whatever the scaler has estimated. */
import fc from 'fast-check';
import { REFERENCE } from '../../../bench/simulator/setups.ts';
import { FALL_AFTER_SECONDS, RISE_AFTER_SECONDS, RISKY_FALL_AFTER_SECONDS } from '../../../src/scaling/backstop.ts';
import { INCURABLE_REASONS } from '../../../src/scaling/diagnose.ts';
import { play } from '../../support/scaling.ts';

const KINDS = ['rebalance', 'restart', 'dead pod', 'gap', 'reset back', 'reset forward', 'rollout'];
const EVENTFUL_SECONDS = 900;

const scenarios = fc.record({
  partitions: fc.integer({ min: 2, max: 12 }),
  commit: fc.constantFrom(1, 5, 20),
  start: fc.constantFrom(3, 10, 20),
  assignor: fc.constantFrom('range', 'round-robin', 'sticky'),
  /** The load, as a fraction of what one pod for each partition can process. */
  load: fc.double({ min: 0.3, max: 0.8, noNaN: true }),
  /** What an earlier operator had measured, which may be far from the truth. */
  storedCapacity: fc.constantFrom(undefined, 1, 100, 1e5),
  events: fc.array(
    fc.record({
      kind: fc.constantFrom(...KINDS),
      at: fc.nat(EVENTFUL_SECONDS),
      seconds: fc.integer({ min: 1, max: 200 }),
      choice: fc.nat(100),
    }),
    { maxLength: 12 },
  ),
});

function applyEvent({ kind, at, seconds, choice }, group, second, start) {
  const { pods, queues } = group;
  // Each pod in turn is replaced by a new one.
  const replaced = kind === 'rollout' && second >= at && pods[(second - at) / (start + 1)];
  if (replaced) replaced.joinsAt = second + start;
  if (second !== at) return;
  if (kind === 'rebalance') group.rebalance(second);
  if (kind === 'dead pod') pods[choice % pods.length].joinsAt = second + seconds;
  for (const queue of kind.startsWith('reset') ? queues : []) {
    queue.done = kind === 'reset forward' ? queue.end : Math.max(0, queue.committed - 10 * seconds);
    queue.committed = queue.done;
  }
}

/** Plays a scenario. `sees` may change each sample before the scaler gets it. */
function playScenario({ load, storedCapacity, events, ...fields }, seconds, loadAt, { initial, sees = (it) => it }) {
  const setup = { ...REFERENCE, ...fields };
  const isInGap = (second) => events.some((it) => it.kind === 'gap' && second >= it.at && second < it.at + it.seconds);
  const lateness = [];
  const result = play(seconds, (second) => () => 100 * loadAt(second, load), {
    setup,
    initial,
    learned: { consumerCapacity: storedCapacity },
    restarts: events.filter(({ kind }) => kind === 'restart').map(({ at }) => at),
    alter: (sample) => (isInGap(sample.at) ? undefined : sees(sample)),
    disturb(group, second) {
      for (const event of events) applyEvent(event, group, second, setup.start);
      lateness[second] = group.queues.some(({ due, done }) => done < due - 1);
    },
  });
  return { ...result, lateness };
}

/** Makes the group appear to rebalance for ever, so that the scaler measures nothing. */
const blind = (sample) => ({ ...sample, membership: { ...sample.membership, rebalancing: sample.at > 5 } });
const FORECASTS = [
  ['the forecast works', undefined],
  ['the forecast is blind', blind],
];

test.each(FORECASTS)('if records stay late and nothing explains it, the size rises, where %s', (_how, sees) => {
  // A gap or a restart starts the backstop's wait again, so the bound counts from the last of them.
  const bound = 2 * RISE_AFTER_SECONDS + 60;
  const property = fc.property(scenarios, (scenario) => {
    const rising = (second, load) => load * Math.min(1, second / 600);
    const { replicas, lateness, states } = playScenario(scenario, 2400, rising, { initial: 1, sees });
    let stuckFor = 0;
    for (let second = 1; second < replicas.length; second++) {
      const isExcused =
        !states[second] ||
        INCURABLE_REASONS.has(states[second].reason) ||
        scenario.events.some(({ kind, at }) => kind === 'restart' && at === second);
      const isStuck = lateness[second] && !isExcused && replicas[second] <= replicas[second - 1];
      stuckFor = isStuck && replicas[second] < scenario.partitions ? stuckFor + 1 : 0;
      if (stuckFor > bound) throw new Error(`at ${second} s, it has been stuck at ${replicas[second]} pods`);
    }
    // A cause that was diagnosed along the way must not remain for ever.
    const couldScaleUp = lateness.at(-1) && replicas.at(-1) < scenario.partitions;
    expect(couldScaleUp && INCURABLE_REASONS.has(states.at(-1).reason)).toBe(false);
  });
  fc.assert(property, { seed: 7, numRuns: 25, endOnFailure: true });
});

test.each(FORECASTS)('if nothing has waited for long, the size falls, where %s', (_how, sees) => {
  const property = fc.property(scenarios, (scenario) => {
    const calmFrom = EVENTFUL_SECONDS + 600;
    const trickle = (second, load) => (second < EVENTFUL_SECONDS ? load : 0.01);
    // A wrong belief in a low capacity makes the fall look risky, which puts it off.
    const seconds = calmFrom + (scenario.storedCapacity === 1 ? RISKY_FALL_AFTER_SECONDS : 2 * FALL_AFTER_SECONDS) + 60;
    const { replicas } = playScenario({ ...scenario, start: 3 }, seconds, trickle, {
      initial: scenario.partitions,
      sees,
    });
    expect(Math.min(...replicas.slice(calmFrom))).toBeLessThan(Math.max(2, replicas[calmFrom]));
  });
  fc.assert(property, { seed: 8, numRuns: 25, endOnFailure: true });
});

test('a size that the load needs is not questioned again and again', () => {
  const { rebalances, late } = play(3 * 3600, () => () => 16, { initial: 2 });
  expect(late).toBe(0);
  expect(rebalances).toBeLessThanOrEqual(10);
});

test('a recommendation of fewer pods that keeps changing is followed in the end', () => {
  const waves = (second) => (second % 70 < 25 ? 96 : 0);
  const batches = (second) => (second % 40 === 0 ? 250 : 0);
  expect(play(3000, (second) => () => (second < 600 ? waves : batches)(second)).replicas.at(-1)).toBeLessThan(6);
});
