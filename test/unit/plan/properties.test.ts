/** The planner under crashes after any write, stale caches and dropped events. */
import fc from 'fast-check';
import { plan } from '../../../src/plan/plan.ts';
import { statusOf } from '../../../src/plan/status.ts';
import { podOf } from '../../support/manifests.ts';
import { World } from '../../support/model/world.ts';

const RUNS = { seed: 1, numRuns: 150 };
const oneOf = fc.constantFrom;

const topicOf = (name) =>
  fc.record({
    name: fc.constant(name),
    partitions: oneOf(1, 2, 4),
    replicationFactor: oneOf(1, 2, 3),
    growth: oneOf('Refuse', 'Unordered', 'Unordered'),
    config: fc.record({ 'retention.ms': oneOf(1e9, '2000000000') }),
  });

const eventType = fc
  .record({
    name: oneOf('a', 'b', 'c'),
    topic: oneOf('t', 't', 'u'),
    groupId: oneOf('g', 'h'),
    ordering: oneOf('Global', 'Global', 'PerKey', 'None'),
    paused: oneOf(false, false, false, true),
    minReplicas: oneOf(0, 1, 2),
  })
  .map(({ minReplicas, ...it }) => ({
    ...it,
    ...(it.ordering === 'Global' ? { key: 'k' } : { scaling: { minReplicas } }),
  }));

const goodSpec = fc.record({
  profile: oneOf('Durable', 'Available'),
  topics: fc.tuple(topicOf('t'), topicOf('u')),
  eventTypes: fc.uniqueArray(eventType, {
    minLength: 1,
    maxLength: 2,
    comparator: (a, b) => a.name === b.name || a.groupId === b.groupId,
  }),
  template: oneOf(podOf(), podOf({ image: 'next' })),
});

const withTopic = (fields) => (spec) => ({ ...spec, topics: [{ ...spec.topics[0], ...fields }, spec.topics[1]] });
const spoiler = oneOf(
  withTopic({ partitions: 8, growth: 'Refuse', name: 'new', replicationFactor: 9 }),
  withTopic({ replicationFactor: 4 }),
  withTopic({ config: { 'no.such.key': 1 } }),
  withTopic({ config: { 'min.insync.replicas': 4 } }),
  (spec) => ({ ...spec, template: podOf({ image: 'bad' }) }),
  (spec) => ({ ...spec, template: podOf({ image: undefined }) }),
  (spec) => ({ ...spec, clientConfig: { java: { acks: 0 } } }),
  (spec) => ({ ...spec, eventTypes: spec.eventTypes.map((it) => ({ ...it, topic: 'absent' })) }),
);

const choice = fc.nat(20);
const step = fc.oneof(
  { weight: 3, arbitrary: fc.tuple(fc.constant('advance'), choice) },
  { weight: 2, arbitrary: fc.tuple(fc.constant('refresh'), oneOf('children', 'pods')) },
  {
    weight: 4,
    arbitrary: fc.tuple(
      fc.constant('reconcile'),
      fc.record({
        crashAfter: oneOf(Infinity, Infinity, 1, 2, 3, 4),
        meanwhile: fc.array(choice, { maxLength: 3 }),
        reversed: fc.boolean(),
      }),
    ),
  },
  { weight: 1, arbitrary: fc.tuple(fc.constant('scaleByHand'), choice, oneOf(0, 3)) },
);
const turmoil = fc.array(step, { maxLength: 40, size: 'max' });

function endure(world, spec, steps) {
  world.apply(spec);
  for (const [method, ...args] of steps) world[method](...args);
  return world;
}

