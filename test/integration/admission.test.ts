/** What `kubectl apply` itself refuses and accepts. */
import { globalType, manifestOf, perKeyType, podOf } from '../support/manifests.ts';

const tryApply = (spec, name = 'app') =>
  sandbox.kubectl(['apply', '--dry-run=server', '-f', '-'], {
    input: JSON.stringify(manifestOf({ name }, spec)),
    reject: false,
  });

const many = (count, make) => Array.from({ length: count }, (_, index) => make(index));
const scaled = (scaling) => ({ eventTypes: [perKeyType('t', { scaling })] });
const plain = { mechanism: 'PLAIN', username: 'u', password: { secretName: 's' } };
const servers = (bootstrapServers) => ({ kafka: { bootstrapServers } });

test.concurrent.each([
  [
    'Global on several partitions without a key',
    { topics: [{ name: 't', partitions: 3 }], eventTypes: [globalType('t')] },
    /spec\.eventTypes.*set its key, or use a topic of one partition/,
  ],
  ...[{ mode: 'Lag' }, { minReplicas: 1 }, { maxReplicas: 1 }, { scaleDownAfter: '1m' }].map((key) => [
    `scaling.${Object.keys(key)[0]} on Global`,
    { eventTypes: [globalType('t', { scaling: { targetLag: '1m', ...key } })] },
    /eventTypes\[0\]\.scaling.*keep only targetLag/,
  ]),
  [
    'topics on Global',
    { eventTypes: [globalType(undefined, { topics: ['a'] })] },
    /eventTypes\[0\]\.topics.*set topic/,
  ],
  ['a negative minReadySeconds', { minReadySeconds: -1 }, /spec\.minReadySeconds.*greater than or equal to 0/],
  ['a key on PerKey', { eventTypes: [perKeyType('t', { key: 'k' })] }, /eventTypes\[0\]\.key.*remove it/],
  [
    'failoverAfter on PerKey',
    { eventTypes: [perKeyType('t', { failoverAfter: '1m' })] },
    /failoverAfter.*remove failoverAfter/,
  ],
  [
    'PLAIN without TLS',
    { kafka: { bootstrapServers: 'k:1', sasl: plain } },
    /kafka\.sasl.*set tls, or set allowCleartext/,
  ],
  [
    "the operator's PLAIN without TLS",
    { kafka: { bootstrapServers: 'k:1', admin: { sasl: plain } } },
    /admin\.sasl.*set tls/,
  ],
  [
    'a Secret of another namespace',
    { kafka: { bootstrapServers: 'k:1', tls: { ca: { secretName: 'other/ca' } } } },
    /secretName.*own namespace/,
  ],
  [
    'delivery with scaleTargetRef',
    { eventTypes: [perKeyType('t', { delivery: { port: 80 }, groupId: 'g', scaleTargetRef: { name: 'own' } })] },
    /eventTypes\[0\]\.delivery.*use a template/,
  ],
  [
    'delivery on Pulsar',
    {
      pulsar: { serviceUrl: 'pulsar://p:6650', adminUrl: 'http://p:8080' },
      eventTypes: [perKeyType('t', { delivery: { port: 80 } })],
    },
    /eventTypes.*delivery is for Kafka only/,
  ],
  ...['orders', '/my orders', '/100%'].map((path) => [
    `the delivery path ${path}`,
    { eventTypes: [perKeyType('t', { delivery: { port: 80, path } })] },
    /delivery\.path.*must begin with/,
  ]),
  ['no topic', { eventTypes: [perKeyType(undefined)] }, /eventTypes\[0\].*set either topic or topics/],
  ['min above max', scaled({ minReplicas: 3, maxReplicas: 2 }), /scaling\.minReplicas.*lower it, or raise/],
  ['a duration in words', scaled({ targetLag: '30 seconds' }), /scaling\.targetLag.*write 30s/],
  ['a duration without a unit', scaled({ targetLag: 30 }), /scaling\.targetLag.*write 30s/],
  ['two event types of one name', { eventTypes: [perKeyType('a'), perKeyType('b')] }, /eventTypes.*rename or remove/],
  ['two topics of one name', { topics: [{ name: 't' }, { name: 't' }] }, /spec\.topics.*rename or remove/],
  [
    'two event types of one group',
    { eventTypes: [perKeyType('t', { groupId: 'g' }), globalType('t', { groupId: 'g' })] },
    /spec\.eventTypes.*give each its own/,
  ],
  ['an illegal topic name', { topics: [{ name: 'user events' }] }, /topics\[0\]\.name.*use only letters/],
  ['the topic name ".."', { eventTypes: [perKeyType('..')] }, /eventTypes\[0\]\.topic.*not a legal topic name/],
  ['a group id of two lines', { eventTypes: [perKeyType('t', { groupId: 'a\nb=c' })] }, /groupId.*one line/],
  ['a server without a port', servers('kafka'), /bootstrapServers.*write kafka:9092/],
  ['a port that cannot be', servers('kafka:65536'), /bootstrapServers.*host:port/],
  [
    'a typo in the pod template',
    { template: podOf({ imag: 'x' }) },
    /unknown field "spec.template.spec.containers\[0\].imag"/,
  ],
  ['no template', { template: undefined, eventTypes: [perKeyType('t')] }, /spec\.template.*set spec\.template/],
  ['65 event types', { eventTypes: many(65, (i) => perKeyType('t', { name: `e${i}` })) }, /eventTypes.*at most 64/],
  ['257 topics', { topics: many(257, (i) => ({ name: `t${i}` })) }, /spec\.topics.*at most 256/],
])('%s is refused, with the field and the cure', async (_fault, spec, message) => {
  expect(await tryApply(spec)).toMatchObject({ exitCode: 1, stderr: expect.stringMatching(message) });
});

