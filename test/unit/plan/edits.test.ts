/** Edits and mishaps that the random stories of the rule's test do not tell, or tell too rarely. */
import { Scenario } from '../../support/model/scenario.ts';

const PER_KEY = { name: 'ledger', topic: 't', ordering: 'PerKey', groupId: 'g' };
const GLOBAL = { ...PER_KEY, ordering: 'Global', key: 'a' };
const OWN = { ...PER_KEY, scaleTargetRef: { name: 'mine' } };
const NO_TEMPLATE = { template: undefined };
const OTHER_CLUSTER = { kafka: { bootstrapServers: 'other:9092' } };

const started = (eventType) => new Scenario().edit([eventType]).settle();
const pausedWithBacklog = (eventType) =>
  started(eventType)
    .edit([{ ...eventType, paused: true }])
    .settle()
    .send('t', 'a', 5)
    .settle();
const endsOf = ({ kafka }, topic) => kafka.topics.get(topic).partitions.map(({ log }) => log.length);

describe('offsets that were moved forward stay reported', () => {
  function skipped() {
    const it = pausedWithBacklog(PER_KEY);
    it.kafka.offsets.get('g').set('t', endsOf(it, 't'));
    return it.settle();
  }

  test('once the skipped records have been deleted', () => {
    const it = skipped();
    for (const partition of it.kafka.topics.get('t').partitions) partition.start = partition.log.length;
    expect(it.settle().reason).toBe('OffsetsMoved');
  });

  test('once the topic has been left', () => {
    const it = skipped().edit([{ ...PER_KEY, topic: 'u' }]);
    expect(it.settle().reason).toBe('OffsetsMoved');
  });

  test('and start no pod while a tool is in the group', () => {
    const it = skipped();
    it.kafka.members = [{ id: 'tool', groupId: 'g', topics: ['t'], assignment: [{ topic: 't' }] }];
    expect(it.edit([PER_KEY]).look().look().resource.status.eventTypes).toMatchObject([{ replicas: 0 }]);
  });

  test('until a tool that has joined the group moves them back', () => {
    const it = skipped().edit([PER_KEY]).settle();
    it.kafka.members = [{ id: 'tool', groupId: 'g', topics: ['t'], assignment: [{ topic: 't' }] }];
    it.kafka.offsets.get('g').set('t', [0, 0, 0, 0]);
    it.look().look().kafka.members = [];
    expect([it.settle().reason, it.handledBy()]).toEqual(['Ready', [1, 2, 3, 4, 5]]);
  });

  test('until they are moved back, even if the operator dies just as it starts a pod', () => {
    const it = skipped().edit([PER_KEY]).settle();
    it.kafka.offsets.get('g').set('t', [0, 0, 0, 0]);
    it.reconcile({ crashAfter: 1 });
    expect([it.settle().reason, it.handledBy()]).toEqual(['Ready', [1, 2, 3, 4, 5]]);
  });

  test('where a tool joined the group to move them', () => {
    const it = pausedWithBacklog(PER_KEY);
    it.kafka.members = [{ id: 'tool', groupId: 'g', alive: true, topics: ['t'], assignment: [{ topic: 't' }] }];
    it.look().settle();
    it.kafka.members = [];
    expect(it.settle().reason).toBe('OffsetsMoved');
  });
});

test('offsets that vanish while the resource is away hold its start, until the replay is accepted', () => {
  const it = started(GLOBAL).send('t', 'a', 2).settle();
  it.restore(false);
  while (it.advance());
  it.kafka.offsets.delete('g');
  expect([it.settle().reason, it.handledBy()]).toEqual(['OffsetsLost', [1, 2]]);
  expect([it.accept().settle().reason, it.handledBy()]).toEqual(['Ready', [1, 2, 1, 2]]);
});

describe.each([
  ['Global to PerKey', GLOBAL, PER_KEY, 'a', 'd'],
  ['PerKey to Global', PER_KEY, GLOBAL, 'd', 'a'],
])('a change from %s', (_what, before, after, oldKey, newKey) => {
  const underBacklog = () => started(before).send('t', oldKey, 3).edit([after]).look();

  test('is reported if producers follow it under backlog', () => {
    expect(underBacklog().send('t', newKey, 2).look().settle().reason).toBe('KeysOverlapped');
  });

  test('is in order if they wait for it', () => {
    const it = underBacklog().settle().send('t', newKey, 2).settle();
    expect([it.reason, it.handledBy()]).toEqual(['Ready', [1, 2, 3, 4, 5]]);
  });
});

