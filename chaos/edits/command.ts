/** Runs the edit mode for `npm run chaos -- --edits N`, and prints its results. */
import { sum } from 'd3-array';
import type { Sandbox } from '../../sandbox/sandbox.ts';
import type { RoundResult } from './play.ts';
import { runEdits } from './run.ts';
import { CHANGE_KINDS, planRounds, type ChangeKind } from './schedule.ts';

/** Enough for changes to meet each other, and few enough for the timeline of a failure to be read. */
const CHANGES_PER_ROUND = 10;

export interface EditCommand {
  seeds: number[];
  /** For each seed. */
  edits: number;
  parallel: number;
  /** Plays only the rounds with these numbers. */
  rounds?: number[] | undefined;
  /** Makes only these kinds of change. */
  kinds?: ChangeKind[] | undefined;
  /** Also prints the timeline of a round that passed. */
  verbose: boolean;
}

function rowOf(results: RoundResult[]) {
  const harms = results.flatMap((result) => result.harms);
  const count = (wanted: string) => harms.filter(({ kind, excuse }) => kind === wanted && !excuse).length;
  return {
    changes: sum(results, ({ changes }) => changes),
    acknowledged: sum(results, ({ acknowledged }) => acknowledged),
    lost: count('lost'),
    reordered: count('reordered'),
    repeated: count('repeated'),
    concurrent: count('concurrent'),
    excused: harms.filter(({ excuse }) => excuse).length,
    rounds: results.length,
    failed: results.filter(({ failures }) => failures.length > 0).length,
  };
}

/** Resolves to whether the rule held in every round. */
export async function runEditCommand(sandbox: Sandbox, command: EditCommand): Promise<boolean> {
  const { seeds, edits, parallel, rounds, kinds = CHANGE_KINDS, verbose } = command;
  const plans = seeds
    .flatMap((seed) => planRounds(seed, edits, CHANGES_PER_ROUND, kinds))
    .filter(({ number }) => rounds?.includes(number) ?? true);
  if (plans.length === 0) throw new Error(`--rounds selects nothing: a round has ${CHANGES_PER_ROUND} edits`);

  const began = Date.now();
  const onResult = ({ plan, failures, report }: RoundResult) => {
    const verdict = failures.length > 0 ? `BROKEN: ${failures.join('; ')}` : 'holds';
    const seconds = Math.round((Date.now() - began) / 1000);
    console.log(`seed ${plan.seed}, round ${plan.number}, at ${seconds} s (${plan.kinds.join(', ')}): ${verdict}`);
    if (verbose || failures.length > 0) console.log(`${report}\n`);
  };
  const results = await runEdits(sandbox, plans, { parallel, onResult });

  const bySeed = Map.groupBy(results, ({ plan }) => `seed ${plan.seed}`);
  console.table(Object.fromEntries([...bySeed].map(([seed, own]) => [seed, rowOf(own)])));
  const excused = results.flatMap(({ harms }) => harms).filter(({ excuse }) => excuse);
  for (const [what, { length }] of Map.groupBy(excused, ({ kind, excuse = '' }) => `${kind}, excused by ${excuse}`)) {
    console.log(`${length} records ${what}`);
  }
  return results.every(({ failures }) => failures.length === 0);
}
