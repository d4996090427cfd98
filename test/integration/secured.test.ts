import { readFileSync } from 'node:fs';
import { execa } from 'execa';
import kafkajs from 'kafkajs';
import { produce } from '../../sandbox/traffic.ts';
import { eventually, PATIENT } from '../../sandbox/wait.ts';
import { authority, certificate } from '../support/certificates.ts';
import { withAdmin } from '../support/kafka.ts';
import {
  globalType,
  goConsumer,
  javaConsumer,
  libraryConsumer,
  perKeyType,
  pythonConsumer,
} from '../support/manifests.ts';
import { expectNoLeak, Scene, sceneTest, withOperatorEnv } from '../support/scene.ts';
import { PASSWORD, startSecuredKafka } from '../support/secured-kafka.ts';

let kafka;
beforeAll(async () => {
  kafka = await startSecuredKafka();
  await setPassword('scram', PASSWORD);
});
afterAll(() => kafka?.stop());

async function setPassword(user, password) {
  const script = `import sys
from confluent_kafka.admin import AdminClient, ScramCredentialInfo, ScramMechanism, UserScramCredentialUpsertion
admin = AdminClient({"bootstrap.servers": sys.argv[1]})
for mechanism in ScramMechanism.SCRAM_SHA_256, ScramMechanism.SCRAM_SHA_512:
    change = UserScramCredentialUpsertion(sys.argv[2], ScramCredentialInfo(mechanism, 4096), sys.argv[3].encode())
    admin.alter_user_scram_credentials([change])[sys.argv[2]].result()`;
  await execa(await sandbox.programs.python(), ['-c', script, kafka.bootstrap, user, password]);
}

function grant(user, resourceType, resourceName, ...operations) {
  const acl = operations.map((operation) => ({
    resourceType: kafkajs.AclResourceTypes[resourceType],
    resourceName,
    resourcePatternType: kafkajs.ResourcePatternTypes.LITERAL,
    principal: `User:${user}`,
    host: '*',
    operation: kafkajs.AclOperationTypes[operation],
    permissionType: kafkajs.AclPermissionTypes.ALLOW,
  }));
  return withAdmin((admin) => admin.createAcls({ acl }), kafka.bootstrap);
}

const tls = { ca: { secretName: 'tls' } };
const login = (mechanism, username, secretName = 'login') => ({ mechanism, username, password: { secretName } });

/** As people store them: several authorities with Windows line ends, and a password with a final line break. */
async function storeSecrets(scene) {
  const [other, client] = await Promise.all([authority('Other'), certificate(kafka.ca, 'client')]);
  await scene.secret('tls', {
    'ca.crt': `# ours\r\n${other.cert}${kafka.ca.cert}`,
    'tls.crt': client.cert,
    'tls.key': client.key,
    other: other.cert,
  });
  await scene.secret('login', { password: `${PASSWORD}\n` });
}

const specOf = ({ topic }, listener, security, rest = {}) => ({
  kafka: { bootstrapServers: kafka.addresses[listener], ...security },
  topics: [{ name: topic, partitions: 1, replicationFactor: 1 }],
  ...rest,
});

test("a certificate gives a right to another's topic only on a listener that demands one", async () => {
  const scene = await Scene.open(`untrusted-${Date.now()}`);
  try {
    await storeSecrets(scene);
    const topics = [{ topic: scene.topic, replicationFactor: 1 }];
    await withAdmin((admin) => admin.createTopics({ topics, waitForLeaders: false }), kafka.bootstrap);
    const security = { tls: { ...tls, client: { secretName: 'tls' } } };
    const shorter = { topics: [{ name: scene.topic, config: { 'retention.ms': 60_000 } }] };
    await scene.apply(specOf(scene, 'TLS', security, shorter));
    await scene.notReady('TopicNotOwned');
    await scene.apply(specOf(scene, 'MUTUAL', security, shorter));
    await scene.ready();
  } finally {
    await scene.close();
  }
});

for (const [name, listener, security] of [
  ['TLS', 'TLS', { tls }],
  ['mutual TLS', 'MUTUAL', { tls: { ...tls, client: { secretName: 'tls' } } }],
  ['PLAIN', 'SASL', { tls, sasl: login('PLAIN', 'plain') }],
  ['SCRAM-SHA-512', 'SASL', { tls, sasl: login('SCRAM-SHA-512', 'scram') }],
  ['SCRAM-SHA-256 without TLS', 'CLEAR', { sasl: login('SCRAM-SHA-256', 'scram') }],
]) {
  sceneTest(`${name} serves the operator, the library, and Go, Java and librdkafka consumers`, async (scene) => {
    await storeSecrets(scene);
    const eventTypes = [
      globalType(scene.topic, { template: javaConsumer }),
      perKeyType(scene.topic, { template: await pythonConsumer() }),
      perKeyType(scene.topic, { name: 'library', template: libraryConsumer() }),
      perKeyType(scene.topic, { name: 'go', template: await goConsumer() }),
    ];
    await scene.apply(specOf(scene, listener, security, { eventTypes }));
    await scene.ready();
    await produce(kafka.bootstrap, scene.topic, [{ value: 'hello' }]);
    const { name: pod } = (await scene.only('pods', 'login')).metadata;
    await eventually(() => expect(sandbox.nodes.logs(scene.namespace, pod)).toMatch(/^hello$/m), PATIENT);
    for (const name of ['view', 'library', 'go'])
      await eventually(() => expect([name, ...new Set(scene.values(name))]).toEqual([name, 'hello']));
    await expectNoLeak(scene, ['quoted', 'PRIVATE KEY']);
  });
}

