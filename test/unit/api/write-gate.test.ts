import { NotLeading, WriteGate } from '../../../src/api/write-gate.ts';

test('a write is cut when the term ends, and then keeps the Lease from being handed over', async () => {
  let leads = true;
  const gate = new WriteGate(() => leads);
  const { promise, reject } = Promise.withResolvers();
  const write = gate.pass(
    () => promise,
    () => reject(new Error('cut')),
  );
  leads = false;
  await expect(write).rejects.toThrow('cut');
  await expect(
    gate.pass(
      () => Promise.resolve(),
      () => undefined,
    ),
  ).rejects.toThrow(NotLeading);
  expect(await gate.shut()).toBe(false);
});

test('once every write has its answer, the Lease may be handed over', async () => {
  const gate = new WriteGate();
  void gate.pass(
    () => Promise.resolve(),
    () => undefined,
  );
  expect(await gate.shut()).toBe(true);
});
