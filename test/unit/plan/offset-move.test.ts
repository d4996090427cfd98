/** Replays and skips, carried out by the real reconcile loop on the model of a cluster. */
import fc from 'fast-check';
import { decodeFinished, encodeFinished, withSkipped } from '../../../src/api/finished-records.ts';
import { parseReplayStart } from '../../../src/cli/move-offsets/commands.ts';
import { keyThat, moves, Scenario } from '../../support/model/scenario.ts';

const PER_KEY = { name: 'ledger', topic: 't', ordering: 'PerKey', groupId: 'g' };
const GLOBAL = { ...PER_KEY, ordering: 'Global', key: 'a' };
const ONE_PARTITION = { topics: [{ name: 't', partitions: 1 }] };
const HOUR_MS = 3600_000;

class Incident extends Scenario {
  tampered = true;
  #requests = 0;

  get state() {
    return this.resource.status.eventTypes[0];
  }

  /** Resolves to the operator's preview. */
  async ask(target) {
    this.request = { id: `request-${++this.#requests}`, eventType: 'ledger', target };
    this.annotate('offset-request', JSON.stringify(this.request));
    await this.look();
    return this.state.offsetPreview;
  }

  confirm({ token }) {
    this.annotate('offset-request', JSON.stringify({ ...this.request, token }));
    return this;
  }

  async move(target) {
    return this.confirm(await this.ask(target)).settle();
  }

  acceptIn({ refusal }) {
    this.acceptDataLoss(refusal.match(/(?<=accept-data-loss=)\w+/));
  }
}

/** Records 1 and 2 are handled, and an hour later records 3 and 4. */
async function afterFourRecords(eventType = PER_KEY) {
  const world = await new Incident().edit([eventType], ONE_PARTITION).settle();
  await world.send('t', 'a', 2).settle();
  world.kafka.now += HOUR_MS;
  world.halfHourAgo = world.kafka.now - HOUR_MS / 2;
  return world.send('t', 'a', 2).settle();
}

async function pausedWithBacklog() {
  const world = await afterFourRecords();
  await world.edit([{ ...PER_KEY, paused: true }], ONE_PARTITION).settle();
  return world.send('t', 'a', 3).settle();
}

const resume = (world) => world.edit([PER_KEY], ONE_PARTITION).settle();

test('a preview counts the records, and changes nothing', async () => {
  const world = await afterFourRecords();
  const { effect } = await world.ask({ to: 'Time', time: world.halfHourAgo });
  const pods = world.kube.pods;
  await world.settle();
  expect([effect.repeats, effect.passesOver, world.handledBy(), world.kube.pods]).toEqual([2, 0, [1, 2, 3, 4], pods]);
});

test('a replay happens exactly once and in order, wherever the operator crashes', async () => {
  const step = fc.record({
    crashAfter: fc.constantFrom(1, 1, 2, 3, Infinity),
    events: fc.array(fc.nat(9), { maxLength: 4 }),
  });
  const property = fc.asyncProperty(
    fc.constantFrom(PER_KEY, GLOBAL),
    fc.array(step, { minLength: 10, maxLength: 30 }),
    async (eventType, steps) => {
      const world = await afterFourRecords(eventType);
      world.confirm(await world.ask({ to: 'Time', time: world.halfHourAgo }));
      for (const { crashAfter, events } of steps) {
        await world.reconcile({ crashAfter });
        for (const choice of events) world.advance(choice);
        world.kafka.now += 1500;
        world.refresh();
      }
      expect([await world.settledReason(), world.handledBy()]).toEqual(['Ready', [1, 2, 3, 4, 3, 4]]);
    },
  );
  await fc.assert(property, { seed: 1, numRuns: 60 });
});

describe('a confirmed request does not run again', () => {
  test.each([true, false])('after a restore (with the children: %s)', async (keepsChildren) => {
    const world = await (await afterFourRecords()).move({ to: 'Earliest' });
    world.restore(keepsChildren);
    expect([await world.settledReason(), world.handledBy()]).toEqual(['Ready', [1, 2, 3, 4, 1, 2, 3, 4]]);
  });

  test('when GitOps puts its annotation back after a later one', async () => {
    const world = await (await afterFourRecords()).move({ to: 'Earliest' });
    const annotation = world.resource.metadata.annotations['orderedconsumers.io/offset-request'];
    await world.move({ to: 'Latest' });
    world.annotate('offset-request', annotation);
    expect((await world.settle()).handledBy()).toHaveLength(8);
  });

  test('from a status that was backed up in the middle of the move', async () => {
    const world = await afterFourRecords();
    await world.confirm(await world.ask({ to: 'Earliest' })).look();
    const { status } = world.resource;
    await world.settle();
    world.restore(true);
    world.kube.storeResource({ ...world.resource, status });
    await world.settle();
    expect([world.state.offsetMove.failure, world.handledBy().length]).toEqual([expect.stringMatching(/restored/), 8]);
  });

  test('and one that is confirmed too late does not run at all', async () => {
    const world = await afterFourRecords();
    const preview = await world.ask({ to: 'Earliest' });
    world.kafka.now += HOUR_MS;
    await world.confirm(preview).settle();
    expect([world.state.offsetMove.phase, world.handledBy()]).toEqual(['Failed', [1, 2, 3, 4]]);
  });
});

