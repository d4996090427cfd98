import { startSandbox } from '../../sandbox/sandbox.ts';

/** Starts the one sandbox that all integration tests share. No test's timeout applies here, so downloads may be slow. */
export default async function globalSetup() {
  globalThis.sandbox = await startSandbox({ operator: process.env.SANDBOX_OPERATOR !== 'off' });
  // Without a Python, only the tests that ask for one should fail.
  await globalThis.sandbox.programs.python().catch((error) => console.warn(error.message));
}
