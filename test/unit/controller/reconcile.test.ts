/** What the reconcile loop does at its edges: taken names, lost races, errors, and deleted resources. */
import { setImmediate } from 'node:timers/promises';
import { act } from '../../../src/controller/act.ts';
import { expireCheckpoint } from '../../../src/controller/checkpoints.ts';
import { reconcile } from '../../../src/controller/reconcile.ts';
import { KubeError } from '../../../src/kube/error.ts';
import { childName } from '../../../src/plan/children/naming.ts';
import { contextOver } from '../../support/model/context.ts';
import { Scenario } from '../../support/model/scenario.ts';
import { resourceOf } from '../../support/resource.ts';

const KEY = 'shop/app';
const DAY_MS = 24 * 3600_000;
const VIEW = { name: 'view', topic: 't', ordering: 'PerKey' };

const started = () => new Scenario().edit([VIEW]).settle();
const workloadOf = ({ kube }) => kube.children.find(({ kind }) => kind === 'Deployment');

/** A new operator process, whose writes take effect at once. */
const contextOf = (world) => contextOver(world, async (_write, perform) => perform());

describe("an object that has the name of a resource's workload", () => {
  const predecessor = { kind: 'OrderedConsumerGroup', name: 'app', uid: 'deleted', controller: true };

  test.each([
    ['has no owner', undefined, 'NameTaken'],
    ['belongs to a deleted resource of the same name', [predecessor], 'HandingOver'],
  ])('is left alone if it %s', async (_what, ownerReferences, reason) => {
    const world = new Scenario().edit([VIEW]);
    const metadata = { namespace: 'shop', name: childName(world.resource, 'view'), ownerReferences };
    const theirs = world.kube.apply({ kind: 'Deployment', metadata });
    expect([await world.settledReason(), workloadOf(world)]).toEqual([reason, theirs]);
  });

  test('gets its labels back if it is ours', async () => {
    const world = await started();
    const { uid, labels } = workloadOf(world).metadata;
    world.kube.merge(workloadOf(world), { metadata: { labels: null } });
    expect(await world.settledReason()).toBe('Ready');
    expect(workloadOf(world).metadata).toMatchObject({ uid, labels });
  });
});

test('a workload that changes between the read and the write is not overwritten', async () => {
  const world = await started();
  world.edit([{ ...VIEW, paused: true }]);
  await world.reconcile({ meanwhile: [[['scaleByHand', 0, 3]]] });
  expect(workloadOf(world).spec.replicas).toBe(3);
  await world.look();
  expect(workloadOf(world).spec.replicas).toBe(0);
});

test('a status that loses to an edit is not stored, and the reconcile is soon repeated', async () => {
  const world = new Scenario().edit([VIEW]);
  await world.reconcile({ meanwhile: [[['touch']]] });
  expect([world.resource.status.conditions, world.requeueAfterMs]).toEqual([undefined, 250]);
});

test.each([
  [403, 'WorkloadRefused'],
  [503, 'ApiUnavailable'],
])('a workload that the API server answers with %i is reported as %s, and tried again', async (status, reason) => {
  const world = await started();
  const apply = world.kube.apply.bind(world.kube);
  world.kube.apply = (object) => {
    if (object.kind === 'Deployment') throw new KubeError(status, 'Failure', 'no');
    return apply(object);
  };
  await world.edit([{ ...VIEW, paused: true }]).look();
  expect([world.reason, world.requeueAfterMs]).toEqual([reason, 5000]);
});

test('an unexpected error is thrown, and status no longer vouches for the resource', async () => {
  const world = await started();
  world.kafka.describeTopic = () => {
    throw new TypeError('a bug');
  };
  await expect(world.look()).rejects.toThrow('a bug');
  expect([world.reason, world.holds('Ordered')]).toEqual(['ReconcileFailed', false]);
});

test.each([
  { do: 'Barrier', step: 'place' },
  { do: 'SaveHistory' },
  { do: 'Reassign' },
  { do: 'Throttle' },
  { do: 'Commit', besideMembers: true },
  { do: 'Evict' },
  { do: 'KeepOffsets' },
])('%j fails on a broker with subscriptions, and its task goes no further', async (action) => {
  const world = new Scenario();
  const resource = resourceOf({ pulsar: { serviceUrl: 'pulsar://pulsar:6650', adminUrl: 'http://pulsar:8080' } });
  const next = { do: 'CreateTopic', topic: { name: 't', partitions: 1, replicationFactor: 1, config: {} } };
  const result = await act(contextOf(world), resource, [{ actions: [action, next] }]);
  expect(result).toMatchObject({ stale: false, failures: [{ finding: { reason: 'BrokerRefused' } }] });
  expect(world.kafka.topics.size).toBe(0);
});

describe('after a resource has been deleted', () => {
  async function orphanedCheckpoint() {
    const world = await started();
    await expireCheckpoint(contextOf(world), KEY);
    return world;
  }

  test('the children that it has orphaned are not taken back by an operator that has yet to hear of it', async () => {
    const world = await started();
    world.kube.merge(workloadOf(world), { metadata: { ownerReferences: null } });
    const context = contextOf(world);
    world.kube.storeResource({ ...world.resource, metadata: { ...world.resource.metadata, deletionTimestamp: 'now' } });
    await reconcile(context, KEY).catch(() => undefined);
    expect(workloadOf(world).metadata.ownerReferences).toBeUndefined();
  });

  test('its checkpoint is kept for a day', async () => {
    const world = await orphanedCheckpoint();
    world.kube.resources = [];
    world.kafka.now += DAY_MS - 1000;
    expect(await reconcile(contextOf(world), KEY)).toBeLessThanOrEqual(1000);
    expect(world.checkpoint).toBeDefined();
    world.kafka.now += 1000;
    expect([await reconcile(contextOf(world), KEY), world.checkpoint]).toEqual([Infinity, undefined]);
  });

  test('its checkpoint no longer expires if it comes back', async () => {
    const world = await orphanedCheckpoint();
    expect(Object.keys(world.checkpoint.metadata.annotations)).toHaveLength(1);
    await world.settle();
    expect(world.checkpoint.metadata.annotations).toEqual({});
  });

  test("a workload of the user's that it had scaled to zero gets a pod", async () => {
    const paused = { ...VIEW, paused: true, scaleTargetRef: { name: 'mine' } };
    const world = await new Scenario().ownWorkload('mine', 2).edit([paused], { template: undefined }).settle();
    expect(world.kube.targets.get('mine')).toBe(0);
    world.kube.resources = [];
    await reconcile(contextOf(world), KEY);
    expect([world.kube.targets.get('mine'), world.kube.children]).toEqual([1, [world.checkpoint]]);
  });
});

test('offsets are read after the first lag sample, which may be slow', async () => {
  const world = await started();
  world.context.sampler.track = async () => {
    await setImmediate();
    world.kafka.offsets.get('shop.app.view').set('t', [7, 7, 7, 7]);
  };
  const { broker } = await world.observe();
  expect(broker.value.groups.get('shop.app.view').value.committed.get('t')).toEqual([7, 7, 7, 7]);
});
