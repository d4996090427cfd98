/** A bad release, on real workload controllers. These tests follow docs/rollouts.md. */
import { eventually, PATIENT } from '../../sandbox/wait.ts';
import { globalType, perKeyType, podOf, pythonConsumer, series, valuesOf } from '../support/manifests.ts';
import { sceneTest } from '../support/scene.ts';

const EXITS_AT_START = podOf({ command: ['sh', '-c', 'sleep 1; exit 1'] });
const ONE_POD = { scaling: { minReplicas: 1, maxReplicas: 1 } };

const specOf = ({ topic }, eventType, template) => ({
  topics: [{ name: topic, partitions: 1 }],
  eventTypes: [eventType],
  template,
  minReadySeconds: 10,
});

/** Resolves once the application has handled a record, so that it is sure to be in its group. */
async function startWorking(scene, eventType) {
  const spec = { ...specOf(scene, eventType, await pythonConsumer()), minReadySeconds: 0 };
  await scene.apply(spec);
  await scene.ready();
  await scene.send(series(1, 1));
  await scene.handles(eventType.name, ['1']);
  return spec;
}

const waitsForReady = (scene, seconds, name = 'app') =>
  scene.kubectl(['wait', '--for=condition=Ready', `ocg/${name}`, `--timeout=${seconds}s`], { reject: false });

sceneTest.concurrent('the old PerKey pod works on through a bad release, an undo and the way back', async (scene) => {
  const eventType = perKeyType(scene.topic, ONE_POD);
  const spec = await startWorking(scene, eventType);
  const old = await scene.only('pods');

  await scene.apply(specOf(scene, eventType, EXITS_AT_START));
  const waiting = waitsForReady(scene, 12);
  await scene.notReady('CrashLoop', /so the old pods work on/);
  await scene.send(series(2, 2));
  await scene.handles('view', valuesOf(series(1, 3)));
  expect((await waiting).exitCode).toBe(1);

  await scene.kubectl(['rollout', 'undo', `deployment/${(await scene.only('deployments')).metadata.name}`]);
  expect(await scene.event('RollbackUndone')).toMatch(/put the old template into the resource/);
  // Only the old template has this variable.
  expect(JSON.stringify((await scene.only('deployments')).spec.template)).not.toContain('WORK_MS');

  await scene.apply(spec);
  await scene.ready();
  expect((await scene.only('pods')).metadata.uid).toBe(old.metadata.uid);
});

sceneTest.concurrent('a good release after a bad one replaces the old pod', async (scene) => {
  const eventType = perKeyType(scene.topic, ONE_POD);
  await startWorking(scene, eventType);
  const old = await scene.only('pods');
  await scene.apply(specOf(scene, eventType, EXITS_AT_START));
  await scene.notReady('CrashLoop');

  await scene.apply(specOf(scene, eventType, await pythonConsumer(1)));
  expect((await waitsForReady(scene, 90)).exitCode).toBe(0);
  expect((await scene.only('pods')).metadata.uid).not.toBe(old.metadata.uid);
  const { spec } = await scene.only('deployments');
  expect([spec.minReadySeconds, spec.strategy.rollingUpdate.maxUnavailable]).toEqual([undefined, '25%']);
  await scene.send(series(2, 2));
  await scene.handles('view', valuesOf(series(1, 3)));
});

sceneTest.concurrent('a bad Global release is never Ready', async (scene) => {
  const eventType = globalType(scene.topic);
  const spec = await startWorking(scene, eventType);
  await scene.apply(specOf(scene, eventType, EXITS_AT_START));
  expect((await waitsForReady(scene, 12)).exitCode).toBe(1);
  await scene.notReady('CrashLoop');
  await scene.send(series(2, 2));
  await scene.apply(spec);
  await scene.handles('login', valuesOf(series(1, 3)));
  await scene.ready();
});

sceneTest.concurrent('a first release that exits at start is never Ready, and one that stays up is', async (scene) => {
  const eventTypes = { global: globalType(scene.topic), keyed: perKeyType(scene.topic, ONE_POD) };
  const release = (name, template, minReadySeconds) =>
    scene.apply({ eventTypes: [eventTypes[name]], template, minReadySeconds }, name);
  await scene.apply({ topics: [{ name: scene.topic, partitions: 1 }] });
  const names = Object.keys(eventTypes);

  for (const name of names) await release(name, EXITS_AT_START, 30);
  const waits = names.map((name) => waitsForReady(scene, 12, name));
  for (const name of names) await scene.notReady('CrashLoop', /keeps exiting/, name);
  expect(await Promise.all(waits)).toMatchObject([{ exitCode: 1 }, { exitCode: 1 }]);

  // These pods never join their group.
  for (const name of names) await release(name, podOf(), 2);
  for (const name of names) await scene.ready(name);
});

sceneTest.concurrent('with Recreate, set in the same edit as a release, pods never overlap', async (scene) => {
  const eventType = perKeyType(scene.topic, ONE_POD);
  await startWorking(scene, eventType);
  const next = await pythonConsumer(1);
  await scene.apply(specOf(scene, { ...eventType, rollout: { strategy: 'Recreate' } }, next));
  await eventually(() => expect(scene.runs()).toHaveLength(2), PATIENT);
  const [first, second] = scene.runs();
  expect(first.end).toBeLessThanOrEqual(second.start);
  await scene.ready();

  await scene.apply(specOf(scene, eventType, next));
  await scene.ready();
  expect((await scene.only('deployments')).spec.strategy.type).toBe('RollingUpdate');
});

sceneTest.concurrent('a disruption budget lets one pod go at a time, and goes with its field', async (scene) => {
  const eventType = { ...perKeyType(scene.topic), scaling: { minReplicas: 2 } };
  const specWith = (fields) => ({
    topics: [{ name: scene.topic, partitions: 2 }],
    eventTypes: [{ ...eventType, ...fields }],
  });
  const budgets = async () =>
    (await sandbox.api.get(`/apis/policy/v1/namespaces/${scene.namespace}/poddisruptionbudgets`)).items;
  await scene.apply(specWith({ disruptionBudget: true }));
  await eventually(async () =>
    expect(await budgets()).toMatchObject([{ spec: { maxUnavailable: 1, unhealthyPodEvictionPolicy: 'AlwaysAllow' } }]),
  );
  await scene.ready();
  await scene.apply(specWith({}));
  await eventually(async () => expect(await budgets()).toEqual([]));

  await expect(scene.apply(specWith({ rollout: { maxSurge: 0, maxUnavailable: 0 } }))).rejects.toThrow(
    'raise one of them',
  );
  await expect(scene.apply({ eventTypes: [globalType('t', { disruptionBudget: true })] })).rejects.toThrow(
    'remove disruptionBudget',
  );
});
