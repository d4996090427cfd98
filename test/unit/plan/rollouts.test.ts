/** Trials of new templates, and disruption budgets, on the model of a cluster. */
import { TRIAL_ANNOTATION } from '../../../src/api/names.ts';
import { eventTypeContextOf } from '../../../src/plan/event-type-context.ts';
import { planDisruptionBudget } from '../../../src/plan/rollout/disruption-budget.ts';
import { strategyFields } from '../../../src/plan/rollout/strategy.ts';
import { podOf } from '../../support/manifests.ts';
import { Scenario } from '../../support/model/scenario.ts';

const PER_KEY = { name: 'ledger', topic: 't', ordering: 'PerKey', groupId: 'g', scaling: { minReplicas: 1 } };
const GLOBAL = { name: 'ledger', topic: 't', ordering: 'Global', groupId: 'g', key: 'a' };
const NEXT = { template: podOf({ image: 'two' }) };

const deploymentIn = (world) => world.kube.children.find(({ kind }) => kind === 'Deployment');

test.each([PER_KEY, GLOBAL])(
  'a $ordering rollout is complete only once a new pod has stayed, even across a restart',
  async (eventType) => {
    const world = await new Scenario().edit([eventType]).settle();
    await world.edit([eventType], NEXT).look();
    for (let round = 0; round < 5; round++) {
      while (world.advance());
      world.crash();
      await world.look();
    }
    expect([world.kube.pods.map(({ spec }) => spec.containers[0].image), world.reason]).toEqual([
      ['two'],
      'RollingOut',
    ]);
    world.kafka.now += 11_000;
    await world.look();
    expect(world.reason).toBe('Ready');
  },
);

test('a release that never joins is reported, and putting the old template back ends the trial', async () => {
  const world = await new Scenario().edit([PER_KEY]).settle();
  await world.edit([PER_KEY], NEXT).look();
  while (world.advance());
  world.kafka.members = [];
  await world.look();
  world.kafka.now += 60_000;
  await world.look();
  expect(world.reason).toBe('RolloutStuck');
  await world.edit([PER_KEY]).look();
  expect(deploymentIn(world).spec.minReadySeconds).toBeUndefined();
});

test('after an undo during a trial, the old pods count as available before the template comes back', async () => {
  const world = await new Scenario().edit([PER_KEY]).settle();
  const deployment = () => world.kube.children.find(({ kind }) => kind === 'Deployment');
  const { template } = deployment().spec;
  await world.edit([PER_KEY], NEXT).look();
  world.kube.merge(deployment(), { spec: { template } });
  await world.look();
  expect([deployment().spec.minReadySeconds, deployment().spec.template]).toEqual([undefined, template]);
  expect(await world.settledReason()).toBe('Ready');
  expect(deployment().spec.template.spec.containers[0].image).toBe('two');
});

test.each([
  ['no strategy and no trial', undefined, false, undefined],
  ['a trial', undefined, true, { rollingUpdate: { maxUnavailable: 0 } }],
  ['a trial without a surge', { maxSurge: 0 }, true, { type: 'RollingUpdate', rollingUpdate: { maxSurge: 0 } }],
  ['Recreate', { strategy: 'Recreate' }, true, { type: 'Recreate' }],
])('the strategy with %s', (_what, rollout, isOnTrial, strategy) => {
  expect(strategyFields({ rollout }, undefined, isOnTrial).strategy).toEqual(strategy);
});

test('a Recreate that someone else has set stays', () => {
  const present = { kind: 'Deployment', metadata: {}, spec: { strategy: { type: 'Recreate' } } };
  expect(strategyFields({}, present, true)).toEqual({});
});

test('a disruption budget is lifted once a pod has been missing for five minutes, and comes back with the pod', async () => {
  const observed = await (await new Scenario().edit([PER_KEY]).settle()).observe();
  const context = eventTypeContextOf(observed, { ...observed.resource.spec.eventTypes[0], disruptionBudget: true });
  const statesAfter = (stored, pods, missingMs) => {
    const metadata = { ...context.workload.metadata, annotations: { 'orderedconsumers.io/disruption-budget': stored } };
    const timers = { hasLasted: (_state, ms) => missingMs >= ms };
    return planDisruptionBudget({ ...context, workload: { ...context.workload, metadata }, pods, timers }).map(
      ({ state }) => state,
    );
  };
  expect(statesAfter('Enforced', [], 299_000)).toEqual([]);
  expect(statesAfter('Enforced', [], 300_000)).toEqual(['Lifted']);
  expect(statesAfter('Lifted', [], 0)).toEqual([]);
  expect(statesAfter('Lifted', context.pods, 0)).toEqual(['Enforced']);
});

test.each([PER_KEY, GLOBAL])(
  'a $ordering rollout that is undone behind the resource completes again with the pod that it has',
  async (eventType) => {
    const world = await new Scenario().edit([eventType]).settle();
    const workload = () => world.kube.children.find(({ spec }) => spec);
    const { template } = workload().spec;
    await world.edit([eventType], NEXT).settle();
    const [pod] = world.kube.pods;

    world.kube.merge(workload(), { spec: { template } });
    await world.look();
    expect(await world.settledReason()).toBe('Ready');
    expect([world.kube.pods, workload().spec.minReadySeconds]).toEqual([[pod], undefined]);
  },
);

test('a rollout that is undone during its trial goes on with the same trial', async () => {
  const world = await new Scenario().edit([PER_KEY]).settle();
  const { template } = deploymentIn(world).spec;
  await world.edit([PER_KEY], NEXT).look();
  const trial = deploymentIn(world).metadata.annotations[TRIAL_ANNOTATION];
  while (world.advance());

  world.kube.merge(deploymentIn(world), { metadata: { annotations: { [TRIAL_ANNOTATION]: '' } }, spec: { template } });
  await world.look();
  expect([deploymentIn(world).metadata.annotations[TRIAL_ANNOTATION], world.reason]).toEqual([trial, 'RollingOut']);
});

test('a way back to pods that still run needs no trial, which their members could never pass', async () => {
  const world = await new Scenario().edit([PER_KEY]).settle();
  await world.edit([PER_KEY], NEXT).look();
  // The trial is over, and the old pod has yet to be replaced.
  world.kube.merge(deploymentIn(world), { metadata: { annotations: { [TRIAL_ANNOTATION]: '' } } });
  await world.edit([PER_KEY]).look();
  expect(await world.settledReason()).toBe('Ready');
});

test('the member that a crashed pod leaves behind does not pass the trial for its next process', async () => {
  const world = await new Scenario().edit([PER_KEY]).settle();
  await world.edit([PER_KEY], NEXT).look();
  while (world.advance());
  await world.look();
  world.kube.restartContainer(world.kube.pods[0]);
  const reasonAfter = async (ms) => {
    world.kafka.now += ms;
    await world.look();
    return world.reason;
  };
  expect([await reasonAfter(1000), await reasonAfter(20_000), await reasonAfter(25_000)]).toEqual([
    'RollingOut',
    'RollingOut',
    'Ready',
  ]);
});
