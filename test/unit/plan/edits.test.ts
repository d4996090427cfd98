/** Edits and mishaps that the random stories of the rule's test do not tell, or tell too rarely. */
import { eventTypeContextOf } from '../../../src/plan/event-type-context.ts';
import { checkOffsets } from '../../../src/plan/group/moved-offsets.ts';
import { OTHER_CLUSTER, Scenario } from '../../support/model/scenario.ts';

const PER_KEY = { name: 'ledger', topic: 't', ordering: 'PerKey', groupId: 'g' };
const GLOBAL = { ...PER_KEY, ordering: 'Global', key: 'a' };
const OWN = { ...PER_KEY, scaleTargetRef: { name: 'mine' } };
const NO_TEMPLATE = { template: undefined };
const TOOL = { id: 'tool', groupId: 'g', topics: ['t'], assignment: [{ topic: 't' }] };

const started = (eventType) => new Scenario().edit([eventType]).settle();
const endsOf = ({ kafka }, topic) => kafka.topics.get(topic).partitions.map(({ log }) => log.length);

async function pausedWithBacklog(eventType) {
  const world = await started(eventType);
  await world.edit([{ ...eventType, paused: true }]).settle();
  return world.send('t', 'a', 5).settle();
}

test.each([
  ['an old partition block the start', 0, 'OffsetsMoved'],
  ["a new partition are the growth's own", 3, undefined],
])('during an ordered growth, offsets that move forward on %s', async (_what, partition, reason) => {
  const world = await pausedWithBacklog({ ...PER_KEY, readCommitted: true });
  world.kafka.offsets.get('g').set('t', [0, 0, 0, 0].with(partition, 1));
  const { log } = world.kafka.topics.get('t').partitions[partition];
  log.push({ key: 'b', number: 6 });
  const observed = await world.observe();
  const growth = { phase: 'Draining', from: 2, to: 4, groups: ['g'], renewTime: '2100-01-01T00:00:00Z' };
  const topics = observed.resource.status.topics.map((it) => ({ ...it, growth, history: { serial: 1 } }));
  const growing = { ...observed, resource: { ...observed.resource, status: { ...observed.resource.status, topics } } };
  const { startBlockedBy } = await world.decide(growing, () => {
    const context = eventTypeContextOf(growing, growing.resource.spec.eventTypes[0]);
    return checkOffsets(context, context.input.value);
  });
  expect(startBlockedBy?.reason).toBe(reason);
});

describe('offsets that were moved forward stay reported', () => {
  async function skipped() {
    const world = await pausedWithBacklog(PER_KEY);
    world.kafka.offsets.get('g').set('t', endsOf(world, 't'));
    return world.settle();
  }

  test('once the skipped records have been deleted', async () => {
    const world = await skipped();
    for (const partition of world.kafka.topics.get('t').partitions) partition.start = partition.log.length;
    expect(await world.settledReason()).toBe('OffsetsMoved');
  });

  test('once the topic has been left', async () => {
    const world = await skipped();
    expect(await world.edit([{ ...PER_KEY, topic: 'u' }]).settledReason()).toBe('OffsetsMoved');
  });

  test('and start no pod while a tool is in the group', async () => {
    const world = await skipped();
    world.kafka.members = [TOOL];
    await world.edit([PER_KEY]).look();
    await world.look();
    expect(world.resource.status.eventTypes).toMatchObject([{ replicas: 0 }]);
  });

  test('until a tool that has joined the group moves them back', async () => {
    const world = await skipped();
    await world.edit([PER_KEY]).settle();
    world.kafka.members = [TOOL];
    world.kafka.offsets.get('g').set('t', [0, 0, 0, 0]);
    await world.look();
    await world.look();
    world.kafka.members = [];
    await world.settle();
    expect([world.reason, world.handledBy()]).toEqual(['Ready', [1, 2, 3, 4, 5]]);
  });

  test('until they are moved back while the event type waits to start', async () => {
    const world = await skipped();
    await world.edit([PER_KEY]).settle();
    world.kafka.offsets.get('g').set('t', [0, 0, 0, 0]);
    expect(await world.settledReason()).toBe('Ready');
  });

  test('where a tool joined the group to move them', async () => {
    const world = await pausedWithBacklog(PER_KEY);
    world.kafka.members = [{ ...TOOL, alive: true }];
    await world.look();
    await world.settle();
    world.kafka.members = [];
    expect(await world.settledReason()).toBe('OffsetsMoved');
  });
});

test('offsets that vanish while the resource is away block its start, until the replay is accepted', async () => {
  const world = await started(GLOBAL);
  await world.send('t', 'a', 2).settle();
  world.restore(false);
  while (world.advance());
  world.kafka.offsets.delete('g');
  expect([await world.settledReason(), world.handledBy()]).toEqual(['OffsetsLost', [1, 2]]);
  expect([await world.accept().settledReason(), world.handledBy()]).toEqual(['Ready', [1, 2, 1, 2]]);
});

