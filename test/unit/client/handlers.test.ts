/**
 * Tests what surrounds a handler: decoders, permanent errors, the hook, the selection of records and the size of
 * transactions.
 */
import { withAroundHandler } from '../../../src/client/consumer/attempt.ts';
import { createSelector } from '../../../src/client/consumer/selection.ts';
import { TransactionSize } from '../../../src/client/consumer/transaction-size.ts';
import { decoded, json, PermanentError, testHandler, text } from '../../../src/client/index.ts';

const echo = decoded({ key: text, value: json }, ({ key, value }) => [key, value]);

test.each([
  ['JSON', { key: 'k', value: '{"a":1}' }, ['k', { a: 1 }]],
  ['JSON with a byte order mark', { value: '\ufeff1' }, [null, 1]],
  ['a tombstone without a key', { value: null }, [null, null]],
])('the decoders read %s', async (_what, record, result) => {
  expect(await testHandler(echo, record)).toEqual({ outcome: 'finished', result });
});

test.each([
  ['bad JSON', { value: '{"password": hunter2' }, 'value'],
  ['an empty value', { value: '' }, 'value'],
  ['a key that is not UTF-8', { key: Buffer.from([0xff]), value: '1' }, 'key'],
])('%s is a permanent failure, which does not quote the record', async (_what, record, part) => {
  const { outcome, error } = await testHandler(echo, record);
  expect([outcome, error.message]).toEqual(['permanent', expect.stringMatching(`^the ${part} (?!.*hunter2)`)]);
});

test.each([
  [new Error('down'), 'retried'],
  [null, 'retried'],
  [Object.assign(new Error('own class'), { permanent: true }), 'permanent'],
])('a handler that throws %s is %s', async (error, outcome) => {
  expect(await testHandler(() => Promise.reject(error), { value: '' })).toEqual({ outcome, error });
});

test("a hook cannot change a handler's outcome, or finish a record without it", async () => {
  const run = (handler, hook) =>
    testHandler(withAroundHandler(handler, hook, { warn: () => undefined }), { value: '' });
  expect(
    await run(
      () => 7,
      (_record, next) => void next(),
    ),
  ).toEqual({ outcome: 'finished', result: 7 });
  expect(
    (
      await run(
        () => Promise.reject(new Error('no')),
        (_record, next) => next().catch(() => 1),
      )
    ).outcome,
  ).toBe('retried');
  const rethrows = (_record, next) => next().finally(() => Promise.reject(new Error('of the hook')));
  expect(await run(() => 7, rethrows)).toEqual({ outcome: 'finished', result: 7 });
  expect((await run(() => Promise.reject(new PermanentError('bad')), rethrows)).outcome).toBe('permanent');
  expect(
    String(
      (
        await run(
          () => 7,
          () => undefined,
        )
      ).error,
    ),
  ).toMatch('did not run the handler');
});

test.each([
  [undefined, 'own', 'handle'],
  [undefined, undefined, 'handle'],
  [undefined, 'sibling', 'skip'],
  [undefined, 'logged', 'skip'],
  [undefined, 'ours-after-the-rollout', 'unclaimed'],
  [undefined, 'ocg-hold', 'skip'],
  [undefined, 'elsewhere', 'unclaimed'],
  [undefined, 'order_placed', 'unclaimed'],
  [['order_placed'], 'order_placed', 'handle'],
  [['order_placed'], 'own', 'skip'],
  [['*'], 'sibling', 'handle'],
])('with accepts %j, a record of type %s: %s', (accepts, type, verdict) => {
  const listed = [
    { name: 'sibling', topics: ['t'] },
    { name: 'own', topics: ['t'], accepts: ['ours-after-the-rollout'] },
    { name: 'audit', topics: ['t'], accepts: ['logged', 'ours-after-the-rollout'] },
    { name: 'archive', topics: ['t'], accepts: ['*'] },
    { name: 'elsewhere', topics: ['u'] },
  ];
  const settings = {
    accepts,
    podEventType: 'own',
    pod: { eventTypes: () => listed },
    eventTypes: [],
    log: { info: () => undefined },
  };
  expect(createSelector(settings)('t', type)).toBe(verdict);
});

test('a transaction grows while it is quick, and shrinks to about a second of a slow link', () => {
  const size = new TransactionSize();
  const first = size.bytes;
  size.adjust(first, 100);
  expect(size.bytes).toBe(2 * first);
  size.adjust(500_000, 5000);
  expect(size.bytes).toBe(100_000);
});