test.concurrent.each([30, '30', 'PT30S', 'PT30s', '30 s', '5mins', '1d', '1d12h', '1h 30m', '-5s', '', '0.5s'])(
  'the duration %j gets the advice alone',
  async (targetLag) => {
    const { stderr } = await tryApply(scaled({ targetLag }));
    expect(stderr).toMatch(/targetLag: Invalid value: [^:]*: must be a duration .*write 30s/);
  },
);

test('targetLag on Global is accepted, and no default is stored beside it', async () => {
  const spec = { topics: [{ name: 't' }], eventTypes: [globalType('t', { scaling: { targetLag: '1m' } })] };
  const { stdout } = await sandbox.kubectl(['apply', '--dry-run=server', '-o', 'json', '-f', '-'], {
    input: JSON.stringify(manifestOf({ name: 'app' }, spec)),
  });
  const { topics, eventTypes } = JSON.parse(stdout).spec;
  expect({ topics, eventTypes }).toEqual(spec);
});

test('a name of 64 characters is refused', async () => {
  expect((await tryApply({}, 'n'.repeat(64))).stderr).toMatch(/metadata\.name.*63 characters/);
});

test("the largest spec, with the longest names, is within the API server's budget for rules", async () => {
  const topic = (index) => String(index).padStart(249, 't');
  const eventType = (index) => ({ name: String(index).padStart(63, 'e'), groupId: String(index).padStart(255, 'g') });
  const spec = {
    topics: many(256, (index) => ({ name: topic(index), partitions: index < 64 ? 1 : 2 })),
    eventTypes: many(64, (index) => globalType(topic(index), eventType(index))),
  };
  expect(await tryApply(spec)).toMatchObject({ exitCode: 0, stderr: '' });
});

test('kubectl explain describes a field and gives its default', async () => {
  const { stdout } = await sandbox.kubectl(['explain', 'ocg.spec.eventTypes.scaling.targetLag']);
  expect(stdout).toMatch(/How long a record may wait.*Default: 30s/s);
});
