import { runClientFaults } from '../../chaos/client/run.ts';

test('truncation, a recreated topic, a quota and a slow link lose and repeat nothing, as with Java', async () => {
  const verdicts = await runClientFaults(1);
  const sound = { records: expect.any(Number), lost: 0, repeated: 0, reordered: 0 };
  expect(verdicts).toEqual(Object.fromEntries(Object.keys(verdicts).map((name) => [name, sound])));
  expect(Object.values(verdicts).map(({ records }) => records > 0)).toEqual(Array(8).fill(true));
}, 400_000);
