/** The reconcile loop under crashes after any write, stale caches, dropped events and any order of concurrent writes. */
import fc from 'fast-check';
import { keyOf } from '../../../src/api/resource.ts';
import { statusOf } from '../../../src/plan/status.ts';
import { podOf } from '../../support/manifests.ts';
import { isCheckpoint, World } from '../../support/model/world.ts';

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
const advance = fc.tuple(fc.constant('advance'), choice);
const refresh = fc.tuple(fc.constant('refresh'), oneOf('children', 'pods'));
const betweenWrites = fc.oneof(
  { weight: 10, arbitrary: advance },
  { weight: 3, arbitrary: refresh },
  { weight: 1, arbitrary: fc.constant(['touch']) },
);
const faults = fc.record({
  crashAfter: oneOf(Infinity, Infinity, Infinity, 1, 2, 3, 4, 5, 6, 8, 10),
  meanwhile: fc.array(fc.array(betweenWrites, { maxLength: 3 }), { maxLength: 6 }),
  order: fc.oneof(oneOf([0], [-1]), fc.array(choice, { minLength: 1, maxLength: 4 })),
});
const step = fc.oneof(
  { weight: 3, arbitrary: advance },
  { weight: 2, arbitrary: refresh },
  { weight: 4, arbitrary: fc.tuple(fc.constant('reconcile'), faults) },
  { weight: 1, arbitrary: fc.tuple(fc.constant('scaleByHand'), choice, oneOf(0, 3)) },
);
const turmoil = fc.array(step, { maxLength: 40, size: 'max' });

async function endure(world, spec, steps) {
  world.apply(spec);
  for (const [method, ...args] of steps) await world[method](...args);
  return world;
}

async function endureAndSettle(world, spec, steps) {
  await endure(world, spec, steps);
  return world.settle();
}

/** What a user would compare. A profile never weakens a topic, so its keys are left out. */
const outcomeOf = ({ kube, kafka, resource }) => ({
  children: kube.children
    .filter((it) => !isCheckpoint(it))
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

const fresh = (spec) => endureAndSettle(new World(), spec, []);

const REFUSALS = [
  'GrowthRefused',
  'TooManyPartitions',
  'PartitionsAdded',
  'HandOverBlocked',
  'CrossesGrowth',
  'RecordsAtRisk',
];

const fromAToB = () =>
  fc.asyncProperty(goodSpec, turmoil, fc.boolean(), goodSpec, turmoil, async (a, first, settles, b, second) => {
    const world = await endure(new World(), a, first);
    if (settles) await world.settle();
    for (const topic of world.kafka.topics.keys()) world.kafka.append(topic);
    await endureAndSettle(world, b, second);
    const refusals = world.resource.status.conditions.filter(
      ({ type, status }) => type === 'Stalled' && status === 'True',
    );
    // A pod that someone starts by hand may commit before the caches show it, which looks like a move of the offsets.
    const mayReadUnseen = second.some(([method]) => method === 'scaleByHand');
    const expected = mayReadUnseen ? [...REFUSALS, 'OffsetsMoved'] : REFUSALS;
    for (const { reason } of refusals) expect(expected).toContain(reason);
    if (refusals.length === 0) expect(outcomeOf(world)).toEqual(outcomeOf(await fresh(b)));
  });

test('going from one spec to another ends where a fresh start would, or is refused', async () => {
  await fc.assert(fromAToB(), { ...RUNS, numRuns: 400 });
});

test('the same runs catch a planner that cannot see its predecessors', async () => {
  // A start waits for the pods that claim its group, and for the resource's own pods and workloads.
  const keepsPodsApart = async (a, b, steps) => {
    const world = await fresh(a);
    const isWanted = (child) =>
      isCheckpoint(child) ||
      b.eventTypes.some(({ name }) => name === child.metadata.labels['orderedconsumers.io/event-type']);
    const blind = ({ cache }) => {
      const childrenBy = cache.childrenBy.bind(cache);
      cache.childrenBy = (key) => (key === keyOf(world.resource) ? childrenBy(key).filter(isWanted) : []);
      cache.podsBy = () => [];
    };
    const crash = world.crash.bind(world);
    world.crash = () => {
      crash();
      blind(world.context);
    };
    blind(world.context);
    await endure(world, b, steps);
  };
  const { errorInstance } = await fc.check(fc.asyncProperty(goodSpec, goodSpec, turmoil, keepsPodsApart), {
    ...RUNS,
    numRuns: 1000,
    endOnFailure: true,
  });
  expect(errorInstance.message).toMatch('a Global pod has company');
});

test('a good spec, a bad one and the good one again end as the good one alone', async () => {
  const property = fc.asyncProperty(
    goodSpec,
    spoiler,
    turmoil,
    fc.boolean(),
    turmoil,
    async (good, spoil, first, settles, second) => {
      const world = await fresh(good);
      const goodAlone = outcomeOf(world);
      await endure(world, spoil(good), first);
      if (settles) await world.settle();
      expect(outcomeOf(await endureAndSettle(world, good, second))).toEqual(goodAlone);
    },
  );
  await fc.assert(property, RUNS);
});

test('a settled state is ready, plans nothing and keeps its status', async () => {
  const property = fc.asyncProperty(goodSpec, turmoil, async (spec, steps) => {
    const world = await endureAndSettle(new World(), spec, steps);
    const observed = await world.observe();
    const planned = await world.decide(observed);
    expect([world.holds('Ready'), world.holds('Ordered')]).toEqual([true, true]);
    expect(planned.tasks).toEqual([]);
    expect(statusOf(observed, planned, [])).toEqual(world.resource.status);
  });
  await fc.assert(property, RUNS);
});

test('with the broker away, a settled state is left as it is', async () => {
  const property = fc.asyncProperty(goodSpec, goodSpec, async (before, after) => {
    const world = await fresh(before);
    world.kafka.isReachable = false;
    world.recommendations = new Map();
    await endure(world, { ...before, template: after.template, topics: after.topics }, []);
    expect(await world.reconcile()).toEqual([]);
  });
  await fc.assert(property, RUNS);
});
