/** Logins as teams already have them: tokens, addresses and users in Secrets, and frameworks that read variables. */
import { readExample } from '../../sandbox/examples.ts';
import { springExample } from '../../sandbox/programs/java.ts';
import { produce } from '../../sandbox/traffic.ts';
import { eventually, PATIENT } from '../../sandbox/wait.ts';
import { committedOffsets, withAdmin } from '../support/kafka.ts';
import { globalType, JAVA, javaConsumer, libraryConsumer, perKeyType, pythonConsumer } from '../support/manifests.ts';
import { afterPolls, expectNoLeak, sceneTest, withOperatorEnv } from '../support/scene.ts';
import { CLIENT_SECRET, PASSWORD, startSecuredKafka } from '../support/secured-kafka.ts';

let kafka, springJar;
beforeAll(async () => {
  springJar = await springExample(sandbox.programs.java);
  kafka = await startSecuredKafka();
}, 900_000);
afterAll(() => kafka?.stop());

const send = (topic, ...values) =>
  produce(
    kafka.bootstrap,
    topic,
    values.map((value) => ({ value })),
  );
const logsOf = (scene) =>
  [...new Set(scene.runs().map(({ pod }) => pod))].map((pod) => sandbox.nodes.logs(scene.namespace, pod)).join('');

async function oauthSpec(scene, sasl = {}, fields = {}) {
  await scene.secret('login', { id: 'client', password: CLIENT_SECRET, wrong: 'hunter2', 'ca.crt': kafka.ca.cert });
  const from = { secretName: 'login' };
  const login = { usernameFrom: { ...from, key: 'id' }, password: from, tokenUrl: kafka.tokens.url, tokenCa: from };
  return {
    kafka: {
      bootstrapServers: kafka.addresses.OAUTH,
      tls: { ca: from },
      sasl: {
        mechanism: 'OAUTHBEARER',
        ...login,
        scope: 'kafka other',
        extensions: { logicalCluster: 'lkc-1' },
        ...sasl,
      },
    },
    topics: [{ name: scene.topic, partitions: 1, replicationFactor: 1 }],
    ...fields,
  };
}

sceneTest.concurrent(
  'OAUTHBEARER serves the operator, the library, Java and librdkafka, past the expiry of their tokens',
  async (scene) => {
    const java = structuredClone(javaConsumer);
    java.spec.containers[0].env = [
      { name: 'JAVA_TOOL_OPTIONS', value: '-Dorg.apache.kafka.sasl.oauthbearer.allowed.urls=$(OCG_SASL_TOKEN_URL)' },
    ];
    const eventTypes = [
      globalType(scene.topic, { template: java }),
      perKeyType(scene.topic, { template: await pythonConsumer() }),
      perKeyType(scene.topic, { name: 'library', template: libraryConsumer() }),
    ];
    await scene.apply(await oauthSpec(scene, {}, { eventTypes }));
    await scene.ready();
    async function allRead(value) {
      await send(scene.topic, value);
      await eventually(
        () => expect(logsOf(scene).match(new RegExp(`^${value}$|"${value}"`, 'gm'))).toHaveLength(3),
        PATIENT,
      );
    }
    await allRead('first');
    const { expires } = kafka.tokens.issued.at(-1);
    await eventually(() => expect(Date.now()).toBeGreaterThan(expires + 1000));
    await allRead('second');
    await afterPolls();
    const { conditions } = await scene.ready();
    expect(Date.parse(conditions.find(({ type }) => type === 'Ready').lastTransitionTime)).toBeLessThan(expires - 5000);
    expect(scene.runs()).toHaveLength(3);
    await expectNoLeak(scene, [CLIENT_SECRET, ...kafka.tokens.issued.map(({ token }) => token)]);
  },
);

sceneTest.concurrent("each mistake with a token is named, and the token server's words stay out", async (scene) => {
  for (const [sasl, message] of [
    [{ password: { secretName: 'login', key: 'wrong' } }, /gives no token \(401\): correct the client's id/],
    [{ tokenCa: undefined }, /token server .* not trusted: set sasl\.tokenCa/],
    [{ scope: 'other' }, /Kafka refuses the token/],
  ]) {
    await scene.apply(await oauthSpec(scene, sasl));
    await scene.notReady('AccessDenied', message);
  }
  await expectNoLeak(scene, ['hunter2']);
  await expect(scene.apply(await oauthSpec(scene, { tokenUrl: 'http://login/token' }))).rejects.toThrow('use https');
});

sceneTest('a token server that is not among the allowed addresses is never asked', (scene) =>
  withOperatorEnv({ OCG_ALLOWED_ADDRESSES: kafka.addresses.OAUTH }, async () => {
    const asked = kafka.tokens.issued.length;
    await scene.apply(await oauthSpec(scene));
    await scene.notReady('AccessDenied', /token server .* not among the allowed addresses/);
    expect(kafka.tokens.issued).toHaveLength(asked);
    await scene.delete();
  }),
);

// The start of Spring runs alone, because it could keep another test's consumer from renewing its token in time.
for (const [file, topic, eventType, defineTest] of [
  ['spring.yaml', 'payments', 'payment', sceneTest],
  ['python.yaml', 'invoices', 'invoice', sceneTest.concurrent],
]) {
  defineTest(`${file}: the application connects by variables alone, and resumes where it was`, async (scene) => {
    await withAdmin((admin) => admin.createTopics({ topics: [{ topic }], waitForLeaders: false }), kafka.bootstrap);
    await send(topic, 'entry-1', 'entry-2');
    const secret = { bootstrapServers: `${kafka.addresses.SASL}\n`, username: 'plain\n', password: PASSWORD };
    await scene.secret('kafka', { ...secret, 'ca.crt': kafka.ca.cert });
    const input = readExample(file, sandbox)
      .replace('-jar, /app/app.jar', [...JAVA, '-jar', springJar].join(', '))
      .replace('[python,', `[${await sandbox.programs.python()},`);
    await scene.kubectl(['apply', '-f', '-'], { input });

    const group = `${scene.namespace}.${topic}.${eventType}`;
    await eventually(async () => expect(await committedOffsets(group, topic, kafka.bootstrap)).toEqual([2]), PATIENT);
    if (file === 'spring.yaml')
      expect(logsOf(scene)).toContain(`group.instance.id = ${(await scene.only('statefulsets')).metadata.name}`);
    await scene.kubectl(['delete', 'pod', (await scene.only('pods')).metadata.name]);
    await send(topic, 'entry-3');
    await eventually(
      () => expect(logsOf(scene).match(/entry-\d/g)).toEqual(['entry-1', 'entry-2', 'entry-3']),
      PATIENT,
    );
    await scene.condition('Ordered', { status: 'True' }, { name: topic });
    await expectNoLeak(scene, ['quoted', kafka.addresses.SASL]);
  });
}

sceneTest.concurrent('an address from a Secret stays out of the message that says it is unreachable', async (scene) => {
  await scene.secret('kafka', { bootstrapServers: kafka.addresses.MUTUAL });
  await scene.apply({ kafka: { bootstrapServers: undefined, bootstrapServersFrom: { secretName: 'kafka' } } });
  await scene.condition('Ready', { status: 'False', message: /expects TLS/ });
  await expectNoLeak(scene, [kafka.addresses.MUTUAL]);
  await scene.secret('kafka', { bootstrapServers: 'hunter2' });
  await scene.notReady('InvalidSecret', /bootstrapServersFrom.* is not host:port/);
  await expectNoLeak(scene, ['hunter2']);
  await scene.secret('kafka', { bootstrapServers: kafka.bootstrap });
  await scene.ready();
});
