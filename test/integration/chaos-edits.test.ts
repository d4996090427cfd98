import { runEdits } from '../../chaos/edits/run.ts';
import { CHANGE_KINDS, planRounds } from '../../chaos/edits/schedule.ts';

test('no edit, restore or tampering harms records unless status says so', async () => {
  // One change of every kind, in short rounds that all run at once.
  const plans = planRounds(6, CHANGE_KINDS.length, 3);
  const results = await runEdits(sandbox, plans, { parallel: plans.length });

  const failed = results.filter(({ failures }) => failures.length > 0);
  for (const { plan, report } of failed) process.stderr.write(`\nRound ${plan.number}:\n${report}\n`);
  expect(failed.map(({ plan, failures }) => ({ round: plan.number, kinds: plan.kinds, failures }))).toEqual([]);
}, 600_000);
