/** `npm run sandbox [-- --pulsar]`: starts the sandbox, and keeps it until a signal comes. */
import { mkdirSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { parseArgs } from 'node:util';
import { startSandbox } from './sandbox.ts';
import { repositoryRoot } from './workspace.ts';

const envFile = join(repositoryRoot, '.sandbox', 'env');

function shellExports(env: Record<string, string>): string {
  return Object.entries(env)
    .map(([name, value]) => `export ${name}='${value.replaceAll("'", `'\\''`)}'\n`)
    .join('');
}

const { pulsar } = parseArgs({ options: { pulsar: { type: 'boolean', default: false } } }).values;
rmSync(envFile, { force: true });
console.log('Starting the control plane, Kafka and the operator');
const sandbox = await startSandbox({ operator: process.env.SANDBOX_OPERATOR !== 'off', pulsar });

// The listeners stay, because npm passes on a Ctrl-C that we have already had from the terminal.
const signalled = new Promise((resolve) => {
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, resolve);
});

// As a link into the sandbox, the file appears whole, and goes with the sandbox even after SIGKILL.
writeFileSync(join(sandbox.dir, 'env'), shellExports(sandbox.env));
mkdirSync(dirname(envFile), { recursive: true });
symlinkSync(join(sandbox.dir, 'env'), envFile);
console.log(
  `Ready. In another terminal: source .sandbox/env\nLogs are in ${join(sandbox.dir, 'logs')}. Ctrl-C stops it all.`,
);

await signalled;
rmSync(envFile, { force: true });
await sandbox.stop();