/** What a user would compare. A profile never weakens a topic, so its keys are left out. */
const outcomeOf = ({ kube, kafka, resource }) => ({
  children: kube.children
    .map(({ kind, metadata, spec, data }) => JSON.stringify([kind, metadata.name, spec, data]))
    .sort(),
  pods: kube.pods.map(({ metadata, status }) => JSON.stringify([metadata.annotations, status.phase])).sort(),
  topics: resource.spec.topics.map(({ name }) => {
    const { partitions, config } = kafka.topics.get(name);
    return [
      partitions.map(({ replicas }) => replicas.length),
      config['retention.ms'],
      Object.keys(config).filter((key) => /throttled/.test(key)),
    ];
  }),
  throttled: [...kafka.throttled],
  ready: resource.status.conditions.map(({ status }) => status),
});

const fresh = (spec) => endure(new World(), spec, []).settle();

const fromAToB = () =>
  fc.property(goodSpec, turmoil, fc.boolean(), goodSpec, turmoil, (a, first, settles, b, second) => {
    const world = endure(new World(), a, first);
    if (settles) world.settle();
    for (const topic of world.kafka.topics.keys()) world.kafka.append(topic);
    endure(world, b, second).settle();
    const refusals = world.resource.status.conditions.filter(
      ({ type, status }) => type === 'Stalled' && status === 'True',
    );
    for (const { reason } of refusals)
      expect(reason).toMatch(
        /GrowthRefused|TooManyPartitions|PartitionsAdded|HandOverBlocked|CrossesGrowth|RecordsAtRisk/,
      );
    if (refusals.length === 0) expect(outcomeOf(world)).toEqual(outcomeOf(fresh(b)));
  });

test('going from one spec to another ends where a fresh start would, or is refused', () => {
  fc.assert(fromAToB(), { ...RUNS, numRuns: 400 });
});

test('the same runs catch a planner that cannot see its predecessors', () => {
  // A start waits for the pods that claim its group, and for the resource's own pods and workloads.
  const keepsPodsApart = (a, b, steps) => {
    const world = fresh(a);
    const observe = world.observe.bind(world);
    const wanted = (it) =>
      b.eventTypes.some(({ name }) => name === it.metadata.labels['orderedconsumers.io/event-type']);
    world.observe = () => {
      const observed = observe();
      return { ...observed, claimants: [], pods: [], children: observed.children.filter(wanted) };
    };
    endure(world, b, steps);
  };
  const { errorInstance } = fc.check(fc.property(goodSpec, goodSpec, turmoil, keepsPodsApart), {
    ...RUNS,
    numRuns: 1000,
    endOnFailure: true,
  });
  expect(errorInstance.message).toMatch('a Global pod has company');
});

test('a good spec, a bad one and the good one again end as the good one alone', () => {
  const property = fc.property(
    goodSpec,
    spoiler,
    turmoil,
    fc.boolean(),
    turmoil,
    (good, spoil, first, settles, second) => {
      const world = endure(fresh(good), spoil(good), first);
      if (settles) world.settle();
      expect(outcomeOf(endure(world, good, second).settle())).toEqual(outcomeOf(fresh(good)));
    },
  );
  fc.assert(property, RUNS);
});

test('a settled state is ready, plans nothing and keeps its status', () => {
  const property = fc.property(goodSpec, turmoil, (spec, steps) => {
    const world = endure(new World(), spec, steps).settle();
    const observed = world.observe();
    expect([world.holds('Ready'), world.holds('Ordered')]).toEqual([true, true]);
    expect(plan(observed).tasks).toEqual([]);
    expect(statusOf(observed, plan(observed), [])).toEqual(world.resource.status);
  });
  fc.assert(property, RUNS);
});

test('with the broker away, a settled state is left as it is', () => {
  const property = fc.property(goodSpec, goodSpec, (before, after) => {
    const world = fresh(before);
    world.overrides = {
      broker: { finding: { kind: 'Waiting', reason: 'BrokerUnreachable', message: '' } },
      recommendations: new Map(),
    };
    endure(world, { ...before, template: after.template, topics: after.topics }, []);
    expect(world.reconcile()).toEqual([]);
  });
  fc.assert(property, RUNS);
});
