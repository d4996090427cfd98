import { PassThrough } from 'node:stream';
import { jest } from '@jest/globals';
import { confirmChange } from '../../../src/cli/confirm.ts';

afterEach(() => jest.restoreAllMocks());

/** `typed` is what the user types. Without it, there is no terminal. */
async function confirm(options, typed = undefined) {
  const stdin = Object.assign(new PassThrough().end(typed), { isTTY: typed !== undefined });
  jest.spyOn(process, 'stdin', 'get').mockReturnValue(stdin);
  const printed = { stdout: '', stderr: '' };
  for (const name of ['stdout', 'stderr'])
    jest.spyOn(process[name], 'write').mockImplementation((text) => Boolean((printed[name] += text)));
  return { confirmed: await confirmChange(options, ['the effect\u001b']), ...printed };
}

test.each([
  [{ yes: true }, undefined, true],
  [{ dryRun: true }, undefined, false],
  [{ dryRun: true, yes: true }, undefined, false],
  [{}, 'y\n', true],
  [{}, ' YES \n', true],
  [{}, 'yesterday\n', false],
  [{}, '\n', false],
  [{}, '', false],
])('with %j and the answer %j, the effect is shown and the result is %j', async (options, typed, confirmed) => {
  expect(await confirm(options, typed)).toMatchObject({ confirmed, stdout: 'the effect\\u001b\n' });
});

test('without a terminal and without --yes, a change is refused', async () => {
  await expect(confirm({})).rejects.toMatchObject({ exitCode: 2, message: expect.stringContaining('--yes') });
});

test('with -o json, the effect stays out of standard output', async () => {
  expect(await confirm({ yes: true, output: 'json' })).toMatchObject({ stdout: '', stderr: 'the effect\\u001b\n' });
});
