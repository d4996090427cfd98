import { jest } from '@jest/globals';
import { limitedLog } from '../../../src/dispatcher/limited-log.ts';
import { StopHook } from '../../../src/dispatcher/stop-hook.ts';

beforeEach(() => jest.useFakeTimers());
afterEach(() => jest.useRealTimers());

async function isDoneAfter(ms, promise) {
  let isDone = false;
  void promise.then(() => (isDone = true));
  await jest.advanceTimersByTimeAsync(ms);
  return isDone;
}

test("the application's preStop hook waits for the drain, even if it comes before the dispatcher's SIGTERM", async () => {
  const signalled = Promise.withResolvers();
  const hook = new StopHook(signalled.promise);
  const answer = hook.answer();
  await jest.advanceTimersByTimeAsync(500);
  signalled.resolve();
  expect(await isDoneAfter(60_000, answer)).toBe(false);
  void hook.release();
  expect(await isDoneAfter(0, answer)).toBe(true);
});

test('the hook is answered soon if only the application is restarted', async () => {
  expect(await isDoneAfter(1000, new StopHook(new Promise(() => undefined)).answer())).toBe(true);
});

test('a flood of one message hides no other, and its size is logged', () => {
  const warn = jest.fn();
  const log = limitedLog({ warn });
  for (let count = 0; count < 100; count++) log.warn('failed');
  log.warn('other');
  jest.advanceTimersByTime(1000);
  log.warn('failed');
  expect(warn.mock.calls.slice(10)).toEqual([
    ['other', { omitted: 90 }],
    ['failed', undefined],
  ]);
});
