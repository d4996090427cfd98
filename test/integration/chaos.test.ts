import { runChaos } from '../../chaos/run.ts';
import { restoreBrokers } from '../support/shared-brokers.ts';

afterAll(restoreBrokers);

test('order holds through faults of every kind', async () => {
  const verdict = await runChaos(sandbox, { seed: 6, faults: 17 });
  expect(verdict).toMatchObject({ lost: 0, early: 0, rewound: 0, together: 0, usurped: 0, inexact: 0 });
  expect(verdict.acknowledged).toBeGreaterThan(0);
}, 400_000);
