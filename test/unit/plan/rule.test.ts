/**
 * The rule, for the reconcile loop on the models: while Ready and Ordered are true, no record has been lost, reordered or repeated unasked.
 * Nobody accepts anything until the end, so harm that was ever done must keep the conditions false.
 */
import assert from 'node:assert/strict';
import fc from 'fast-check';
import { podOf } from '../../support/manifests.ts';
import { World } from '../../support/model/world.ts';

const oneOf = fc.constantFrom;
const KEYS = ['a', 'b', 'c', 'd', 'e'];
const HOUR_MS = 3600_000;

/** One consumer, whose every field may be edited, and producers that follow its spec. */
class Story {
  world = new World();
  fields = {
    name: 'ledger',
    topic: 't',
    groupId: undefined,
    key: 'a',
    startFrom: 'Earliest',
    paused: false,
    minReplicas: 0,
    image: 'one',
    retention: -1,
    partitions: { t: 4, u: 4 },
  };
  sent = [];
  /** The records that someone has asked to be handled again. */
  replayed = new Set();
  #formerTopic = 't';
  #epoch = 0;

  constructor(ordering, blind) {
    this.fields.ordering = ordering;
    this.blind = blind;
    this.world.kafka.sessionsExpire = true;
    this.#apply();
  }

  #apply() {
    const { name, topic, groupId, ordering, key, startFrom, paused, minReplicas, image, retention, partitions } =
      this.fields;
    const particular = ordering === 'Global' ? { key } : { scaling: { minReplicas } };
    this.world.apply({
      topics: ['t', 'u'].map((it) => ({ name: it, partitions: partitions[it], config: { 'retention.ms': retention } })),
      eventTypes: [{ name, topic, groupId, ordering, startFrom, paused, ...particular }],
      template: podOf({ image }),
    });
  }

  /** Producers follow an edit only once the operator has seen it. */
  async edit(change) {
    const before = this.fields;
    this.fields = { ...before, ...change };
    if (before.topic !== this.fields.topic) this.#formerTopic = before.topic;
    if (before.ordering !== this.fields.ordering) this.#epoch++;
    this.#apply();
    await this.reconcile();
  }

  async produce(key, late) {
    const { topic, ordering, key: globalKey } = this.fields;
    const target = late && !this.#isRead(this.#formerTopic) ? this.#formerTopic : topic;
    if (!this.world.kafka.topics.has(target)) return;
    const record = { key: ordering === 'Global' ? globalKey : key, number: this.sent.length };
    // An entity's records stay in order through a change of ordering, whatever key they are sent with.
    record.streams = ordering === 'Global' ? [key, `global ${this.#epoch}`] : [key];
    this.sent.push(record);
    this.world.kafka.append(target, record);
    await this.reconcile();
  }

  /** A producer that still writes to the old topic during its drain is simply one that has not switched yet. */
  #isRead(topic) {
    return this.world.resource.status.eventTypes.some(({ reads }) => reads?.topics.includes(topic));
  }

  advance(choice) {
    this.world.advance(choice);
  }

  async reconcile(options = {}) {
    const { world } = this;
    this.blind?.(world);
    world.refresh();
    await world.reconcile(options);
    if (options.crashAfter === undefined && this.isGreen) this.#check();
  }

  async crash(crashAfter) {
    await this.reconcile({ crashAfter });
  }

  /** Time passes, and with it retention. */
  async wait(ms) {
    const { kafka } = this.world;
    kafka.now += ms;
    for (const { config, partitions } of kafka.topics.values()) {
      const limit = Number(config['retention.ms']);
      for (const it of limit < 0 ? [] : partitions)
        while (it.start < it.log.length && kafka.now - it.log[it.start].time > limit) it.start++;
    }
    await this.reconcile();
  }

  async settle() {
    this.blind?.(this.world);
    await this.world.settle();
    if (this.isGreen) this.#check(true);
  }

  async restore(keepsChildren) {
    this.world.restore(keepsChildren);
    await this.reconcile();
  }

  async tamper(kind) {
    const { kafka, resource } = this.world;
    const { reads, stoppedAt } = resource.status.eventTypes[0];
    const isStopped = stoppedAt && this.world.kube.children.every(({ spec }) => !spec?.replicas);
    const name = reads?.topics[0];
    const topic = kafka.topics.get(name);
    if (!topic) return;
    const offsets = kafka.offsets.get(reads.group) ?? new Map();
    this.world.tampered = true;
    if (kind === 'delete records') for (const it of topic.partitions) it.start = it.log.length;
    if (kind === 'add partitions') kafka.Grow({ topic: name, partitions: topic.partitions.length + 1 });
    if (kind === 'delete the topic') kafka.deleteTopic(name);
    // Offsets can be changed only while the group is stopped.
    const move = (to) => isStopped && offsets.set(name, topic.partitions.map(to));
    if (kind === 'skip') move(({ log }) => log.length);
    if (kind === 'overshoot') move(({ log }) => log.length + 2);
    if (kind === 'rewind' && move(({ start }) => start)) this.sent.forEach((it) => this.replayed.add(it));
    if (kind === 'expire' && isStopped) offsets.delete(name);
    await this.reconcile();
  }

  get isGreen() {
    return this.world.holds('Ready') && this.world.holds('Ordered');
  }

  #check(settled = false) {
    const { handled, topics } = this.world.kafka;
    const done = new Set(handled.map(({ record }) => record));
    const kept = new Set(
      [...topics.values()].flatMap(({ partitions }) => partitions.flatMap((it) => it.log.slice(it.start))),
    );
    for (const record of this.sent.filter((it) => !done.has(it))) {
      assert(kept.has(record), 'green, but a record was deleted unread');
      assert(!settled || this.fields.paused, 'green, but a record is never handled');
    }

    const latest = new Map();
    for (const { streams, number } of done) {
      for (const stream of streams) {
        assert(number > (latest.get(stream) ?? -1), 'green, but a record was overtaken');
        latest.set(stream, number);
      }
    }

    // Only a group id that someone wrote starts afresh.
    const readerOf = (groupId) => (groupId.startsWith('shop.') ? 'derived' : groupId);
    const once = handled.filter(({ record }) => !this.replayed.has(record));
    const distinct = new Set(once.map(({ groupId, record }) => `${readerOf(groupId)} ${record.number}`));
    assert.equal(distinct.size, once.length, 'green, but a record was repeated');
  }

  /** Does what the messages say, until nothing is left to say. */
  async cure() {
    const { world } = this;
    for (let round = 0; round < 8 && !(this.isGreen && round > 0); round++) {
      const partitions = Object.fromEntries(
        ['t', 'u'].map((name) => [name, world.kafka.topics.get(name)?.partitions.length ?? 4]),
      );
      const groupId = this.fields.groupId ?? world.resource.status.eventTypes[0].reads?.group;
      this.fields = { ...this.fields, paused: false, partitions, groupId };
      this.#apply();
      await world.settle();
      const ids = world.resource.status.conditions[0].message.match(/(?<=accept-data-loss=)[\w-]+/g) ?? [];
      world.acceptDataLoss(ids);
      await world.settle();
    }
  }
}

