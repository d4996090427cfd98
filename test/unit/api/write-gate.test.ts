import { setTimeout as sleep } from 'node:timers/promises';
import { jest } from '@jest/globals';
import { NotLeaderError, WriteGate } from '../../../src/model/write-gate.ts';

const write = (gate, answer, abort = () => undefined) => gate.pass(() => answer, abort);
/** Timers fire in the order in which they are due, so this does not depend on the machine's speed. */
const endsWithin = (promise, ms) => Promise.race([promise.then(() => true), sleep(ms, false)]);

afterEach(() => jest.restoreAllMocks());

test('when leadership ends, a write in flight is aborted and new writes are refused', async () => {
  let leads = true;
  const gate = new WriteGate(() => leads);
  const { promise, reject } = Promise.withResolvers();
  const stalled = write(gate, promise, () => reject(new Error('abort')));
  leads = false;
  await expect(stalled).rejects.toThrow('abort');
  await expect(write(gate, Promise.resolve())).rejects.toThrow(NotLeaderError);
});

test('closing refuses new writes, and waits for the answer to a write in flight', async () => {
  const gate = new WriteGate();
  const { promise, resolve } = Promise.withResolvers();
  void write(gate, promise);
  const closing = gate.close();
  await expect(write(gate, Promise.resolve())).rejects.toThrow(NotLeaderError);
  expect(await endsWithin(closing, 20)).toBe(false);
  resolve();
  expect(await endsWithin(closing, 20)).toBe(true);
});

test.each([
  [4000, false],
  [5000, true],
])('%i ms after a write went unanswered, closing ends at once: %s', async (ago, atOnce) => {
  const clock = jest.spyOn(performance, 'now').mockReturnValue(0);
  const gate = new WriteGate();
  await expect(write(gate, Promise.reject(new Error('reset')))).rejects.toThrow('reset');
  clock.mockReturnValue(ago);
  const closing = gate.close();
  expect(await endsWithin(closing, 20)).toBe(atOnce);
  await closing;
});
