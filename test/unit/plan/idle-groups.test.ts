/** Groups without a member on the event type's topic: when their offsets are renewed, and what their pods are called. */
import { ReconcileStates } from '../../../src/controller/reconcile-states.ts';
import { findingOfFailedRead } from '../../../src/model/finding.ts';
import { globalType, perKeyType } from '../../support/manifests.ts';
import { World } from '../../support/model/world.ts';

/** Lays a clock, the group and the scaler's recommendation over a settled world, whose pods never join. */
class Timeline {
  now;
  offset = 0;
  group = { members: [], neverJoined: true };
  lag = 0;
  state = 'KeepingUp';
  overrides = {};
  states = new ReconcileStates();
  world = new World();

  static async of(eventType) {
    const timeline = new Timeline();
    timeline.world.apply({
      topics: [{ name: 't', partitions: eventType.ordering === 'Global' ? 1 : 2 }],
      eventTypes: [eventType],
    });
    await timeline.world.settle();
    timeline.now = timeline.world.kafka.now;
    return timeline;
  }

  async after(seconds) {
    this.now += seconds * 1000;
    const observed = { ...(await this.world.observe()), now: this.now, reconcileState: this.states.of('app') };
    const topic = observed.broker.value.topics.get('t').value;
    topic.bounds = { known: true, value: topic.partitions.map(() => ({ start: 0, stable: 100, end: 100 })) };
    const committed = new Map([['t', [this.offset, 0]]]);
    observed.broker.value.groups.set('g', { known: true, value: { rebalancing: false, committed, ...this.group } });
    for (const recommendation of observed.recommendations.values())
      Object.assign(recommendation, { lag: this.lag, state: { reason: this.state, message: '' } });
    Object.assign(observed, this.overrides);
    const planned = await this.world.decide(observed);
    this.states.update('app', observed, planned);
    const renewal = planned.tasks.flatMap(({ actions }) => actions).find((it) => it.do === 'KeepOffsets');
    if (renewal) observed.reconcileState.offsetRenewals.set('g', { mark: renewal.mark, renewAt: this.now + 600_000 });
    const reviewIn = (planned.requeueAt - this.now) / 1000;
    const sizes = planned.tasks.flatMap(({ actions }) => actions.flatMap(({ child }) => child?.spec?.replicas ?? []));
    return { renews: renewal !== undefined, reviewIn, sizes, reasons: planned.findings.map(({ reason }) => reason) };
  }

  async reasonsAfter(seconds) {
    return (await this.after(seconds)).reasons;
  }

  async renewsAfter(seconds) {
    return (await this.after(seconds)).renews;
  }

  /** The reasons once a pod has had its time to join. */
  async verdict() {
    await this.after(1);
    return this.reasonsAfter(46);
  }

  async commit(offset) {
    await this.after(1);
    this.offset = offset;
  }

  restart() {
    this.states = new ReconcileStates();
  }
}

const global = (fields) => Timeline.of(globalType('t', { groupId: 'g', ...fields }));
const memberOn = (...topics) => ({ members: [{ id: 'm', clientId: 'c', host: 'h', topics, assignment: [] }] });

describe('idle offsets', () => {
  test('are renewed at once, and again when the broker said', async () => {
    const timeline = await global({ paused: true });
    expect(await timeline.after(0)).toMatchObject({ renews: true, reviewIn: 5 });
    expect(await timeline.after(5)).toMatchObject({ renews: false, reviewIn: 595 });
    expect(await timeline.renewsAfter(595)).toBe(true);
  });

  test.each([
    ['on another topic', memberOn('u'), true],
    ['on our topic', memberOn('t', 'u'), false],
    ['whose topics are hidden', memberOn(), false],
  ])('beside a new member %s', async (_where, group, renews) => {
    const timeline = await global({ paused: true });
    await timeline.after(0);
    timeline.group = group;
    expect([await timeline.renewsAfter(1), await timeline.renewsAfter(1)]).toEqual([renews, false]);
  });

  test('are renewed beside a pod only once they have stopped moving', async () => {
    const timeline = await global();
    expect(await timeline.renewsAfter(0)).toBe(false);
    timeline.offset = 1;
    expect([await timeline.renewsAfter(29), await timeline.renewsAfter(29), await timeline.renewsAfter(1)]).toEqual([
      false,
      false,
      true,
    ]);
  });

  test('are not renewed while a pod is about to start', async () => {
    const timeline = await global({ paused: true });
    timeline.world.apply({ ...timeline.world.resource.spec, eventTypes: [globalType('t', { groupId: 'g' })] });
    expect(await timeline.renewsAfter(0)).toBe(false);
  });
});

describe('a pod that does not join', () => {
  test.each([
    ['Earliest', 0],
    ['Latest', 7],
  ])("is reported while the group has only the operator's first offsets, from %s", async (startFrom, offset) => {
    const timeline = await global({ startFrom });
    timeline.offset = offset;
    expect(await timeline.verdict()).toEqual(['NotJoined']);
  });

  test('is reported where the offsets are those of a former member', async () => {
    const timeline = await global();
    timeline.offset = 7;
    timeline.group = { members: [] };
    expect(await timeline.verdict()).toEqual(['NotJoined']);
  });

  test('is looked at again, and accepted from its first commit on', async () => {
    const timeline = await global({ startFrom: 'Latest' });
    await timeline.verdict();
    expect(await timeline.after(0)).toMatchObject({ reasons: ['NotJoined'], reviewIn: 15 });
    await timeline.commit(7);
    expect([await timeline.reasonsAfter(1), await timeline.reasonsAfter(3600)]).toEqual([[], []]);
  });

  test.each(['Earliest', 'Latest'])('stays accepted while idle after a restart, from %s', async (startFrom) => {
    const timeline = await global({ startFrom });
    await timeline.commit(7);
    await timeline.verdict();
    timeline.restart();
    expect(await timeline.verdict()).toEqual([]);
  });

  test("stays accepted while idle after the broker's outage", async () => {
    const timeline = await global({ startFrom: 'Latest' });
    await timeline.commit(7);
    await timeline.verdict();
    timeline.overrides = { broker: { finding: findingOfFailedRead({ kind: 'Unreachable', message: '' }) } };
    await timeline.after(1);
    timeline.overrides = {};
    expect(await timeline.verdict()).toEqual([]);
  });

  test('is reported once records wait and its commits have stopped', async () => {
    const timeline = await global();
    await timeline.commit(7);
    await timeline.verdict();
    Object.assign(timeline, { lag: 5, state: 'StuckPartition' });
    expect(await timeline.verdict()).toEqual(['NotJoined']);
  });

  test('gets no second pod for its lag', async () => {
    const timeline = await Timeline.of(perKeyType('t', { groupId: 'g' }));
    await timeline.commit(7);
    await timeline.verdict();
    const recommendation = { replicas: 2, from: 1, why: 'late', state: { reason: 'Behind', message: '' }, lag: 9 };
    timeline.overrides = { recommendations: new Map([['view', recommendation]]) };
    const { sizes } = await timeline.after(1);
    expect(sizes).not.toContain(2);
  });

  test.each([
    ['failoverAfter', globalType('t', { groupId: 'g', failoverAfter: '1m' })],
    ['order among several pods', perKeyType('t', { groupId: 'g', scaling: { minReplicas: 2 } })],
  ])('cannot be promised %s', async (_what, eventType) => {
    const timeline = await Timeline.of(eventType);
    await timeline.commit(7);
    expect(await timeline.verdict()).toEqual(['SelfAssigned']);
  });
});