sceneTest.concurrent('each mistake is named, with its cure', async (scene) => {
  await storeSecrets(scene);
  await scene.secret('wrong', { password: 'hunter2' });
  const localhost = kafka.addresses.TLS.replace('127.0.0.1', 'localhost');
  for (const [listener, security, message] of [
    ['TLS', {}, /expects TLS: set tls/],
    ['TLS', { tls: {} }, /authority that is not trusted: set tls\.ca/],
    ['TLS', { tls: { ca: { secretName: 'tls', key: 'other' } } }, /not trusted/],
    ['TLS', { tls, bootstrapServers: localhost }, /certificate for another host name/],
    ['TLS', { tls, sasl: login('PLAIN', 'plain') }, /does not use SASL: remove sasl/],
    ['MUTUAL', { tls }, /set tls\.client|tls and sasl are as this listener needs/],
    ['CLEAR', { tls }, /does not speak TLS|tls and sasl are as this listener needs/],
    ['CLEAR', {}, /tls and sasl are as this listener needs/],
    ['CLEAR', { sasl: login('SCRAM-SHA-512', 'scram') }, /set sasl\.mechanism to PLAIN or SCRAM-SHA-256/],
    [
      'SASL',
      { tls, sasl: login('SCRAM-SHA-256', 'scram', 'wrong') },
      /refuses the SCRAM-SHA-256 login: correct the user/,
    ],
    ['SASL', { tls, sasl: login('PLAIN', 'plain', 'absent') }, /kafka\.sasl\.password: Secret "absent" does not exist/],
  ]) {
    await scene.apply(specOf(scene, listener, security));
    await scene.condition('Ready', { status: 'False', message });
  }
  await scene.secret('absent', { password: PASSWORD });
  await scene.ready();
  await expectNoLeak(scene, ['hunter2']);
});

sceneTest.concurrent("a Secret and a login serve only their own namespace's resources", async (scene) => {
  await storeSecrets(scene);
  const security = { tls, sasl: login('PLAIN', 'plain') };
  await scene.apply(specOf(scene, 'SASL', security));
  await scene.ready();
  const other = await Scene.open();
  try {
    await other.apply(specOf(other, 'SASL', security));
    await other.notReady('SecretMissing');
    await storeSecrets(other);
    await other.secret('login', { password: 'a guess' });
    await other.notReady('AccessDenied');
  } finally {
    await other.close();
  }
});

sceneTest.concurrent('a rotated password reaches the operator and the files, and replaces no pod', async (scene) => {
  const user = scene.namespace;
  await Promise.all([
    storeSecrets(scene),
    setPassword(user, PASSWORD),
    grant(user, 'TOPIC', scene.topic, 'ALL'),
    grant(user, 'GROUP', '*', 'ALL'),
  ]);
  const spec = specOf(
    scene,
    'SASL',
    { tls, sasl: login('SCRAM-SHA-256', user) },
    { eventTypes: [globalType(scene.topic)] },
  );
  await scene.apply(spec);
  await scene.ready();
  await setPassword(user, 'second');
  await scene.notReady('AccessDenied');
  await scene.secret('login', { password: 'second' });
  await scene.condition('Ordered', { status: 'True' });
  await eventually(async () =>
    expect(atob((await scene.only('secrets')).data['librdkafka.properties'])).toContain('sasl.password=second\n'),
  );
  expect(scene.runs()).toHaveLength(1);

  await scene.apply({ ...spec, eventTypes: [] });
  await eventually(async () => expect(await scene.list('secrets')).toEqual([]));
});

