/** Groups without a member on the event type's topic: when their offsets are renewed, and what their pods are called. */
import { ReconcileStates } from '../../../src/controller/reconcile-states.ts';
import { findingOfFailedRead } from '../../../src/model/finding.ts';
import { plan } from '../../../src/plan/plan.ts';
import { globalType, perKeyType } from '../../support/manifests.ts';
import { World } from '../../support/model/world.ts';

/** Lays a clock, the group and the scaler's advice over a settled world, whose pods never join. */
class Timeline {
  now = 1e6;
  offset = 0;
  group = { members: [], neverJoined: true };
  lag = 0;
  state = 'KeepingUp';
  overrides = {};
  memories = new ReconcileStates();

  constructor(eventType) {
    this.world = new World();
    this.world.apply({
      topics: [{ name: 't', partitions: eventType.ordering === 'Global' ? 1 : 2 }],
      eventTypes: [eventType],
    });
    this.world.settle();
  }

  after(seconds) {
    this.now += seconds * 1000;
    const observed = { ...this.world.observe(), now: this.now, memory: this.memories.of('app') };
    const topic = observed.broker.value.topics.get('t').value;
    topic.bounds = { known: true, value: topic.partitions.map(() => ({ start: 0, stable: 100, end: 100 })) };
    const committed = new Map([['t', [this.offset, 0]]]);
    observed.broker.value.groups.set('g', { known: true, value: { rebalancing: false, committed, ...this.group } });
    for (const advice of observed.recommendations.values())
      Object.assign(advice, { lag: this.lag, state: { reason: this.state, message: '' } });
    Object.assign(observed, this.overrides);
    const planned = plan(observed);
    this.memories.update('app', observed, planned);
    const renewal = planned.tasks.flatMap(({ actions }) => actions).find((it) => it.do === 'KeepOffsets');
    if (renewal) observed.memory.kept.set('g', { mark: renewal.mark, renewAt: this.now + 600_000 });
    const reviewIn = (planned.reviewAt - this.now) / 1000;
    const sizes = planned.tasks.flatMap(({ actions }) => actions.flatMap(({ child }) => child?.spec?.replicas ?? []));
    return { renews: renewal !== undefined, reviewIn, sizes, reasons: planned.findings.map(({ reason }) => reason) };
  }

  /** The reasons once a pod has had its time to join. */
  verdict() {
    this.after(1);
    return this.after(46).reasons;
  }

  commit(offset) {
    this.after(1);
    this.offset = offset;
    return this;
  }

  restart() {
    this.memories = new ReconcileStates();
  }
}

const global = (fields) => new Timeline(globalType('t', { groupId: 'g', ...fields }));
const memberOn = (...topics) => ({ members: [{ id: 'm', clientId: 'c', host: 'h', topics, assignment: [] }] });

describe('idle offsets', () => {
  test('are renewed at once, and again when the broker said', () => {
    const it = global({ paused: true });
    expect(it.after(0)).toMatchObject({ renews: true, reviewIn: 5 });
    expect(it.after(5)).toMatchObject({ renews: false, reviewIn: 595 });
    expect(it.after(595).renews).toBe(true);
  });

  test.each([
    ['on another topic', memberOn('u'), true],
    ['on our topic', memberOn('t', 'u'), false],
    ['whose topics are hidden', memberOn(), false],
  ])('beside a new member %s', (_where, group, renews) => {
    const it = global({ paused: true });
    it.after(0);
    it.group = group;
    expect([it.after(1).renews, it.after(1).renews]).toEqual([renews, false]);
  });

  test('are renewed beside a pod only once they have stopped moving', () => {
    const it = global();
    expect(it.after(0).renews).toBe(false);
    it.offset = 1;
    expect([it.after(29).renews, it.after(29).renews, it.after(1).renews]).toEqual([false, false, true]);
  });

  test('are not renewed while a pod is about to start', () => {
    const it = global({ paused: true });
    it.world.apply({ ...it.world.resource.spec, eventTypes: [globalType('t', { groupId: 'g' })] });
    expect(it.after(0).renews).toBe(false);
  });
});

describe('a pod that does not join', () => {
  test.each([
    ['Earliest', 0],
    ['Latest', 7],
  ])("is reported while the group has only the operator's first offsets, from %s", (startFrom, offset) => {
    expect(Object.assign(global({ startFrom }), { offset }).verdict()).toEqual(['NotJoined']);
  });

  test('is reported where the offsets are those of a former member', () => {
    expect(Object.assign(global(), { offset: 7, group: { members: [] } }).verdict()).toEqual(['NotJoined']);
  });

  test('is looked at again, and accepted from its first commit on', () => {
    const it = global({ startFrom: 'Latest' });
    it.verdict();
    expect(it.after(0)).toMatchObject({ reasons: ['NotJoined'], reviewIn: 15 });
    expect([it.commit(7).after(1).reasons, it.after(3600).reasons]).toEqual([[], []]);
  });

  test.each(['Earliest', 'Latest'])('stays accepted while idle after a restart, from %s', (startFrom) => {
    const it = global({ startFrom });
    it.commit(7).verdict();
    it.restart();
    expect(it.verdict()).toEqual([]);
  });

  test("stays accepted while idle after the broker's outage", () => {
    const it = global({ startFrom: 'Latest' });
    it.commit(7).verdict();
    it.overrides = { broker: { finding: findingOfFailedRead({ kind: 'Unreachable', message: '' }) } };
    it.after(1);
    it.overrides = {};
    expect(it.verdict()).toEqual([]);
  });

  test('is reported once records wait and its commits have stopped', () => {
    const it = global();
    it.commit(7).verdict();
    Object.assign(it, { lag: 5, state: 'StuckPartition' });
    expect(it.verdict()).toEqual(['NotJoined']);
  });

  test('gets no second pod for its lag', () => {
    const it = new Timeline(perKeyType('t', { groupId: 'g' }));
    it.commit(7).verdict();
    const advice = { replicas: 2, from: 1, why: 'late', state: { reason: 'Behind', message: '' }, lag: 9 };
    it.overrides = { recommendations: new Map([['view', advice]]) };
    expect(it.after(1).sizes).not.toContain(2);
  });

  test.each([
    ['failoverAfter', globalType('t', { groupId: 'g', failoverAfter: '1m' })],
    ['order among several pods', perKeyType('t', { groupId: 'g', scaling: { minReplicas: 2 } })],
  ])('cannot be promised %s', (_what, eventType) => {
    expect(new Timeline(eventType).commit(7).verdict()).toEqual(['SelfAssigned']);
  });
});