test('a rename with a new topic is drained, although the same edit adds another event type', () => {
  const it = pausedWithBacklog({ ...PER_KEY, groupId: undefined });
  const added = { name: 'audit', topic: 'v', ordering: 'PerKey' };
  it.edit([added, { name: 'ledger-v2', topic: 'u', ordering: 'PerKey' }]).look();
  expect(it.send('u', 'a', 1).settle().handledBy()).toEqual([1, 2, 3, 4, 5, 6]);
  expect(it.reason).toBe('Ready');
});

test('a new group that starts at Latest repeats nothing that the old one read during the hand-over', () => {
  const latest = { ...PER_KEY, startFrom: 'Latest' };
  const it = started(latest).send('t', 'a', 3);
  it.edit([{ ...latest, groupId: 'h' }]).look();
  it.send('t', 'a', 2).settle().send('t', 'a', 1).settle();
  expect([it.handledBy('g'), it.handledBy('h')]).toEqual([[1, 2, 3, 4, 5], [6]]);
});

test('a backlog that was exposed to compaction stays reported once the policy is corrected', () => {
  const it = pausedWithBacklog(GLOBAL);
  it.overrides.advice = new Map([['ledger', { state: { reason: 'Behind', message: '' }, lag: 5 }]]);
  it.kafka.now += 60_000;
  const { config } = it.kafka.topics.get('t');
  config['cleanup.policy'] = 'compact';
  it.settle();
  config['cleanup.policy'] = 'delete';
  expect(it.settle().resource.status.incidents).toMatchObject([{ reason: 'GlobalKeyCompacted', records: 5 }]);
});

describe('the old cluster is drained', () => {
  test('by a Global event type that is resumed for it', () => {
    const it = pausedWithBacklog(GLOBAL).changeCluster();
    expect(it.edit([{ ...GLOBAL, paused: true }], OTHER_CLUSTER).settle().reason).toBe('HandOverBlocked');
    it.edit([GLOBAL], OTHER_CLUSTER).look();
    while (it.advance());
    expect(it.handledBy()).toEqual([1, 2, 3, 4, 5]);
  });

  test("by a workload of the user's that was asleep", () => {
    const asleep = { ...OWN, scaling: { minReplicas: 0 } };
    const it = new Scenario().ownWorkload('ledger', 0).edit([asleep], NO_TEMPLATE).settle();
    it.send('t', 'a', 1).changeCluster();
    it.edit([asleep], { ...NO_TEMPLATE, ...OTHER_CLUSTER }).look();
    expect(it.overrides.targets.get('ledger').value.replicas).toBe(1);
  });
});

test("a running workload of the user's has offsets on its next topic before it is rolled out", () => {
  const it = new Scenario().ownWorkload('ledger', 0).edit([OWN], NO_TEMPLATE).settle();
  it.kafka.members = [{ id: 'm', groupId: 'g', alive: true, topics: ['t'], assignment: [{ topic: 't' }] }];
  it.send('u', 'a', 3);
  it.edit([{ ...OWN, topic: 'u' }], NO_TEMPLATE).look();
  expect(it.kafka.offsets.get('g').get('u')).toEqual([0, 0, 0, 0]);
});

test('an event type that may sleep is not ready once its pod has been starting for long', () => {
  const it = started({ ...PER_KEY, scaling: { minReplicas: 0 } });
  it.send('t', 'a', 1).look().look();
  expect(it.reason).toBe('Ready');
  it.kafka.now += 121_000;
  expect(it.look().reason).toBe('Starting');
});

test('a change of cluster is blocked, with its cure, where the last hand-over has left no workload to drain it', () => {
  const it = started(PER_KEY).send('t', 'a', 1);
  it.edit([{ ...PER_KEY, groupId: 'h' }]).look();
  it.changeCluster().edit([{ ...PER_KEY, groupId: 'h' }], OTHER_CLUSTER);
  expect(it.look().reason).toBe('HandOverBlocked');
});

test('a change of cluster is blocked while a growth has parked the offsets on the old one', () => {
  const it = started(PER_KEY);
  const growth = { phase: 'Draining', from: 2, to: 4, groups: ['g'], parked: true };
  it.kafka.topics.get('t').history = { topicId: 'of the old cluster', serial: 5, growth };
  expect(it.changeCluster().edit([PER_KEY], OTHER_CLUSTER).settle().reason).toBe('HandOverBlocked');
});

