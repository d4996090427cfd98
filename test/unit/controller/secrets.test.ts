import { SecretReader } from '../../../src/controller/secrets.ts';

test("a reconcile's read of a Secret does not wait behind a poll of many", async () => {
  const never = new Promise(() => undefined);
  const reader = new SecretReader({ get: (_kind, { name }) => (name === 'ours' ? Promise.resolve('found') : never) });
  const resource = { metadata: { namespace: 'shop' } };
  void reader.read(resource, [...Array.from({ length: 100 }, (_, index) => `other-${index}`), 'ours'], 'Poll');
  expect(await reader.read(resource, ['ours'], 'Reconcile')).toEqual({ value: new Map([['ours', 'found']]) });
});
