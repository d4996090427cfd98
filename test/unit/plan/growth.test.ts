/** Ordered growth against a model that has records, with a crash, a delay or the loss of status possible between any two writes. */
import fc from 'fast-check';
import { drivers } from '../../../src/drivers/index.ts';
import { mustStopForGrowth } from '../../../src/plan/growth/history.ts';
import { Timers } from '../../../src/plan/timers.ts';
import { planTopic } from '../../../src/plan/topics/topic.ts';
import { perKeyType } from '../../support/manifests.ts';
import { resourceOf } from '../../support/resource.ts';

const known = (value) => ({ known: true, value });
const HOLD_MS = 900_000;
const specOf = (topic = {}, reader = {}, rest = {}) => ({
  topics: [{ name: 't', partitions: 2, growth: 'Ordered', ...topic }],
  eventTypes: [perKeyType('t', { groupId: 'g', readCommitted: true, ...reader })],
  ...rest,
});

/** One key, which moves from partition 0 to 1. A null in a log is no record. */
class Model {
  now = 0;
  logs = [[1]];
  committed = [0, 0];
  processed = [];
  running = true;
  hold = { rehearsed: false };
  sent = 1;
  knowsAt = Infinity;
  config = {};

  constructor(spec = specOf()) {
    this.resource = resourceOf(spec);
    this.resource.status.clusterId = 'c';
  }

  produce(early) {
    if (early && this.logs[1]) this.knowsAt = this.now;
    this.logs[Number(this.now >= this.knowsAt)].push(++this.sent);
  }

  /** It prefers the new partition. */
  consume() {
    const limits = [this.logs[0].length, this.hold.open?.offsets[0] ?? this.logs[1]?.length];
    const partition = [1, 0].find((at) => this.running && this.committed[at] < limits[at]);
    const record = this.logs[partition]?.[this.committed[partition]++];
    if (record) this.processed.push(record);
  }

  wait(ms) {
    this.now += ms;
    if (this.now >= this.hold.open?.until) this.hold = { rehearsed: true };
  }

  observe() {
    const partitions = this.logs.map(() => ({ leader: 1, replicas: [1], inSync: [1] }));
    const bounds = known(this.logs.map(({ length }) => ({ start: 0, end: length, stable: length })));
    const group = {
      id: 'g',
      members: this.running ? [{ topics: ['t'] }] : [],
      committed: [...this.committed],
      nextOffsets: [this.committed[0]],
    };
    const config = known({
      'unclean.leader.election.enable': { value: 'false' },
      'min.insync.replicas': { value: '1' },
      ...this.config,
    });
    const topics = new Map([['t', known({ id: 'id', partitions, bounds, config })]]);
    const value = {
      cluster: { id: 'c', brokers: [{ id: 1 }] },
      topics,
      growths: new Map([['t', known({ barrier: this.hold, groups: [group] })]]),
    };
    return {
      now: this.now,
      resource: this.resource,
      driver: drivers.kafka,
      broker: { value },
      inquiries: { ask: ({ ask }) => known(ask === 'History' ? this.history : { keys: 0, complete: true }) },
      relatedResources: [],
      claimants: [],
      isTrusted: true,
      reconcileState: { timerStarts: new Map(), configWrites: new Map(), createdTopics: new Map() },
    };
  }

  reconcile(crashAfter = Infinity) {
    const observed = this.observe();
    const { steps, status } = planTopic(observed, observed.broker.value, 't');
    const actions = steps.flatMap((step) => step.actions ?? []);
    for (const action of actions.slice(0, crashAfter)) this[action.step ?? action.do](action);
    if (crashAfter <= actions.length) return [];
    this.running = !this.resource.spec.eventTypes.some((it) =>
      mustStopForGrowth(observed, it, new Timers(observed, it.name)),
    );
    if (crashAfter === actions.length + 1) return [];
    this.resource = { ...this.resource, status: { ...this.resource.status, topics: [status] } };
    return steps.flatMap(({ finding }) => finding ?? []);
  }