describe('a reconcile whose status is never stored, because the next edit came first,', () => {
  function lookWithoutStoring(it) {
    const { resource, checkpoint } = it;
    return Object.assign(it.look(), { resource, checkpoint });
  }

  test('makes no workload that a rename would not find', () => {
    const added = { name: 'audit', topic: 'u', ordering: 'PerKey' };
    const it = lookWithoutStoring(started(PER_KEY).send('u', 'a', 1).edit([PER_KEY, added]));
    while (it.advance());
    it.edit([PER_KEY, { ...added, name: 'audit-v2' }]);
    expect(it.settle().handledBy()).toEqual([1]);
  });

  test('makes no topic whose first records Latest would skip', () => {
    const latest = { ...PER_KEY, startFrom: 'Latest' };
    const topics = ['t', 'new'].map((name) => ({ name, partitions: 4 }));
    const it = lookWithoutStoring(started(latest).edit([{ ...latest, topic: 'new' }], { topics }));
    while (!it.kafka.topics.has('new')) it.look();
    expect(it.send('new', 'a', 2).settle().handledBy()).toEqual([1, 2]);
  });
});

test.each([
  ['another topic', { topic: 'u' }],
  ['another group that starts at Latest', { groupId: 'h', startFrom: 'Latest' }],
])('offsets that someone sets after a switch to %s hold the first new pod', (_what, change) => {
  const next = { ...PER_KEY, ...change };
  const it = started(PER_KEY).edit([next]).look().look();
  while (it.advance());
  const setOffsets = (offsets) => it.kafka.offsets.set(next.groupId, new Map([[next.topic, offsets]]));
  setOffsets(endsOf(it.send(next.topic, 'a', 3), next.topic));
  expect(it.settle().reason).toBe('OffsetsMoved');
  setOffsets([0, 0, 0, 0]);
  expect([it.settle().reason, it.handledBy()]).toEqual(['Ready', [1, 2, 3]]);
});

test('a second edit during a change of cluster keeps where the first found the new topic', () => {
  const it = started(PER_KEY).send('t', 'a', 1).changeCluster();
  const marksAfter = (eventType) =>
    it.edit([eventType], OTHER_CLUSTER).look().resource.status.eventTypes[0].handOver.marks;
  const first = marksAfter(PER_KEY);
  it.send('t', 'a', 2);
  expect(marksAfter({ ...PER_KEY, groupId: 'h' })).toEqual(first);
});

test('records that are deleted from a recreated topic, before the group has offsets on it, are counted', () => {
  const it = started(PER_KEY);
  it.kafka.deleteTopic('t');
  it.look().send('t', 'a', 3);
  it.kafka.topics.get('t').partitions[0].start = 2;
  expect(it.look().resource.status.incidents).toMatchObject([{ reason: 'RecordsLost', records: 2 }]);
});

test.each([
  ['a rename', {}, { name: 'other' }, 'ledger', 'HandOverBlocked'],
  ['a rename that still accepts the old name', {}, { name: 'other', accepts: ['ledger'] }, 'ledger', 'Ready'],
  ['dropping a value of accepts', { accepts: ['a', 'b'] }, { accepts: ['a'] }, 'b', 'HandOverBlocked'],
  ['dropping a value that no waiting record has', { accepts: ['a', 'b'] }, { accepts: ['a'] }, 'a', 'Ready'],
  ['giving up the wildcard', { accepts: ['*'] }, {}, 'b', 'HandOverBlocked'],
  ['accepting the type at which it has stopped', {}, { accepts: ['b'] }, 'b', 'Ready'],
])('%s, while a record waits', (_what, before, after, type, reason) => {
  const it = started({ ...PER_KEY, ...before, paused: true }).send('t', 'a', 1, type);
  expect(it.edit([{ ...PER_KEY, ...after, paused: true }]).settle().reason).toBe(reason);
});

test('the loss of a topic stays reported on a broker that has no topic ids', () => {
  const it = new Scenario();
  const create = it.kafka.CreateTopic.bind(it.kafka);
  it.kafka.CreateTopic = (action) => {
    create(action);
    it.kafka.topics.get(action.topic.name).id = 'A'.repeat(22);
  };
  it.edit([PER_KEY]).settle().kafka.deleteTopic('t');
  expect([it.settle().reason, it.kafka.topics.has('t')]).toEqual(['DataLost', true]);
  expect(it.accept().settle().reason).toBe('Ready');
});