describe.each([
  ['Global to PerKey', GLOBAL, PER_KEY, 'a', 'd'],
  ['PerKey to Global', PER_KEY, GLOBAL, 'd', 'a'],
])('a change from %s', (_what, before, after, oldKey, newKey) => {
  async function underBacklog() {
    const world = await started(before);
    await world.send('t', oldKey, 3).edit([after]).look();
    return world;
  }

  test('is reported if producers follow it under backlog', async () => {
    const world = await underBacklog();
    await world.send('t', newKey, 2).look();
    expect(await world.settledReason()).toBe('KeysOverlapped');
  });

  test('is in order if they wait for it', async () => {
    const world = await underBacklog();
    await world.settle();
    await world.send('t', newKey, 2).settle();
    expect([world.reason, world.handledBy()]).toEqual(['Ready', [1, 2, 3, 4, 5]]);
  });
});

test('a rename with a new topic is drained, although the same edit adds another event type', async () => {
  const world = await pausedWithBacklog({ ...PER_KEY, groupId: undefined });
  const added = { name: 'audit', topic: 'v', ordering: 'PerKey' };
  await world.edit([added, { name: 'ledger-v2', topic: 'u', ordering: 'PerKey' }]).look();
  await world.send('u', 'a', 1).settle();
  expect([world.reason, world.handledBy()]).toEqual(['Ready', [1, 2, 3, 4, 5, 6]]);
});

test('a new group that starts at Latest repeats nothing that the old one read during the hand-over', async () => {
  const latest = { ...PER_KEY, startFrom: 'Latest' };
  const world = await started(latest);
  world.send('t', 'a', 3);
  await world.edit([{ ...latest, groupId: 'h' }]).look();
  await world.send('t', 'a', 2).settle();
  await world.send('t', 'a', 1).settle();
  expect([world.handledBy('g'), world.handledBy('h')]).toEqual([[1, 2, 3, 4, 5], [6]]);
});

test('a backlog that was exposed to compaction stays reported once the policy is corrected', async () => {
  const world = await pausedWithBacklog(GLOBAL);
  world.recommendations = new Map([['ledger', { state: { reason: 'Behind', message: '' }, lag: 5 }]]);
  world.kafka.now += 60_000;
  const { config } = world.kafka.topics.get('t');
  config['cleanup.policy'] = 'compact';
  await world.settle();
  config['cleanup.policy'] = 'delete';
  await world.settle();
  expect(world.resource.status.incidents).toMatchObject([{ reason: 'GlobalKeyCompacted', records: 5 }]);
});

describe('the old cluster is drained', () => {
  test('by a Global event type that is resumed for it', async () => {
    const world = await pausedWithBacklog(GLOBAL);
    expect(await world.edit([{ ...GLOBAL, paused: true }], OTHER_CLUSTER).settledReason()).toBe('HandOverBlocked');
    await world.edit([GLOBAL], OTHER_CLUSTER).look();
    while (world.advance());
    expect(world.handledBy()).toEqual([1, 2, 3, 4, 5]);
  });

  test("by a workload of the user's that was scaled to zero", async () => {
    const atZero = { ...OWN, scaling: { minReplicas: 0 } };
    const world = await new Scenario().ownWorkload('mine', 0).edit([atZero], NO_TEMPLATE).settle();
    world.send('t', 'a', 1);
    await world.edit([atZero], { ...NO_TEMPLATE, ...OTHER_CLUSTER }).look();
    expect(world.kube.targets.get('mine')).toBe(1);
  });
});

test("a running workload of the user's has offsets on its next topic before it is rolled out", async () => {
  const world = await new Scenario().ownWorkload('mine', 0).edit([OWN], NO_TEMPLATE).settle();
  world.kafka.members = [{ id: 'm', groupId: 'g', alive: true, topics: ['t'], assignment: [{ topic: 't' }] }];
  world.send('u', 'a', 3);
  await world.edit([{ ...OWN, topic: 'u' }], NO_TEMPLATE).look();
  expect(world.kafka.offsets.get('g').get('u')).toEqual([0, 0, 0, 0]);
});

test('an event type that may scale to zero is not ready once its pod has been starting for long', async () => {
  const eventType = { ...PER_KEY, scaling: { minReplicas: 0 } };
  const world = await new Scenario().edit([eventType], { minReadySeconds: 0 }).settle();
  await world.send('t', 'a', 1).look();
  await world.look();
  expect(world.reason).toBe('Ready');
  world.kafka.now += 121_000;
  await world.look();
  expect(world.reason).toBe('Starting');
});

test('a change of cluster is blocked, with its cure, where the last hand-over has left no workload to drain it', async () => {
  const world = await started(PER_KEY);
  world.send('t', 'a', 1);
  await world.edit([{ ...PER_KEY, groupId: 'h' }]).look();
  await world.edit([{ ...PER_KEY, groupId: 'h' }], OTHER_CLUSTER).look();
  expect(world.reason).toBe('HandOverBlocked');
});