  Grow() {
    this.logs.push([]);
    this.knowsAt = this.now + 300_000;
  }
  SaveHistory({ history }) {
    this.history = JSON.parse(JSON.stringify(history));
  }
  /** As after `kubectl replace --force`. */
  loseStatus() {
    this.resource = { ...this.resource, status: { clusterId: 'c' } };
  }
  Configure({ changes }) {
    for (const [key, value] of Object.entries(changes)) this.config[key] = { value };
  }
  Commit({ offsets }) {
    expect(this.running).toBe(false);
    this.committed[1] = offsets.get('t')[1];
  }
  rehearse() {
    this.hold = { rehearsed: true };
  }
  place() {
    this.hold = {
      rehearsed: true,
      open: { since: this.now, until: this.now + HOLD_MS, offsets: [this.logs[1].push(null) - 1] },
    };
  }
  release() {
    this.hold = { rehearsed: false };
  }

  /** Gives the findings that stay. */
  finish() {
    for (let round = 0; round < 200; round++)
      for (const step of ['reconcile', 'consume']) {
        this[step]();
        this.wait(10_000);
      }
    return this.reconcile();
  }
}

const history = (waits) =>
  fc.array(
    fc.oneof(
      fc.tuple(fc.constant('produce'), fc.boolean()),
      fc.constant(['consume']),
      fc.constant(['loseStatus']),
      { weight: 3, arbitrary: fc.tuple(fc.constant('reconcile'), fc.constantFrom(Infinity, Infinity, 0, 1, 2)) },
      waits,
    ),
    { size: 'max', maxLength: 80 },
  );

function run(steps) {
  const model = new Model();
  for (const [method, argument] of steps) {
    if (method === 'operate')
      for (let ms = 0; ms < argument; ms += 60_000) {
        model.wait(60_000);
        for (let pass = 0; pass < 3; pass++) model.reconcile();
      }
    else model[method](argument);
  }
  const findings = model.finish();
  const all = Array.from({ length: model.sent }, (_, index) => index + 1);
  expect([model.logs.length, model.hold.open]).toEqual([2, undefined]);
  return { findings, all, processed: model.processed };
}

test('while the operator comes back within minutes, every record is processed once and in order', () => {
  const property = fc.property(history(fc.tuple(fc.constant('operate'), fc.constantFrom(60_000, 420_000))), (steps) => {
    const { findings, all, processed } = run(steps);
    expect({ findings, processed }).toEqual({ findings: [], processed: all });
  });
  fc.assert(property, { seed: 1, numRuns: 300 });
});

test('however long it is away, no record is lost, and order holds or Ordered says that it did not', () => {
  let reordered = 0;
  const property = fc.property(
    history(fc.tuple(fc.constant('wait'), fc.constantFrom(60_000, 420_000, HOLD_MS))),
    (steps) => {
      const { findings, all, processed } = run(steps);
      expect([...new Set(processed)].sort((a, b) => a - b)).toEqual(all);
      if (String(processed) === String(all)) return;
      reordered++;
      expect(findings).toMatchObject([{ reason: 'GrowthLapsed', order: 'Broken' }]);
    },
  );
  fc.assert(property, { seed: 1, numRuns: 300 });
  expect(reordered).toBeGreaterThan(0);
});

test.each([
  [specOf({}, { readCommitted: false }), /set its readCommitted/],
  [specOf({}, {}, { profile: 'Available' }), /read_uncommitted/],
  [
    specOf(
      {},
      {},
      {
        clientConfig: {
          java: { 'isolation.level': 'read_committed' },
          librdkafka: { 'isolation.level': 'read_uncommitted' },
        },
      },
    ),
    /read_uncommitted/,
  ],
  [specOf({}, { scaleTargetRef: { name: 'own' } }), /a workload of its own/],
  [specOf({}, { scaling: { mode: 'External' } }), /an autoscaler could start/],
  [specOf({}, { ordering: 'Global', key: 'd' }), /key of Global event type .* would move/],
  [specOf({}, { paused: true }), /is paused/],
  [specOf({ config: { 'cleanup.policy': 'compact,delete' } }), /is compacted/],
  [specOf({}, {}, { eventTypes: [] }), /no event type reads it/],
  [specOf({}, { topic: undefined, topics: ['t', 'joined'] }), /"joined" is read with it/],
])('what would not keep order is refused before anything changes: %#', (spec, message) => {
  const model = new Model(spec);
  expect(model.finish()).toMatchObject([{ reason: 'GrowthRefused', message: expect.stringMatching(message) }]);
  expect([model.logs.length, model.hold.rehearsed, model.running]).toEqual([1, false, true]);
});