const edits = oneOf(
  ...[{ topic: 't' }, { topic: 'u' }, { name: 'ledger' }, { name: 'ledger-v2' }],
  ...[{ groupId: 'g' }, { groupId: 'h' }, { groupId: undefined }, { key: 'a' }, { key: 'b' }, { key: 'd' }],
  ...[{ ordering: 'Global' }, { ordering: 'PerKey' }, { startFrom: 'Latest' }, { startFrom: 'Earliest' }],
  ...[{ paused: true }, { paused: false }, { minReplicas: 0 }, { minReplicas: 2 }, { image: 'two' }],
  ...[{ retention: HOUR_MS }, { retention: -1 }, { partitions: { t: 8, u: 4 } }],
);
const tamperings = oneOf(
  'delete records',
  'add partitions',
  'delete the topic',
  'skip',
  'overshoot',
  'rewind',
  'expire',
);
const step = (weight, method, ...args) => ({ weight, arbitrary: fc.tuple(fc.constant(method), ...args) });
const steps = fc.array(
  fc.oneof(
    step(8, 'produce', oneOf(...KEYS), oneOf(false, false, false, false, false, true)),
    step(6, 'edit', edits),
    step(8, 'advance', fc.nat(20)),
    step(3, 'reconcile'),
    step(1, 'crash', oneOf(1, 2, 3)),
    step(2, 'wait', oneOf(3000, 16_000, 2 * HOUR_MS)),
    step(2, 'settle'),
    step(1, 'restore', fc.boolean()),
    step(1, 'tamper', tamperings),
  ),
  { maxLength: 40, size: 'max' },
);

const rule = (blind = undefined) =>
  fc.asyncProperty(oneOf('Global', 'PerKey'), steps, async (ordering, history) => {
    const story = new Story(ordering, blind);
    await story.world.settle();
    for (const [method, ...args] of history) await story[method](...args);
    await story.settle();
    await story.cure();
    assert(story.isGreen, `the cures do not help: ${story.world.resource.status.conditions[0].message}`);
  });

const RUNS = { seed: Number(process.env.SEED ?? 1), numRuns: Number(process.env.RUNS ?? 200) };

test('no edit, restore, expiry or tampering harms records while the conditions are true, and the cures work', async () => {
  await fc.assert(rule(), RUNS);
});

test('the same runs catch a planner that has no checkpoint', async () => {
  const forgetful = ({ kube, checkpoint }) => checkpoint && kube.delete(checkpoint);
  const { errorInstance } = await fc.check(rule(forgetful), { ...RUNS, endOnFailure: true });
  expect(errorInstance.message).toMatch('green, but');
});
