/**
 * `npm run chaos [-- --seeds 1,2 --faults 40 --no-control --no-pulsar --no-client --no-delivery]`: order under faults.
 * `npm run chaos -- --only-delivery [--seeds 1 --faults 40]`: delivery over HTTP, while containers are killed and frozen.
 * `npm run chaos -- --only-client [--seeds 1]`: the library under truncation, quotas, slow links and recreated topics.
 * `npm run chaos -- --edits 100 [--seeds 1,2 --rounds 3,4 --kinds topic,key --parallel 13 --verbose]`: order under
 * edits, restores and tampering.
 * Each fails if a promise is broken. With `--edits`, `--operator path/to/main.js` tests another build of the operator.
 */
import { resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { z } from 'zod';
import { startPulsar } from '../sandbox/pulsar.ts';
import { startSandbox } from '../sandbox/sandbox.ts';
import { isSound } from './client/common.ts';
import { runClientFaults } from './client/run.ts';
import { runDeliveryChaos } from './delivery.ts';
import { runEditCommand } from './edits/command.ts';
import { CHANGE_KINDS } from './edits/schedule.ts';
import { runPulsarChaos } from './pulsar.ts';
import { holds, runChaos, type ChaosOptions, type Verdict } from './run.ts';

const { values } = parseArgs({
  allowNegative: true,
  options: {
    seeds: { type: 'string', default: '1,2,3,4,5' },
    faults: { type: 'string', default: '40' },
    pulsar: { type: 'boolean', default: true },
    client: { type: 'boolean', default: true },
    'only-client': { type: 'boolean', default: false },
    delivery: { type: 'boolean', default: true },
    'only-delivery': { type: 'boolean', default: false },
    control: { type: 'boolean', default: true },
    edits: { type: 'string' },
    rounds: { type: 'string' },
    kinds: { type: 'string' },
    parallel: { type: 'string', default: '13' },
    verbose: { type: 'boolean', default: false },
    operator: { type: 'string' },
  },
});
const count = z.coerce.number().int().positive();
const listOf = <T>(item: z.ZodType<T>) => z.preprocess((text) => String(text).split(','), z.array(item));
const { seeds, faults, edits, operator, ...editOptions } = z
  .object({
    seeds: listOf(count),
    faults: count,
    edits: count.optional(),
    rounds: listOf(count).optional(),
    kinds: listOf(z.enum(CHANGE_KINDS)).optional(),
    parallel: count,
    verbose: z.boolean(),
    operator: z.string().optional(),
  })
  .refine((it) => it.operator === undefined || it.edits !== undefined, '--operator needs --edits')
  .parse(values);

const verdicts: Record<string, Verdict & { result: string }> = {};
// A restored resource no longer knows that it has created its topics.
const sandbox = await startSandbox({ operatorEnv: { OCG_TRUSTED_NAMESPACES: '*' } });

async function run(name: string, options: ChaosOptions): Promise<Verdict> {
  const verdict = await runChaos(sandbox, { ...options, say: (line) => console.log(`${name}: ${line}`) });
  verdicts[name] = { ...verdict, result: holds(verdict) ? 'holds' : 'BROKEN' };
  console.log(`${name}: ${JSON.stringify(verdicts[name])}`);
  return verdict;
}

async function runClient(): Promise<void> {
  const results = await runClientFaults(seeds[0] ?? 1);
  console.table(results);
  if (!Object.values(results).every(isSound)) process.exitCode = 1;
}

async function runDelivery(): Promise<void> {
  const verdict = await runDeliveryChaos(sandbox, seeds[0] ?? 1, Math.ceil(faults / 2), console.log);
  console.table({ Delivery: verdict });
  if (verdict.lost + verdict.early + verdict.overtaking + verdict.together > 0) process.exitCode = 1;
}

async function runFaults(): Promise<void> {
  for (const seed of seeds) if (!holds(await run(`seed ${seed}`, { seed, faults }))) process.exitCode = 1;
  // The checker must catch a plain Deployment under the same faults. Not every seed hits it, so they are tried in turn.
  let caught = !values.control;
  for (const seed of seeds) caught ||= (await run(`control, seed ${seed}`, { seed, faults, plain: true })).together > 0;
  if (!caught) process.exitCode = 1;
  console.table(verdicts);

  if (values.client) await runClient();
  if (values.delivery) await runDelivery();

  if (values.pulsar) {
    const pulsar = await startPulsar();
    const verdict = await runPulsarChaos(sandbox, pulsar, seeds[0] ?? 1, faults).finally(pulsar.stop);
    console.table({ Pulsar: verdict });
    if (verdict.lost + verdict.early + verdict.together > 0) process.exitCode = 1;
  }
}

try {
  if (operator !== undefined) {
    await sandbox.operator.stop();
    await sandbox.operator.start({ script: resolve(operator) });
  }
  if (values['only-client']) await runClient();
  else if (values['only-delivery']) await runDelivery();
  else if (edits === undefined) await runFaults();
  else if (!(await runEditCommand(sandbox, { ...editOptions, seeds, edits }))) process.exitCode = 1;
} finally {
  await sandbox.stop();
}
