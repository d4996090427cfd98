/**
 * Tests everyday events that must not stop the scaler. A pod processes 100 records a second, and the target is 30 s.
 */
import { range, sum } from 'd3-array';
import { REFERENCE } from '../../../bench/simulator/setups.ts';
import { Scaler } from '../../../src/scaling/scaler.ts';
import { evenly, play } from '../../support/scaling.ts';

const THREE = { ...REFERENCE, partitions: 3 };
const CRASH = { reason: 'CrashLoop', message: 'pod old keeps exiting' };
const rebalanceAt = (moment) => (group, second) => second === moment && group.rebalance(second);

describe('after a rebalance that ends in the same assignment', () => {
  test('a slow rise in load is followed', () => {
    const load = (second) => evenly(48 + second / 5);
    const { late, replicas } = play(2400, load, { disturb: rebalanceAt(50) });
    expect([late, replicas.at(-1)]).toEqual([0, 6]);
  });

  test('a fall in load is followed', () => {
    const load = (second) => evenly(second > 100 && second < 400 ? 960 : 48);
    expect(play(600, load, { disturb: rebalanceAt(300) }).replicas.at(-1)).toBe(1);
  });
});

test('a failing pod that the workload does not need does not block scaling', () => {
  const { replicas, states } = play(300, () => evenly(360), { alter: (it) => ({ ...it, podProblem: CRASH }) });
  expect(replicas.at(-1)).toBe(4);
  expect(states.at(-1).reason).toBe('KeepingUp');
});

test('one pod that never runs is named, and made up for', () => {
  const disturb = (group, second) => {
    if (second === 100) group.pods[0].joinsAt = Infinity;
  };
  const alter = (it) => ({ ...it, podProblem: it.at >= 100 ? CRASH : undefined });
  const { states, recommendation } = play(900, () => evenly(360), { initial: 4, min: 4, disturb, alter });
  expect(states).toContainEqual(CRASH);
  expect(recommendation.lagSeconds).toBeLessThan(30);
});

test('no pods are added while all pods fail', () => {
  const disturb = (group) => {
    for (const pod of group.pods) pod.joinsAt = Infinity;
  };
  const { replicas, recommendation } = play(900, () => evenly(360), {
    disturb,
    alter: (it) => ({ ...it, podProblem: CRASH }),
  });
  expect([Math.max(...replicas), recommendation.state]).toEqual([1, CRASH]);
});

describe('with a poison record in one of three partitions', () => {
  const stopAt = (offset) => (it) => ({ ...it, read: Math.min(it.read, offset) });
  const poisoned = (sample) => ({ ...sample, positions: sample.positions.with(0, stopAt(8000)(sample.positions[0])) });

  test('it shrinks once the others have drained', () => {
    const load = (second) => () => (second < 300 ? 80 : 0);
    const { replicas, recommendation } = play(600, load, { setup: THREE, initial: 3, alter: poisoned });
    expect([replicas[90], replicas.at(-1), recommendation.state.reason]).toEqual([3, 1, 'StuckPartition']);
  });

  test('it shrinks with poison records in two of them too', () => {
    const alter = (sample) => ({
      ...sample,
      positions: sample.positions.map((it, at) => (at ? stopAt(23_990)(it) : it)),
    });
    const load = (second) => () => (second < 300 ? 80 : 0);
    expect(play(600, load, { setup: THREE, initial: 3, alter }).replicas.at(-1)).toBe(1);
  });

  test('it goes back if the consumer that meets the record stops reading its other partitions', () => {
    const load = (second) => () => (second < 300 ? 80 : 10);
    const disturb = (group) => {
      const owner = group.pods.find(({ queues }) => queues.includes(group.queues[0]));
      if (group.queues[0].done < 8000) return;
      for (const queue of owner?.queues ?? []) {
        queue.frozenAt ??= queue.committed;
        queue.committed = queue.frozenAt;
        queue.done = queue.frozenAt;
      }
      for (const queue of group.queues) if (!owner?.queues.includes(queue)) queue.frozenAt = undefined;
    };
    const alter = (sample, group) => ({
      ...sample,
      positions: sample.positions.map((it, index) => stopAt(group.queues[index].frozenAt ?? Infinity)(it)),
    });
    const { replicas } = play(1500, load, { setup: THREE, initial: 3, disturb, alter });
    expect(Math.min(...replicas)).toBeLessThan(3);
    expect(new Set(replicas.slice(300, 1000))).toEqual(new Set([3]));
  });
});