sceneTest.concurrent('each missing ACL is named, and the least that the docs list are enough', async (scene) => {
  const [operator, app] = ['operator', 'app'].map((role) => `${scene.namespace}-${role}`);
  await Promise.all([storeSecrets(scene), setPassword(operator, 'admin-only'), setPassword(app, PASSWORD)]);
  await scene.secret('admin', { password: 'admin-only' });
  const security = {
    tls,
    sasl: login('SCRAM-SHA-512', app),
    admin: { sasl: login('SCRAM-SHA-512', operator, 'admin') },
  };
  const eventTypes = [perKeyType(scene.topic, { groupId: app, template: await pythonConsumer() })];
  const apply = (topic, scaling) =>
    scene.apply(
      specOf(scene, 'SASL', security, {
        topics: [{ name: scene.topic, partitions: 2, replicationFactor: 1, growth: 'Unordered', ...topic }],
        eventTypes: [{ ...eventTypes[0], scaling }],
      }),
    );
  const needs = async (operation, type) => {
    const name = { topic: scene.topic, group: app, cluster: 'kafka-cluster' }[type];
    await scene.notReady('AccessDenied', new RegExp(`the ACL ${operation} on (the )?${type}`));
    await grant(operator, type.toUpperCase(), name, operation.replace(/\B[A-Z]/, '_$&').toUpperCase());
  };
  await Promise.all([grant(app, 'TOPIC', scene.topic, 'READ'), grant(app, 'GROUP', app, 'READ')]);

  await apply({});
  for (const step of ['Describe topic', 'Create topic', 'Describe group', 'Read group', 'Read topic'])
    await needs(...step.split(' '));
  // A cluster that hides or keeps its config still gets its pods and scaling.
  await apply({ config: { 'retention.ms': 1e9 } }, { minReplicas: 2 });
  await scene.eventType('view', { readyReplicas: 2, lag: 0 });
  await produce(kafka.bootstrap, scene.topic, [{ value: 'hello' }]);
  await eventually(() => expect(scene.processed('view').at(0)).toMatchObject({ value: 'hello' }));
  await needs('DescribeConfigs', 'topic');
  await needs('AlterConfigs', 'topic');
  await apply({ partitions: 3 });
  await needs('Alter', 'topic');
  await scene.ready();
  await apply({ partitions: 3, replicationFactor: 2 });
  await needs('Describe', 'cluster');
  await needs('DescribeConfigs', 'cluster');
  await scene.notReady('TooFewBrokers');

  const files = Object.values((await scene.only('secrets')).data)
    .map(atob)
    .join();
  expect(files).not.toMatch(/admin-only|-operator/);
  await expectNoLeak(scene, ['admin-only']);
});

sceneTest.concurrent('peek and redrive need no other ACLs than those that the docs list', async (scene) => {
  const { namespace: user, topic } = scene;
  const deadLetterTopic = `${topic}-dead`;
  const topics = [topic, deadLetterTopic].map((name) => ({ topic: name, replicationFactor: 1 }));
  await Promise.all([
    storeSecrets(scene),
    setPassword(user, PASSWORD),
    withAdmin((admin) => admin.createTopics({ topics, waitForLeaders: false }), kafka.bootstrap),
  ]);
  const headers = { 'dead-letter-topic': topic, 'dead-letter-partition': '0', 'dead-letter-offset': '0' };
  await produce(kafka.bootstrap, topic, [{ value: 'waiting' }]);
  await produce(kafka.bootstrap, deadLetterTopic, [{ value: 'letter', headers }]);
  const eventTypes = [perKeyType(topic, { groupId: user, paused: true })];
  await scene.apply(specOf(scene, 'SASL', { tls, sasl: login('SCRAM-SHA-256', user) }, { topics: [], eventTypes }));

  const resources = {
    "The event type's topics": ['TOPIC', topic],
    "The dead-letter topic, and the type's topics": ['TOPIC', deadLetterTopic, topic],
    'Its group': ['GROUP', user],
    'Group `<groupId>.redrive`': ['GROUP', `${user}.redrive`],
    'Transactional id `<groupId>.redrive`': ['TRANSACTIONAL_ID', `${user}.redrive`],
  };
  const rows = readFileSync('docs/poison-records.md', 'utf8')
    .split('\n')
    .map((line) => line.split('|').map((cell) => cell.trim()));
  async function grantFor(command) {
    for (const [, , resource, operation] of rows.filter(([, it]) => it === command)) {
      const [type, ...names] = resources[resource];
      for (const name of names) await grant(user, type, name, operation.toUpperCase());
    }
  }
  // The broker learns of a login or an ACL a moment after it was made.
  const prints = (text, command, ...flags) =>
    eventually(async () => {
      const { stdout, stderr } = await scene.ocg([command, 'app', '--event-type=view', ...flags]);
      expect(stdout + stderr).toMatch(text);
    });
  const redrivePrints = (text, flag) => prints(text, 'redrive', `--dead-letter-topic=${deadLetterTopic}`, flag);

  await grantFor('`peek`');
  await prints(/"waiting"/, 'peek');
  await grantFor('`redrive`, to list');
  await redrivePrints(/This sends 1 dead letter/, '--dry-run');
  await redrivePrints(/ACL Write on transactional id/, '--yes');
  await grantFor('`redrive`, to send');
  await redrivePrints(/Sent 1 dead letter\.$/, '--yes');
  await redrivePrints(/^No dead letter/, '--dry-run');
});

sceneTest(
  'an address that is not allowed is refused, whether a resource names it or Kafka advertises it',
  async (scene) => {
    const [named] = sandbox.kafka.bootstrap.split(',');
    await withOperatorEnv({ OCG_ALLOWED_ADDRESSES: 'localhost' }, async () => {
      const spec = (bootstrapServers) => ({
        kafka: { bootstrapServers },
        topics: [{ name: scene.topic }],
        eventTypes: [globalType(scene.topic)],
      });
      await scene.apply(spec(named));
      await scene.notReady('AccessDenied', /the Kafka server .* not among the allowed addresses/);
      await scene.apply(spec(named.replace('127.0.0.1', 'localhost')));
      await scene.notReady('AccessDenied', /that Kafka advertises .* not among the allowed addresses/);
    });
  },
);
