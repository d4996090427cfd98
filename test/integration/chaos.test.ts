import { runChaos } from '../../chaos/run.ts';

test('order holds through one fault of each kind', async () => {
  const verdict = await runChaos(sandbox, { seed: 6, faults: 10 });
  expect(verdict).toMatchObject({ lost: 0, early: 0, together: 0 });
  expect(verdict.acknowledged).toBeGreaterThan(0);
}, 400_000);