test('a change of cluster is blocked while a growth has parked the offsets on the old one', async () => {
  const world = await started(PER_KEY);
  const growth = { phase: 'Draining', from: 2, to: 4, groups: ['g'], parked: true };
  world.kafka.topics.get('t').history = { topicId: 'of the old cluster', serial: 5, growth };
  expect(await world.edit([PER_KEY], OTHER_CLUSTER).settledReason()).toBe('HandOverBlocked');
});

describe('a reconcile whose status is never stored, because the next edit came first,', () => {
  async function lookWithoutStoring(world) {
    const { status } = world.resource;
    await world.reconcile({ meanwhile: [[['touch']]], watchesKeepUp: true });
    expect(world.resource.status).toBe(status);
  }

  test('makes no workload that a rename would not find', async () => {
    const added = { name: 'audit', topic: 'u', ordering: 'PerKey' };
    const world = await started(PER_KEY);
    await lookWithoutStoring(world.send('u', 'a', 1).edit([PER_KEY, added]));
    while (world.advance());
    await world.edit([PER_KEY, { ...added, name: 'audit-v2' }]).settle();
    expect(world.handledBy()).toEqual([1]);
  });

  test('makes no topic whose first records Latest would skip', async () => {
    const latest = { ...PER_KEY, startFrom: 'Latest' };
    const topics = ['t', 'new'].map((name) => ({ name, partitions: 4 }));
    const world = await started(latest);
    await lookWithoutStoring(world.edit([{ ...latest, topic: 'new' }], { topics }));
    while (!world.kafka.topics.has('new')) await world.look();
    await world.send('new', 'a', 2).settle();
    expect(world.handledBy()).toEqual([1, 2]);
  });
});

test.each([
  ['another topic', { topic: 'u' }],
  ['another group that starts at Latest', { groupId: 'h', startFrom: 'Latest' }],
])('offsets that someone sets after a switch to %s block the first new pod', async (_what, change) => {
  const next = { ...PER_KEY, ...change };
  const world = await started(PER_KEY);
  await world.edit([next]).look();
  await world.look();
  while (world.advance());
  const setOffsets = (offsets) => world.kafka.offsets.set(next.groupId, new Map([[next.topic, offsets]]));
  setOffsets(endsOf(world.send(next.topic, 'a', 3), next.topic));
  expect(await world.settledReason()).toBe('OffsetsMoved');
  setOffsets([0, 0, 0, 0]);
  await world.settle();
  expect([world.reason, world.handledBy()]).toEqual(['Ready', [1, 2, 3]]);
});

test('a second edit during a change of cluster keeps where the first found the new topic', async () => {
  const world = await started(PER_KEY);
  async function marksAfter(eventType) {
    await world.edit([eventType], OTHER_CLUSTER).look();
    return world.resource.status.eventTypes[0].handOver.marks;
  }
  world.send('t', 'a', 1);
  const first = await marksAfter(PER_KEY);
  world.send('t', 'a', 2);
  expect(await marksAfter({ ...PER_KEY, groupId: 'h' })).toEqual(first);
});

test('records that are deleted from a recreated topic, before the group has offsets on it, are counted', async () => {
  const world = await started(PER_KEY);
  world.kafka.deleteTopic('t');
  await world.look();
  world.send('t', 'a', 3);
  world.kafka.topics.get('t').partitions[0].start = 2;
  await world.look();
  expect(world.resource.status.incidents).toMatchObject([{ reason: 'RecordsLost', records: 2 }]);
});

test.each([
  ['a rename', {}, { name: 'other' }, 'ledger', 'HandOverBlocked'],
  ['a rename that still accepts the old name', {}, { name: 'other', accepts: ['ledger'] }, 'ledger', 'Ready'],
  ['dropping a value of accepts', { accepts: ['a', 'b'] }, { accepts: ['a'] }, 'b', 'HandOverBlocked'],
  ['dropping a value that no waiting record has', { accepts: ['a', 'b'] }, { accepts: ['a'] }, 'a', 'Ready'],
  ['giving up the wildcard', { accepts: ['*'] }, {}, 'b', 'HandOverBlocked'],
  ['accepting the type at which it has stopped', {}, { accepts: ['b'] }, 'b', 'Ready'],
])('%s, while a record waits', async (_what, before, after, type, reason) => {
  const world = await started({ ...PER_KEY, ...before, paused: true });
  world.send('t', 'a', 1, type);
  expect(await world.edit([{ ...PER_KEY, ...after, paused: true }]).settledReason()).toBe(reason);
});

test('the loss of a topic stays reported on a broker that has no topic ids', async () => {
  const world = new Scenario();
  const create = world.kafka.CreateTopic.bind(world.kafka);
  world.kafka.CreateTopic = (request) => {
    const isNew = create(request);
    world.kafka.topics.get(request.topic.name).id = 'A'.repeat(22);
    return isNew;
  };
  await world.edit([PER_KEY]).settle();
  world.kafka.deleteTopic('t');
  expect([await world.settledReason(), world.kafka.topics.has('t')]).toEqual(['DataLost', true]);
  expect(await world.accept().settledReason()).toBe('Ready');
});
