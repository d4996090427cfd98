/** `npm run bench [-- name...]`: runs the benchmarks, and fails if a count, a memory figure or a ratio misses its target. */
import { availableParallelism, cpus } from 'node:os';
import { parseArgs } from 'node:util';
import { startSandbox, type Sandbox, type SandboxOptions } from '../sandbox/sandbox.ts';
import { client } from './client.ts';
import { delivery } from './delivery.ts';
import { isMissed, variesWithMachine, type Figure } from './figure.ts';
import { fleet, largeFleet, partitions } from './fleet.ts';
import { handOver } from './hand-over.ts';
import { reaction } from './reaction.ts';
import { realRun } from './real-run.ts';
import { scaling } from './scaling.ts';
import { REPORTED, TUNING } from './simulator/conditions.ts';
import { single } from './single.ts';

/** Each gets servers and an operator of its own. */
const inSandbox =
  (run: (sandbox: Sandbox) => Promise<Figure[]>, options: SandboxOptions = {}) =>
  async () => {
    const sandbox = await startSandbox(options);
    return run(sandbox).finally(() => sandbox.stop());
  };

const benchmarks = new Map<string, () => Figure[] | Promise<Figure[]>>([
  ['single', inSandbox(single)],
  ['hand-over', inSandbox(handOver)],
  ['client', inSandbox(client, { operator: false, nodes: 0 })],
  ['delivery', inSandbox(delivery, { brokers: 1 })],
  ['scaling', () => scaling(REPORTED)],
  ['tuning', () => scaling(TUNING)],
  ['reaction', inSandbox(reaction, { brokers: 1 })],
  ['fleet', fleet],
  ['large-fleet', largeFleet],
  ['partitions', partitions],
  ['real-run', inSandbox(realRun)],
]);

const { positionals } = parseArgs({ allowPositionals: true });
const chosen = (positionals.length > 0 ? positionals : [...benchmarks.keys()]).map((name) => {
  const run = benchmarks.get(name);
  if (!run) throw new Error(`there is no benchmark "${name}": choose from ${[...benchmarks.keys()].join(', ')}`);
  return { name, run };
});

console.log(`${availableParallelism()} cores, ${cpus()[0]?.model ?? 'unknown processor'}, Node ${process.version}`);
for (const { name, run } of chosen) {
  console.log(`\n${name}`);
  const figures = await run();
  const rows = figures.map((figure) => {
    const { what, value, unit, atMost, atLeast } = figure;
    const limit = atLeast === undefined ? { 'at most': atMost } : { 'at least': atLeast };
    const miss = variesWithMachine(figure) ? 'missed on this machine' : 'MISSED';
    const target = (atMost ?? atLeast) === undefined ? {} : { ...limit, result: isMissed(figure) ? miss : 'met' };
    return [what, { measured: Number(value.toPrecision(3)), unit, ...target }];
  });
  console.table(Object.fromEntries(rows));
  if (figures.some((it) => isMissed(it) && !variesWithMachine(it))) process.exitCode = 1;
}
