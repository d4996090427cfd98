import { expand, resolveEnvironment } from '../../../sandbox/nodes/environment.ts';

const pod = { metadata: { name: 'web-0', labels: { app: 'web' } } };
const read = async (kind, name) => (name === 'found' ? new Map([['key', Buffer.from(`${kind} $(A)`)]]) : undefined);
const resolve = async (container) => Object.fromEntries(await resolveEnvironment(pod, container, read));

test.each([
  ['$(A)-$(A)', '1-1'],
  ['$(UNKNOWN)', '$(UNKNOWN)'],
  ['$$(A)', '$(A)'],
  ['$$$(A)', '$1'],
  ['$A ${A} $(A', '$A ${A} $(A'],
  ['$(NESTED)', '$(A)'],
])('%s expands to %s', (text, expected) => {
  expect(expand(text, new Map(Object.entries({ A: '1', NESTED: '$(A)' })))).toBe(expected);
});

test('a variable sees only those before it, and referenced values are not expanded', async () => {
  const env = [
    { name: 'EARLY', value: '$(A)' },
    { name: 'A', valueFrom: { fieldRef: { fieldPath: "metadata.labels['app']" } } },
    { name: 'LATE', value: '$(A), $(C_key)' },
    { name: 'SECRET', valueFrom: { secretKeyRef: { name: 'found', key: 'key' } } },
  ];
  expect(await resolve({ envFrom: [{ prefix: 'C_', configMapRef: { name: 'found' } }], env })).toEqual({
    C_key: 'configmap $(A)',
    EARLY: '$(A)',
    A: 'web',
    LATE: 'web, configmap $(A)',
    SECRET: 'secret $(A)',
  });
});

test.each([
  [{ name: 'lost', key: 'key' }, 'secret "lost" not found'],
  [{ name: 'found', key: 'lost' }, 'couldn\'t find key lost in secret "found"'],
])('the reference %j is an error unless it is optional', async (reference, message) => {
  const container = (optional) => ({ env: [{ name: 'A', valueFrom: { secretKeyRef: { ...reference, optional } } }] });
  await expect(resolve(container(false))).rejects.toThrow(message);
  expect(await resolve(container(true))).toEqual({});
});
