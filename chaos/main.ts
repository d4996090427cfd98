/** `npm run chaos [-- --seeds 1,2 --faults 40 --no-control --no-pulsar]`: order under faults. It fails if a promise is broken. */
import { parseArgs } from 'node:util';
import { z } from 'zod';
import { startPulsar } from '../sandbox/pulsar.ts';
import { startSandbox } from '../sandbox/sandbox.ts';
import { runPulsarChaos } from './pulsar.ts';
import { holds, runChaos, type ChaosOptions, type Verdict } from './run.ts';

const { values } = parseArgs({
  allowNegative: true,
  options: {
    seeds: { type: 'string', default: '1,2,3,4,5' },
    faults: { type: 'string', default: '40' },
    pulsar: { type: 'boolean', default: true },
    control: { type: 'boolean', default: true },
  },
});
const count = z.coerce.number().int().positive();
const { seeds, faults } = z
  .object({ seeds: z.array(count), faults: count })
  .parse({ ...values, seeds: values.seeds.split(',') });

const verdicts: Record<string, Verdict & { result: string }> = {};
const sandbox = await startSandbox();

async function run(name: string, options: ChaosOptions): Promise<Verdict> {
  const verdict = await runChaos(sandbox, { ...options, say: (line) => console.log(`${name}: ${line}`) });
  verdicts[name] = { ...verdict, result: holds(verdict) ? 'holds' : 'BROKEN' };
  console.log(`${name}: ${JSON.stringify(verdicts[name])}`);
  return verdict;
}

try {
  for (const seed of seeds) if (!holds(await run(`seed ${seed}`, { seed, faults }))) process.exitCode = 1;
  // The checker must catch a plain Deployment under the same faults. Not every seed hits it, so they are tried in turn.
  let caught = !values.control;
  for (const seed of seeds) caught ||= (await run(`control, seed ${seed}`, { seed, faults, plain: true })).together > 0;
  if (!caught) process.exitCode = 1;
  console.table(verdicts);

  if (values.pulsar) {
    const pulsar = await startPulsar();
    const verdict = await runPulsarChaos(sandbox, pulsar, seeds[0] ?? 1, faults).finally(pulsar.stop);
    console.table({ Pulsar: verdict });
    if (verdict.lost + verdict.early + verdict.together > 0) process.exitCode = 1;
  }
} finally {
  await sandbox.stop();
}
