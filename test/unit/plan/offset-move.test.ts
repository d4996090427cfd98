/** Replays and skips, carried out by the real reconcile loop on the model of a cluster. */
import fc from 'fast-check';
import { decodeFinished, encodeFinished, withSkipped } from '../../../src/api/finished-records.ts';
import { parseReplayStart } from '../../../src/cli/move-offsets/commands.ts';
import { keyThat, moves, OTHER_CLUSTER, Scenario } from '../../support/model/scenario.ts';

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

  /** Confirms a move, and runs until status has the phase `Moving`. The offsets are not committed yet. */
  async prepare(target) {
    this.confirm(await this.ask(target));
    while (this.state.offsetMove?.phase !== 'Moving') {
      expect(this.state.offsetMove?.failure).toBeUndefined();
      await this.look();
      while (this.advance());
      this.kafka.now += 1500;
    }
    return this;
  }

  /** The operator commits the offsets of a prepared move, and crashes before it can say so. */
  async commitAndCrash() {
    this.refresh();
    expect(await this.reconcile({ crashAfter: 1 })).toMatchObject([{ do: 'Commit' }]);
    return this;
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

  test('from a status that was backed up between the confirmation and the start', async () => {
    const world = await afterFourRecords();
    const { status } = world.confirm(await world.ask({ to: 'Earliest' })).resource;
    await world.settle();
    world.restore(true);
    world.kube.storeResource({ ...world.resource, status });
    expect((await world.settle()).handledBy()).toHaveLength(8);
  });

  test('when someone starts the pods while the operator is away, just after its commit', async () => {
    const world = await (await (await afterFourRecords()).prepare({ to: 'Earliest' })).commitAndCrash();
    world.scaleByHand(0, 1);
    while (world.advance());
    expect([await world.settledReason(), world.handledBy()]).toEqual(['Ready', [1, 2, 3, 4, 1, 2, 3, 4]]);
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

describe('in the middle of a move', () => {
  test('a restore after the commit of a jump is no incident', async () => {
    const world = await (await (await pausedWithBacklog()).prepare({ to: 'Latest' })).commitAndCrash();
    world.restore(true);
    expect([await world.settledReason(), world.state.offsetMove.phase]).toEqual(['Ready', 'Done']);
  });

  test('a change of cluster does not keep the pods stopped', async () => {
    const world = await (await afterFourRecords()).prepare({ to: 'Earliest' });
    await world
      .send('t', 'a', 1)
      .edit([PER_KEY], { ...ONE_PARTITION, ...OTHER_CLUSTER })
      .settle();
    expect([world.reason, world.handledBy()]).toEqual(['Ready', [1, 2, 3, 4, 5]]);
  });

  test('a change of topic ends the move before its commit, and leaves nothing to undo', async () => {
    const world = await (await afterFourRecords()).prepare({ to: 'Earliest' });
    await world
      .edit([{ ...PER_KEY, topic: 'u' }], { topics: [...ONE_PARTITION.topics, { name: 'u', partitions: 1 }] })
      .settle();
    const { phase, from } = world.state.offsetMove;
    expect([phase, from, world.handledBy()]).toEqual(['Failed', undefined, [1, 2, 3, 4]]);
  });

  test('a growth since the preview ends the move, and the pods start again', async () => {
    const world = await afterFourRecords();
    const preview = await world.ask({ to: 'Earliest' });
    await world.edit([PER_KEY], { topics: [{ name: 't', partitions: 2, growth: 'Unordered' }] }).settle();
    await world.confirm(preview).settle();
    expect([world.reason, world.state.offsetMove.phase, world.kube.pods.length]).toEqual(['Ready', 'Failed', 1]);
  });

  test('retention that takes records of the replay ends the move, unless it is from earliest', async () => {
    const world = await afterFourRecords();
    const expireAndConfirm = async (target, start) => {
      const preview = await world.ask(target);
      world.kafka.topics.get('t').partitions[0].start = start;
      return (await world.confirm(preview).settle()).state.offsetMove;
    };
    expect(await expireAndConfirm({ to: 'Earliest' }, 1)).toMatchObject({ phase: 'Done' });
    expect((await expireAndConfirm({ to: 'Time', time: world.halfHourAgo }, 3)).failure).toMatch(/deleted/);
  });

  test('a jump does not hide that someone else has just moved the offsets forward', async () => {
    const world = await pausedWithBacklog();
    await world.confirm(await world.ask({ to: 'Latest' })).look();
    await world.look();
    world.kafka.now += 5000;
    world.kafka.offsets.get('g').set('t', [6]);
    expect(await world.settledReason()).toBe('OffsetsMoved');
  });

  test('the operator waits for a consumer that commits without being a member', async () => {
    const world = await afterFourRecords();
    await world.confirm(await world.ask({ to: 'Earliest' })).look();
    for (const offset of [1, 2, 3, 4, 3, 2]) {
      await world.look();
      while (world.advance());
      world.kafka.offsets.get('g').set('t', [offset]);
      world.kafka.now += 1500;
    }
    expect(world.state.offsetMove.phase).toBe('Stopping');
  });
});

test('a Global pod that could not be started again is not stopped', async () => {
  const world = await afterFourRecords(GLOBAL);
  await world.edit([GLOBAL], { ...ONE_PARTITION, template: { spec: { containers: [] } } }).settle();
  expect((await world.ask({ to: 'Earliest' })).refusal).toMatch(/could not be started again/);
});

test.each([
  ['its own workload', { scaleTargetRef: { apiVersion: 'apps/v1', kind: 'Deployment', name: 'own' } }],
  ['an autoscaler', { scaling: { mode: 'External' } }],
])('an event type with %s gets its pods back', async (_, fields) => {
  const world = await new Incident()
    .ownWorkload('own', 0)
    .edit([{ ...PER_KEY, ...fields }], ONE_PARTITION)
    .settle();
  await world.move({ to: 'Earliest' });
  expect([world.state.offsetMove.phase, world.state.replicas]).toEqual(['Done', 1]);
});

describe("the library's list of finished records", () => {
  const FINISHED = `${encodeFinished(4, 7, [4])} origin`;

  test('is cleared by a replay, even where the offset stays the same', async () => {
    const world = await pausedWithBacklog();
    world.kafka.topics.get('t').partitions[0].start = 4;
    world.kafka.commitMetadata.set('g t 0', FINISHED);
    await world.move({ to: 'Earliest' });
    expect(world.kafka.commitMetadata.get('g t 0')).toBe('');
  });

  test('is kept where a jump leaves the offset as it is', async () => {
    const topics = [{ name: 't', partitions: 2 }];
    const world = await new Incident().edit([{ ...PER_KEY, paused: true }], { topics }).settle();
    world.kafka.commitMetadata.set('g t 0', FINISHED);
    world.kafka.topics.get('t').partitions[1].log.push({ key: 'a' });
    await world.move({ to: 'Latest' });
    expect([world.kafka.offsets.get('g').get('t'), world.kafka.commitMetadata.get('g t 0')]).toEqual([
      [0, 1],
      FINISHED,
    ]);
  });
});

test('a skip during an accepted replay across a growth needs no second acceptance', async () => {
  const sized = (partitions) => ({ topics: [{ name: 't', partitions, growth: 'Unordered' }] });
  const world = await new Incident().edit([PER_KEY], sized(1)).settle();
  await world.send('t', 'a', 3).settle();
  await world.edit([PER_KEY], sized(2)).settle();
  await world.edit([{ ...PER_KEY, paused: true }], sized(2)).settle();
  world.kafka.now += HOUR_MS;
  world.acceptIn(await world.ask({ to: 'Earliest' }));
  await world.move({ to: 'Earliest' });
  await world.move({ to: 'PastRecord', topic: 't', partition: 0, offset: 0 });
  await world.edit([PER_KEY], sized(2)).settle();
  expect([world.reason, world.handledBy()]).toEqual(['Ready', [1, 2, 3, 2, 3]]);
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
