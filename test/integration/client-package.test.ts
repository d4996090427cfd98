/** The library's own package, as an application gets it outside the checkout. */
import { mkdtempSync, readFileSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { execa } from 'execa';
import { eventually } from '../../sandbox/wait.ts';
import { consumerOn } from '../support/client.ts';
import { committedOffsets, createTopic } from '../support/kafka.ts';
import { sceneTest } from '../support/scene.ts';

const home = mkdtempSync(join(sandbox.dir, 'client-'));
const run = (file, args, options = {}) => execa(file, args, { cwd: home, env: sandbox.env, ...options });

beforeAll(async () => {
  // The sandbox has built the source.
  const { stdout: archive } = await run('node', ['scripts/pack-client.ts', home], { cwd: '.' });
  await run('npm', ['install', '--prefix', home, '--prefer-offline', '--no-audit', archive]);
});

test('it takes under 15 MB with all that it depends on', async () => {
  const { stdout } = await run('du', ['-sk', 'node_modules']);
  expect(parseInt(stdout) * 1024).toBeLessThan(15_000_000);
});

test('its types hold without the operator or prom-client', async () => {
  const program = `import { consume, decoded, text } from 'ordered-consumer-client';
    await consume(decoded({ key: text }, ({ key, value }) => [key?.toUpperCase(), value?.readUInt8()]), { metrics: false });`;
  writeFileSync(join(home, 'app.mts'), program);
  const flags = ['--noEmit', '--strict', '--module', 'nodenext', '--target', 'es2024', '--types', 'node'];
  const { stdout } = await run(
    resolve('node_modules/.bin/tsc'),
    [...flags, '--typeRoots', resolve('node_modules/@types'), 'app.mts'],
    {
      reject: false,
    },
  );
  expect(stdout).toBe('');
});

sceneTest("the manual's first example survives a null key and bad JSON, and logs single lines", async (scene) => {
  const { topic } = scene;
  const [, example] = /```js\n([^]*?)```/.exec(readFileSync('docs/client.md', 'utf8'));
  const save = 'const save = (key, value) => console.log(JSON.stringify([key, value]));';
  writeFileSync(join(home, 'app.mjs'), `${save}\n${example.replace('orders-dead', `${topic}-dead`)}`);
  await Promise.all([createTopic(topic), createTopic(`${topic}-dead`)]);
  await scene.send([{ value: '1' }, { key: 'k', value: '{' }, { key: 'k', value: null }, { key: 'k', value: '4' }]);

  const env = { ...sandbox.env, OCG_BOOTSTRAP_SERVERS: sandbox.kafka.bootstrap, OCG_TOPIC: topic, OCG_GROUP_ID: topic };
  const app = run('node', ['app.mjs'], { env });
  const dead = consumerOn(`${topic}-dead`);
  await eventually(async () =>
    expect([await committedOffsets(topic, topic), dead.seen.length]).toEqual([[4], 1]),
  ).finally(() => {
    app.kill();
    return dead.stop();
  });
  const { stdout, stderr } = await app;
  expect(stdout.split('\n').sort()).toEqual(['["k",4]', '["k",null]', '[null,1]']);
  const entries = stderr.split('\n').map((line) => JSON.parse(line));
  // It warns of each request that it has to repeat, as while a new topic gets its leader.
  const levels = entries.map(({ level }) => level).filter((level) => level !== 'warn');
  expect(levels).toEqual(['info', 'error', 'info']);
});
