import { offsetMoveChanges } from '../../chaos/edits/changes/offset-moves.ts';
import { runEdits } from '../../chaos/edits/run.ts';
import { CHANGE_KINDS, planRounds } from '../../chaos/edits/schedule.ts';

test('no edit, restore or tampering harms records unless status says so', async () => {
  // One change of every kind, in short rounds that all run at once.
  const moves = Object.keys(offsetMoveChanges);
  const others = CHANGE_KINDS.filter((kind) => !moves.includes(kind));
  const plans = planRounds(6, others.length, 3, others);
  // Replay and skip have a round of their own, in which no other change can get them refused.
  plans.push({ seed: 6, number: plans.length + 1, kinds: moves });
  const results = await runEdits(sandbox, plans, { parallel: plans.length });

  const failed = results.filter(({ failures }) => failures.length > 0);
  for (const { plan, report } of failed) process.stderr.write(`\nRound ${plan.number}:\n${report}\n`);
  expect(failed.map(({ plan, failures }) => ({ round: plan.number, kinds: plan.kinds, failures }))).toEqual([]);
  expect(results.at(-1).report).toMatch(/CHANGE +replay .*: Done [^]*CHANGE +skip .*: Done /);
}, 600_000);
