import { eventually, waitFor } from '../../../sandbox/wait.ts';

test('waitFor gives the first truthy value, riding out errors', async () => {
  const answers = [null, { value: 0 }, { value: 7 }];
  expect(await waitFor('a value', () => answers.shift().value)).toBe(7);
});

test('waitFor says what it waited for, and the last error', async () => {
  const failing = () => Promise.reject(new Error('refused'));
  await expect(waitFor('a reply', failing, { timeoutMs: 30 })).rejects.toThrow(
    'timed out waiting for a reply: Error: refused',
  );
});

test('eventually throws the last error as it is', async () => {
  let last;
  const failing = () => Promise.reject((last = new TypeError('not yet')));
  const thrown = await eventually(failing, { timeoutMs: 50 }).catch((error) => error);
  expect(thrown).toBe(last);
});
