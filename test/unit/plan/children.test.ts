import fc from 'fast-check';
import { drivers } from '../../../src/drivers/index.ts';
import { clientFiles } from '../../../src/plan/children/client-files.ts';
import { childName } from '../../../src/plan/children/naming.ts';
import { overlay } from '../../../src/plan/children/overlay.ts';
import { podTemplate } from '../../../src/plan/children/pod-template.ts';
import { globalType, perKeyType, podOf } from '../../support/manifests.ts';
import { resourceOf } from '../../support/resource.ts';

const forFirst = (build, spec) => {
  const resource = resourceOf({ eventTypes: [perKeyType('t')], ...spec });
  const observed = { resource, driver: drivers.kafka, credentials: { value: {} } };
  return build(observed, resource.spec.eventTypes[0], { name: 'files', objects: [] });
};

test('child names are legal, short enough for a StatefulSet, and differ whenever their sources do', () => {
  const name = fc.stringMatching(/^[a-b0-1]([a-b.-]{0,61}[a-b])?$/);
  const eventType = fc.stringMatching(/^[aA]([aA._-]{0,61}[aA])?$/);
  const property = fc.property(fc.uniqueArray(fc.tuple(name, eventType), { selector: String }), (pairs) => {
    const names = pairs.map(([owner, type]) => childName(resourceOf({}, { name: owner }), type));
    for (const child of names) expect(child).toMatch(/^[a-z0-9][a-z0-9-]{0,50}[a-z0-9]$/);
    expect(new Set(names).size).toBe(pairs.length);
  });
  fc.assert(property, { seed: 1 });
});

test.each([
  ['maps merge', { labels: { a: '1', b: '1' } }, { labels: { b: '2' } }, { labels: { a: '1', b: '2' } }],
  [
    'a variable comes after those that it uses',
    { env: [{ name: 'URL' }] },
    { env: [{ name: 'H' }, { name: 'URL', value: '$(H)' }] },
    { env: [{ name: 'H' }, { name: 'URL', value: '$(H)' }] },
  ],
  ['plain lists are replaced', { args: ['a', 'b'] }, { args: ['c'] }, { args: ['c'] }],
  [
    'named items merge by name, and keep their order',
    {
      containers: [
        { name: 'a', image: '1' },
        { name: 'b', image: '1' },
      ],
    },
    { containers: [{ name: 'c' }, { name: 'b', args: ['x'] }] },
    { containers: [{ name: 'a', image: '1' }, { name: 'b', image: '1', args: ['x'] }, { name: 'c' }] },
  ],
  [
    'valueFrom displaces value',
    { env: [{ name: 'A', value: '1' }] },
    { env: [{ name: 'A', valueFrom: { secretKeyRef: { key: 'k' } } }] },
    { env: [{ name: 'A', valueFrom: { secretKeyRef: { key: 'k' } } }] },
  ],
  [
    "a volume's source displaces another",
    { volumes: [{ name: 'v', emptyDir: {} }] },
    { volumes: [{ name: 'v', secret: { secretName: 's' } }] },
    { volumes: [{ name: 'v', secret: { secretName: 's' } }] },
  ],
  [
    'a volume mounted twice stays mounted twice',
    {
      volumeMounts: [
        { name: 'v', mountPath: '/a' },
        { name: 'v', mountPath: '/b' },
      ],
    },
    { volumeMounts: [{ name: 'w', mountPath: '/c' }] },
    {
      volumeMounts: [
        { name: 'v', mountPath: '/a' },
        { name: 'v', mountPath: '/b' },
        { name: 'w', mountPath: '/c' },
      ],
    },
  ],
])('in an overlay, %s', (_rule, base, top, merged) => {
  expect(overlay(base, top)).toEqual(merged);
});

test.each([
  [{ spec: { containers: [] } }, /has no container: add one/],
  [{ ...podOf(), metadata: { annotations: { 'kubectl.kubernetes.io/default-container': 'x' } } }, /no container "x"/],
  [podOf({ image: undefined }), /has no image for container "consumer"/],
  [podOf({ env: [{ name: 'OCG_GROUP_ID', value: 'g' }] }), /sets OCG_GROUP_ID, which comes from the spec/],
])('a template that cannot work is refused (%#)', (template, message) => {
  expect(forFirst(podTemplate, { template }).finding).toMatchObject({
    kind: 'Stalled',
    message: expect.stringMatching(message),
  });
});

describe('the client files', () => {
  const linesOf = (file, spec) => forFirst(clientFiles, spec).value.objects[0].data[file].trimEnd().split('\n');

  test('follow the profile, and each holds only keys that its client knows', () => {
    expect(linesOf('client.properties', {})).toEqual(
      expect.arrayContaining(['isolation.level=read_committed', 'acks=all', 'group.id=shop.app.view']),
    );
    const librdkafka = linesOf('librdkafka.properties', { profile: 'Available' });
    expect(librdkafka).toEqual(
      expect.arrayContaining(['isolation.level=read_uncommitted', 'partitioner=murmur2_random']),
    );
    expect(librdkafka.join()).not.toMatch(/max\.poll\.records|enable\.auto\.commit|group\.instance\.id/);
  });

  test("escape what Java's loader would misread", () => {
    const eventTypes = [globalType('t', { groupId: 'a\\b é' })];
    expect(linesOf('client.properties', { eventTypes })).toContain('group.id=a\\\\b \\u00e9');
  });

  test('have no session timeout under KIP-848', () => {
    const clientConfig = { java: { 'group.protocol': 'consumer' } };
    expect(linesOf('client.properties', { clientConfig }).join()).not.toContain('session.timeout.ms');
  });

  test.each([
    [{ acks: 1 }, /"acks"\] would let a retry reorder/],
    [{ 'enable.idempotence': false }, /would let a retry reorder/],
    [{ 'group.instance.id': 'a' }, /fence each other/],
    [{ 'topic.partitioner': 'random' }, /would put keys where Java clients do not/],
    [{ 'sasl.jaas.config': 'hunter2' }, /holds a secret/],
    [{ 'sasl.password=hunter2': '' }, /not the name of a setting/],
    [{ 'client.id': 'a\ngroup.id=hunter2' }, /has a line break/],
    [{ fetch: { min: 1 } }, /is a map: write the whole name/],
    [{ 'fetch.max.bytes': 2 ** 60 }, /its digits in quotes/],
  ])('refuse %j', (librdkafka, message) => {
    const { finding } = forFirst(clientFiles, { clientConfig: { librdkafka } });
    expect(finding.message).toMatch(message);
    expect(finding.message).not.toContain('hunter2');
  });
});
