/** `kubectl ocg replay` and `skip`, with real consumers. The plugin is given an address at which no broker answers. */
import { eventually, PATIENT } from '../../sandbox/wait.ts';
import { OFFSET_REQUEST_ANNOTATION } from '../../src/api/names.ts';
import { committedOffsets } from '../support/kafka.ts';
import {
  globalType,
  libraryConsumer,
  perKeyType,
  podOf,
  pythonConsumer,
  series,
  valuesOf,
} from '../support/manifests.ts';
import { afterPolls, sceneTest } from '../support/scene.ts';

const HOUR_MS = 3600_000;

const run = (scene, command, eventType, ...flags) =>
  scene.ocg([command, 'app', '--event-type', eventType, '--bootstrap-server=127.0.0.1:1', ...flags]);

async function start(scene, eventType, template) {
  const spec = {
    topics: [{ name: scene.topic, partitions: 1 }],
    eventTypes: [{ ...eventType, groupId: scene.namespace }],
    template,
  };
  await scene.apply(spec);
  await scene.ready();
  return spec;
}

const commits = (scene, offset) =>
  eventually(async () => expect(await committedOffsets(scene.namespace, scene.topic)).toEqual([offset]), PATIENT);

function expectNoOverlap(scene) {
  const runs = scene.runs().toSorted((a, b) => a.start - b.start);
  expect(runs.length).toBeGreaterThan(1);
  for (const [index, { start: began }] of runs.slice(1).entries()) expect(runs[index].end).toBeLessThanOrEqual(began);
}

sceneTest.concurrent(
  'the last two hours are replayed once, by one pod at a time, and not again after a restore',
  async (scene) => {
    await start(scene, globalType(scene.topic), await pythonConsumer());
    await scene.send(series(1, 3, { key: 'k', timestamp: String(Date.now() - 3 * HOUR_MS) }));
    await scene.send(series(4, 4));
    await commits(scene, 7);

    expect(await run(scene, 'replay', 'login', '--from=2h', '--dry-run')).toMatchObject({
      exitCode: 0,
      stdout: expect.stringMatching(/repeats up to 4 records, and passes over up to 0/),
    });
    expect(await run(scene, 'replay', 'login', '--from=2h')).toMatchObject({
      exitCode: 2,
      stderr: expect.stringMatching(/--yes/),
    });
    expect(scene.runs()).toHaveLength(1);

    const replaying = run(scene, 'replay', 'login', '--from=2h', '--yes', '--output=json');
    const backup = await eventually(async () => {
      const resource = await scene.get();
      expect(resource.metadata.annotations[OFFSET_REQUEST_ANNOTATION]).toContain('"token"');
      return resource;
    }, PATIENT);
    const { stdout, exitCode } = await replaying;
    expect([exitCode, JSON.parse(stdout).items]).toMatchObject([
      0,
      [{ from: [{ offsets: [7] }], to: [{ offsets: [3] }] }],
    ]);
    const expected = valuesOf([...series(1, 7), ...series(4, 4)]);
    await scene.handles('login', expected);
    await commits(scene, 7);
    expect(await scene.event('OffsetMoveDone')).toMatch(/4 records will be repeated/);
    expect(Object.keys((await scene.get()).metadata.annotations ?? {})).toEqual([]);

    // The backup has the confirmed request, which now leads only to a new preview.
    const { annotations } = backup.metadata;
    const restored = { ...scene.manifest(backup.spec), metadata: { name: 'app', annotations } };
    await scene.kubectl(['replace', '--force', '-f', '-'], { input: JSON.stringify(restored) });
    await scene.eventType('login', { offsetPreview: { id: JSON.parse(annotations[OFFSET_REQUEST_ANNOTATION]).id } });
    await scene.condition('Ready', { status: 'True' }, PATIENT);
    await scene.send(series(8, 1));
    await scene.handles('login', [...expected, '8']);
    expectNoOverlap(scene);
  },
);

sceneTest.concurrent('a jump to latest is undone', async (scene) => {
  const spec = await start(scene, perKeyType(scene.topic, { paused: true }), libraryConsumer());
  await scene.send(series(1, 5));
  expect((await run(scene, 'replay', 'view', '--from=latest', '--yes')).stdout).toMatch(/passes over up to 5 records/);
  await scene.apply({ ...spec, eventTypes: [{ ...spec.eventTypes[0], paused: false }] });
  await scene.send(series(6, 1));
  await scene.handles('view', ['6']);
  await scene.ready();

  expect((await run(scene, 'replay', 'view', '--undo', '--yes')).exitCode).toBe(0);
  await scene.handles('view', ['6', ...valuesOf(series(1, 6))]);
});

sceneTest.concurrent('status names the record on which a consumer crashes, and skip passes over it', async (scene) => {
  await start(scene, globalType(scene.topic), podOf({ command: ['node', 'test/support/crashing-consumer.js'] }));
  await scene.send([...series(0, 7), { key: 'k', value: 'poison' }, ...series(8, 3)]);
  const message = /offset 7 of partition 0/;
  await scene.condition('Ready', { reason: 'CrashLoop', message }, { timeoutMs: 120_000 });

  const refused = await run(scene, 'skip', 'login', '--partition=0', '--offset=9', '--yes');
  expect(refused).toMatchObject({ exitCode: 1, stdout: expect.stringMatching(/not committed 2 records before it/) });
  expect((await run(scene, 'skip', 'login', '--partition=0', '--offset=7', '--yes')).exitCode).toBe(0);
  await scene.handles('login', valuesOf([...series(0, 7), ...series(8, 3)]));
  await scene.ready();
});

sceneTest.concurrent('with the library, a skip loses no earlier record and repeats no finished one', async (scene) => {
  await start(scene, perKeyType(scene.topic), podOf({ command: ['node', 'test/support/poisoned-consumer.js'] }));
  const records = [
    ['a', 'first'],
    ['a', 'poison'],
    ['b', 'poison'],
    ['c', 'other'],
    ['a', 'after a'],
    ['b', 'after b'],
  ];
  await scene.send(records.map(([key, value]) => ({ key, value })));
  const handled = (...values) => eventually(() => expect(scene.values('view').sort()).toEqual(values.sort()), PATIENT);
  await handled('first', 'other');
  await commits(scene, 1);

  expect((await run(scene, 'skip', 'view', '--partition=0', '--offset=2', '--yes')).exitCode).toBe(0);
  await handled('first', 'other', 'after b');
  expect((await run(scene, 'skip', 'view', '--partition=0', '--offset=1', '--yes')).exitCode).toBe(0);
  await commits(scene, 6);
  await handled('first', 'other', 'after b', 'after a');
});

sceneTest('a replay survives the death of the operator while the pods stop', async (scene) => {
  await start(scene, globalType(scene.topic), libraryConsumer());
  await scene.send(series(1, 3));
  await commits(scene, 3);
  const replaying = run(scene, 'replay', 'login', '--from=earliest', '--yes');
  await scene.eventType('login', { offsetMove: { to: [{ offsets: [0] }] } });
  await sandbox.operator.kill();
  await sandbox.operator.start();
  expect((await replaying).exitCode).toBe(0);
  await commits(scene, 3);
  await afterPolls(1);
  await scene.handles('login', ['1', '2', '3', '1', '2', '3']);
  expectNoOverlap(scene);
});
