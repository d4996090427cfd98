import { setTimeout as sleep } from 'node:timers/promises';
import { jest } from '@jest/globals';
import { NotLeaderError, WriteGate } from '../../../src/model/write-gate.ts';

const write = (gate, answer, cut = () => undefined) => gate.pass(() => answer, cut);
/** Timers fire in the order in which they are due, so this does not depend on the machine's speed. */
const endsWithin = (promise, ms) => Promise.race([promise.then(() => true), sleep(ms, false)]);

afterEach(() => jest.restoreAllMocks());

test('a write is cut when the term ends, and no other passes', async () => {
  let leads = true;
  const gate = new WriteGate(() => leads);
  const { promise, reject } = Promise.withResolvers();
  const stalled = write(gate, promise, () => reject(new Error('cut')));
  leads = false;
  await expect(stalled).rejects.toThrow('cut');
  await expect(write(gate, Promise.resolve())).rejects.toThrow(NotLeaderError);
});

test('shutting refuses new writes, and waits for the answer to one under way', async () => {
  const gate = new WriteGate();
  const { promise, resolve } = Promise.withResolvers();
  void write(gate, promise);
  const shut = gate.shut();
  await expect(write(gate, Promise.resolve())).rejects.toThrow(NotLeaderError);
  expect(await endsWithin(shut, 20)).toBe(false);
  resolve();
  expect(await endsWithin(shut, 20)).toBe(true);
});

test.each([
  [4000, false],
  [5000, true],
])('%i ms after a write went unanswered, shutting ends at once: %s', async (ago, atOnce) => {
  const clock = jest.spyOn(performance, 'now').mockReturnValue(0);
  const gate = new WriteGate();
  await expect(write(gate, Promise.reject(new Error('reset')))).rejects.toThrow('reset');
  clock.mockReturnValue(ago);
  const shut = gate.shut();
  expect(await endsWithin(shut, 20)).toBe(atOnce);
  await shut;
});