describe('three topics of one partition each', () => {
  const topics = ['a', 'b', 'c'].map((name) => ({ name, partitions: 1 }));
  const run = (assignsAcrossTopics) =>
    play(400, () => () => 80, { setup: { ...THREE, assignor: 'sticky' }, policy: { topics, assignsAcrossTopics } });

  test('get three pods from an assignor that spreads them', () => {
    expect(run(true).recommendation).toMatchObject({ replicas: 3, state: { reason: 'KeepingUp' } });
  });

  test('get one from the range assignor, and status names the cure', () => {
    expect(run(false).recommendation).toMatchObject({
      replicas: 1,
      state: { reason: 'AtMaximum', message: expect.stringContaining('cooperative-sticky') },
    });
  });
});

/** A group that reads `rate` records a second of each partition, where 200 arrive. */
function overloaded(partitions, replicas, membership, rate) {
  const scaler = new Scaler();
  const policy = { min: 1, max: partitions, targetSeconds: 30, topics: [{ name: 't', partitions }] };
  return range(900).map((at) => {
    const positions = range(partitions).map((partition) => ({
      read: rate(partition) * at,
      end: at < 20 ? 0 : 200 * at + 6000,
    }));
    const sample = { at, positions, replicas, ready: replicas, membership: { rebalancing: false, ...membership } };
    return scaler.recommend(
      { ...sample, positions: positions.map((it) => ({ ...it, read: Math.min(it.read, it.end) })) },
      policy,
    );
  });
}

test('with three consumers in each pod and every partition taken, it is at its maximum', () => {
  const recommendation = overloaded(6, 2, { members: 6, owners: range(6) }, () => 100);
  expect(new Set(recommendation.map(({ replicas }) => replicas))).toEqual(new Set([2]));
  expect(recommendation.at(-1).state).toEqual({
    reason: 'AtMaximum',
    message: expect.stringMatching(/a consumer for each/),
  });
});

test.each([
  ['its members are given nothing', { members: 1, others: 2 }],
  ['no member subscribes to its topic', { members: 0, others: 3 }],
])('a shared group gets no pods if %s, and that is named', (_how, members) => {
  const recommendation = overloaded(6, 1, { ...members, owners: range(6).fill(-1) }, () => 0);
  expect(sum(recommendation, ({ replicas }) => replicas - 1)).toBe(0);
  expect(recommendation.at(-1).state).toEqual({
    reason: 'NotAssigned',
    message: expect.stringMatching(/topic "t".*groupId/),
  });
});

test('a partition that nobody is given does not keep pods from the others', () => {
  const recommendation = overloaded(6, 1, { members: 1, owners: [0, 0, 0, 0, 0, -1] }, (partition) =>
    partition < 5 ? 20 : 0,
  );
  expect(recommendation.at(-1).replicas).toBeGreaterThan(1);
});

test('a group with three consumers in each pod scales up from zero to no more pods than can have work', () => {
  const scaler = new Scaler({ consumerCapacity: 100, consumersPerPod: 3 });
  const policy = { min: 0, max: 12, targetSeconds: 30, topics: [{ name: 't', partitions: 12 }] };
  const recommend = (at, end) =>
    scaler.recommend({ at, replicas: 0, ready: 0, positions: range(12).map(() => ({ read: 0, end })) }, policy);
  recommend(0, 0);
  expect(recommend(1, 9000).replicas).toBe(4);
});

describe('a burst on a group whose capacity is not known', () => {
  const policy = {
    min: 1,
    max: 2,
    topics: [{ name: 'orders', partitions: 2 }],
    external: false,
    pooled: false,
    targetSeconds: 30,
    downAfterSeconds: 0,
  };
  /** One record waits on each partition, and 3,000 more arrive at second 60. The workload stays at one pod. */
  function recommended(seconds, readAt = () => 0) {
    const scaler = new Scaler();
    const membership = { rebalancing: false, owners: [], members: 0 };
    return seconds.map((at) => {
      const positions = Array(2).fill({ read: readAt(at), end: at < 60 ? 1 : 3001 });
      return scaler.recommend({ at, positions, membership, replicas: 1, ready: 0 }, policy).replicas;
    });
  }

  test('is still answered when a busy operator gets to it half a minute later', () => {
    expect(recommended(range(90)).slice(59)).toEqual([1, ...Array(30).fill(2)]);
  });

  test('is answered when it arrives in a gap between samples', () => {
    expect(recommended([...range(58), 64]).at(-1)).toBe(2);
  });

  test('needs no answer once it has been processed', () => {
    expect(recommended(range(90), (at) => (at < 70 ? 0 : 3001)).at(-1)).toBe(1);
  });
});