test('a jump to latest passes over only what the preview counted, and can be undone', async () => {
  const world = await pausedWithBacklog();
  const preview = await world.ask({ to: 'Latest' });
  await world.send('t', 'a', 1).confirm(preview).settle();
  await resume(world);
  expect([preview.effect.passesOver, world.reason, world.handledBy()]).toEqual([3, 'Ready', [1, 2, 3, 4, 8]]);
  await world.move({ to: 'Previous' });
  expect(world.handledBy().slice(5)).toEqual([5, 6, 7, 8]);
});

test('a replay from before the start of the log is refused until that is accepted', async () => {
  const world = await afterFourRecords();
  world.kafka.topics.get('t').partitions[0].start = 3;
  const target = { to: 'Time', time: world.halfHourAgo };
  const preview = await world.ask(target);
  expect(preview).toEqual({ id: 'request-1', refusal: expect.stringMatching(/starts at offset 3/) });
  world.acceptIn(preview);
  expect((await world.move(target)).handledBy()).toEqual([1, 2, 3, 4, 4]);
});

test('a replay across a growth is refused until that is accepted, once for each replay', async () => {
  const sized = (partitions) => ({ topics: [{ name: 't', partitions, growth: 'Unordered' }] });
  const key = keyThat((it) => moves(it, 2, 4));
  const world = await new Incident().edit([PER_KEY], sized(2)).settle();
  await world.send('t', key, 2).settle();
  await world.edit([PER_KEY], sized(4)).settle();
  await world.send('t', key, 2).settle();
  world.kafka.now += HOUR_MS;

  const preview = await world.ask({ to: 'Earliest' });
  expect(preview.refusal).toMatch(/grew from 2 to 4/);
  world.acceptIn(preview);
  await world.move({ to: 'Earliest' });
  expect([world.reason, world.handledBy().length]).toEqual(['Ready', 8]);
  expect((await world.ask({ to: 'Earliest' })).refusal).toMatch(/grew from 2 to 4/);
});

test('if another consumer stays in the group, the move is given up and the pods start again', async () => {
  const world = await afterFourRecords();
  world.kafka.members.push({ id: 'other', groupId: 'g', alive: true, topics: ['t'], assignment: [] });
  await world.move({ to: 'Earliest' });
  expect(world.reason).toBe('MovingOffsets');
  world.kafka.now += HOUR_MS;
  expect([await world.settledReason(), world.state.offsetMove.phase]).toEqual(['Ready', 'Failed']);
  expect([world.handledBy(), world.kube.pods.length]).toEqual([[1, 2, 3, 4], 1]);
});

test('a replay cures offsets that someone has moved forward, and a jump cannot hide them', async () => {
  const world = await pausedWithBacklog();
  world.kafka.offsets.get('g').set('t', [6]);
  expect(await (await resume(world)).settledReason()).toBe('OffsetsMoved');
  expect((await world.ask({ to: 'Latest' })).refusal).toMatch(/accept OffsetsMoved first/);
  await world.move({ to: 'Time', time: world.halfHourAgo });
  expect([world.reason, world.handledBy().slice(4)]).toEqual(['Ready', [3, 4, 5, 6, 7]]);
});

describe('a skip', () => {
  const record = (offset) => ({ to: 'PastRecord', topic: 't', partition: 0, offset });

  test('passes over one record', async () => {
    const world = await resume(await (await pausedWithBacklog()).move(record(4)));
    expect([world.reason, world.handledBy()]).toEqual(['Ready', [1, 2, 3, 4, 6, 7]]);
  });

  test('is refused while earlier records are uncommitted, until their loss is accepted', async () => {
    const world = await pausedWithBacklog();
    const preview = await world.ask(record(5));
    expect(preview.refusal).toMatch(/not committed 1 record before it/);
    world.acceptIn(preview);
    await resume(await world.move(record(5)));
    expect(world.handledBy()).toEqual([1, 2, 3, 4, 7]);
  });

  test.each([
    [record(3), /already past offset 3/],
    [record(7), /ends before offset 7/],
    [{ ...record(4), partition: 1 }, /does not read partition 1/],
  ])('of %j is refused', async (target, refusal) => {
    expect((await (await pausedWithBacklog()).ask(target)).refusal).toMatch(refusal);
  });

  test("keeps what the library's commit says is finished", () => {
    const metadata = `${encodeFinished(10, 20, [10, 12, 15])} origin`;
    const finishedAfter = (to, skipped) => {
      const rewritten = withSkipped(metadata, 10, to, skipped);
      expect(rewritten).toMatch(/ origin$/);
      return Array.from({ length: 12 }, (_, index) => to + index).filter(decodeFinished(to, rewritten));
    };
    expect(finishedAfter(11, 10)).toEqual([11, 13, 14, 16, 17, 18, 19]);
    expect(finishedAfter(10, 12)).toEqual([11, 12, 13, 14, 16, 17, 18, 19]);
  });
});

test.each([
  ['2h', { to: 'Time', time: 8 * HOUR_MS }],
  ['1h30m', { to: 'Time', time: 8.5 * HOUR_MS }],
  [' Earliest ', { to: 'Earliest' }],
  ['1970-01-01T03:00:00+02:00', { to: 'Time', time: HOUR_MS }],
  ['1970-01-01 01:00:00z', { to: 'Time', time: HOUR_MS }],
])('--from %j is understood', (text, target) => {
  expect(parseReplayStart(text, 10 * HOUR_MS)).toEqual(target);
});

test.each(['2026-05-01T12:00:00', '2026-02-30T12:00:00Z', '2', '2d', '-2h', ''])('--from %j is refused', (text) => {
  expect(() => parseReplayStart(text, 0)).toThrow(/Write earliest/);
});
