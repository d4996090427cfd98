import { PassThrough } from 'node:stream';
import { text } from 'node:stream/consumers';
import { createLogger } from '../../../src/telemetry/log.ts';

async function linesOf(write) {
  const stream = new PassThrough();
  write(createLogger('info', stream));
  await new Promise(setImmediate);
  const lines = (await text(stream.end())).trimEnd().split('\n');
  return lines.map((line) => JSON.parse(line));
}

test('each entry at or above the level is one JSON line with a timestamp', async () => {
  const lines = await linesOf((log) => {
    log.debug('hidden');
    log.warn('two\nlines, 100%s', { topic: 'logins' });
  });
  const timestamp = expect.stringMatching(/^\d{4}-.*Z$/);
  expect(lines).toEqual([{ timestamp, level: 'warn', message: 'two\nlines, 100%s', topic: 'logins' }]);
});

test('a child adds its fields, and no field replaces the level or the message', async () => {
  const [line] = await linesOf((log) => log.child({ a: 1 }).child({ b: 2 }).info('hi', { level: 'x', message: 'y' }));
  expect(line).toMatchObject({ level: 'info', message: 'hi', a: 1, b: 2 });
});

test('an error is written as its message, without its properties', async () => {
  const error = Object.assign(new Error('refused'), { password: 'secret' });
  const [line] = await linesOf((log) => log.error('failed', { error, several: new AggregateError([error]) }));
  expect(line).toMatchObject({ error: 'refused', several: 'Error: refused' });
});
