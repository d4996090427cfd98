/** A template must have a pod that stays up before the resource is Ready, on the model of a cluster. */
import { UNPROVED_REVISION_ANNOTATION } from '../../../src/api/names.ts';
import { podOf } from '../../support/manifests.ts';
import { Scenario } from '../../support/model/scenario.ts';

const PER_KEY = { name: 'ledger', topic: 't', ordering: 'PerKey', groupId: 'g', scaling: { minReplicas: 1 } };
const GLOBAL = { name: 'ledger', topic: 't', ordering: 'Global', groupId: 'g', key: 'a' };
const SLEEPER = { ...PER_KEY, scaling: { minReplicas: 0 } };
const NEXT = { template: podOf({ image: 'two' }) };

/** Starts the pods without letting time pass. They do not join their group. */
async function start(world) {
  for (let round = 0; round < 5; round++) {
    await world.look();
    while (world.advance());
    world.kafka.members = [];
  }
  await world.look();
  return world;
}

async function reasonAfter(world, ms) {
  world.kafka.now += ms;
  await world.look();
  return world.reason;
}

function recommend(world, replicas) {
  const state = { reason: replicas > 0 ? 'KeepingUp' : 'Asleep', message: '' };
  world.recommendations = new Map([['ledger', { replicas, from: 1 - replicas, why: '', state, lag: replicas }]]);
  return world;
}

describe.each([PER_KEY, GLOBAL])('$ordering', (eventType) => {
  test('a first release that keeps exiting is never Ready, until a process stays up', async () => {
    const world = await start(new Scenario().edit([eventType]));
    const reasons = [world.reason];
    for (let exits = 0; exits < 3; exits++) {
      reasons.push(await reasonAfter(world, 7000));
      world.kube.restartContainer(world.kube.pods[0]);
    }
    reasons.push(await reasonAfter(world, 7000));
    expect(reasons).toEqual(['Starting', 'Starting', 'Starting', 'CrashLoop', 'CrashLoop']);

    world.edit([eventType], NEXT);
    expect((await start(world)).reason).toBe('Starting');
    expect(await reasonAfter(world, 11_000)).toBe('Ready');
  });

  test('a release that is applied while paused must stay up after the pause', async () => {
    const world = await new Scenario().edit([eventType]).settle();
    await world.edit([{ ...eventType, paused: true }], NEXT).settle();
    expect(world.reason).toBe('Ready');
    await start(world.edit([eventType], NEXT));
    expect([world.reason, await reasonAfter(world, 11_000)]).toEqual(['Starting', 'Ready']);
  });

  test('a restart of the operator neither ends the wait nor begins it again', async () => {
    const world = await start(new Scenario().edit([eventType]));
    world.crash();
    expect(await reasonAfter(world, 6000)).toBe('Starting');
    expect(world.requeueAfterMs).toBeLessThanOrEqual(5000);
    world.crash();
    expect(await reasonAfter(world, 5000)).toBe('Ready');
  });

  test('a template that has proved itself is not waited for again, even if status is lost', async () => {
    const world = await new Scenario().edit([eventType]).settle();
    const [pod] = world.kube.pods;
    world.kube.restartContainer(pod);
    world.kube.storeResource({ ...world.resource, status: { observedGeneration: -1 } });
    world.crash();
    await world.look();
    expect([await reasonAfter(world, 0), world.kube.pods[0].metadata.uid]).toEqual(['Ready', pod.metadata.uid]);
  });

  test('a workload of an earlier release of the operator has nothing to prove', async () => {
    const world = await start(new Scenario().edit([eventType]));
    const workload = world.kube.children.find(({ spec }) => spec);
    world.kube.merge(workload, { metadata: { annotations: { [UNPROVED_REVISION_ANNOTATION]: null } } });
    world.crash();
    expect(await reasonAfter(world, 0)).toBe('Ready');
  });

  test('minReadySeconds sets the time, and changing it replaces no pod', async () => {
    const world = await start(new Scenario().edit([eventType], { minReadySeconds: 30 }));
    const { pods } = world.kube;
    expect(await reasonAfter(world, 20_000)).toBe('Starting');
    await start(world.edit([eventType], { minReadySeconds: 0 }));
    expect([world.reason, world.kube.pods]).toEqual(['Ready', pods]);
  });
});

test('an event type at zero is Ready, and only its first waking is waited for', async () => {
  const world = await recommend(new Scenario().edit([SLEEPER]), 0).settle();
  await recommend(world, 0).edit([SLEEPER], NEXT).settle();
  expect([world.reason, world.kube.pods]).toEqual(['Ready', []]);
  await start(recommend(world, 1));
  expect([world.reason, await reasonAfter(world, 11_000)]).toEqual(['Starting', 'Ready']);

  await recommend(world, 0).settle();
  expect(world.kube.pods).toEqual([]);
  await recommend(world, 1).look();
  expect(world.reason).toBe('Ready');
  await start(world);
  expect([world.reason, world.kube.pods.length]).toEqual(['Ready', 1]);
});

test("a pod of the user's own workload must stay up at first, and its later pods need not", async () => {
  const eventType = { ...PER_KEY, scaleTargetRef: { name: 'app' } };
  const world = new Scenario().ownWorkload('app', 1).edit([eventType], { template: undefined });
  const startPod = () => {
    const state = { running: { startedAt: new Date(world.kafka.now).toISOString() } };
    const status = { conditions: [{ type: 'Ready', status: 'True' }], containerStatuses: [{ restartCount: 0, state }] };
    world.context.kube.list = async () => [{ metadata: { name: 'app-1' }, status }];
  };
  world.context.kube.getScale = async () => ({ spec: { replicas: 1 }, status: { replicas: 1, selector: 'app' } });
  startPod();
  await start(world);
  expect([await reasonAfter(world, 9000), await reasonAfter(world, 7000)]).toEqual(['Starting', 'Ready']);
  startPod();
  expect(await reasonAfter(world, 1000)).toBe('Ready');
});
