/** `kubectl ocg import` must carry each KEDA setting over, drop it as harmless, or report it and exit with 1. */
import { deployment, imported, importedInProcess, scaled, secured, TRIGGER } from '../support/import.ts';
import { podOf } from '../support/manifests.ts';
import { autoscalerOf, deploymentOf, kafkaTopicOf, objectOf, scaledObjectOf } from '../support/their-setup.ts';

const HPA = 'advanced.horizontalPodAutoscalerConfig';
const LOGIN = { sasl: 'scram_sha512', username: 'keda', password: 'p' };

const nested = (path, value) => path.split('.').reduceRight((inner, key) => ({ [key]: inner }), value);
const withEnv = (variables) =>
  deploymentOf('orders', podOf({ env: Object.entries(variables).map(([name, value]) => ({ name, value })) }));
function annotated(name, value) {
  const object = scaled();
  object.metadata.annotations = { [`autoscaling.keda.sh/${name}`]: value };
  return object;
}

/**
 * Every field of KEDA 2.20's two Kafka scalers and of its ScaledObject, apart from those that other tests see carried
 * over.
 */
const MANIFESTS_WITH = {
  metadata: (field, value) => [deployment, scaled({ [field]: value })],
  authentication: (field, value) => secured({ [field]: value }),
  trigger: (field, value) => [deployment, scaled({}, {}, { [field]: value })],
  spec: (field, value) => [deployment, scaled({}, nested(field, value))],
  annotation: (field, value) => [deployment, annotated(field, value)],
};
const HARMLESS = {
  metadata: {
    lagThreshold: '5',
    activationLagThreshold: '5',
    allowIdleConsumers: 'true',
    excludePersistentLag: 'true',
    scaleToZeroOnInvalidOffset: 'true',
    limitToPartitionsWithLag: 'true',
    ensureEvenDistributionOfPartitions: 'true',
    fullMetadata: 'false',
    version: '3.0.0',
    unsafeSsl: 'false',
  },
  trigger: { name: 'main', useCachedMetrics: true, metricType: 'Value' },
  spec: {
    pollingInterval: 5,
    cooldownPeriod: 60,
    initialCooldownPeriod: 60,
    'advanced.restoreToOriginalReplicaCount': true,
    [`${HPA}.name`]: 'ours',
    [`${HPA}.behavior.scaleUp.stabilizationWindowSeconds`]: 0,
  },
  annotation: { paused: 'False' },
};
const REPORTED = {
  metadata: { partitionLimitation: '1-3', unsafeSsl: 'true', awsRegion: 'eu-west-1', aFutureSetting: 'x' },
  authentication: {
    keyPassword: 'x',
    keytab: 'x',
    realm: 'x',
    kerberosConfig: 'x',
    kerberosServiceName: 'x',
    kerberosDisableFAST: 'true',
  },
  spec: {
    idleReplicaCount: 0,
    fallback: { failureThreshold: 3, replicas: 6 },
    'advanced.scalingModifiers': { formula: 'a', target: '1' },
    [`${HPA}.behavior.scaleDown.selectPolicy`]: 'Disabled',
    [`${HPA}.behavior.scaleDown.policies`]: [{ type: 'Pods', value: 1, periodSeconds: 60 }],
    [`${HPA}.behavior.scaleUp.policies`]: [{ type: 'Pods', value: 1, periodSeconds: 60 }],
  },
  annotation: { 'paused-scale-in': 'true', 'paused-scale-out': 'true', 'force-activation': 'true' },
};
const rowsOf = (table) =>
  Object.entries(table).flatMap(([place, fields]) => Object.entries(fields).map((field) => [place, ...field]));

test.concurrent.each(rowsOf(HARMLESS))('%s: %s is harmless', async (place, field, value) => {
  const { exitCode, eventType } = await importedInProcess(MANIFESTS_WITH[place](field, value));
  expect([exitCode, eventType.scaling, eventType.paused]).toEqual([0, { minReplicas: 0 }, undefined]);
});

test.concurrent.each(rowsOf(REPORTED))('%s: %s is reported, and fails the import', async (place, field, value) => {
  const { exitCode, stderr } = await importedInProcess(MANIFESTS_WITH[place](field, value));
  expect([exitCode, stderr.split('Not carried over:')[1]]).toEqual([1, expect.stringContaining(field)]);
});

test.concurrent.each([
  [{}, {}, 'Latest', 0],
  [{ offsetResetPolicy: 'earliest' }, {}, undefined, 0],
  [{}, { SPRING_KAFKA_CONSUMER_AUTO_OFFSET_RESET: 'earliest' }, undefined, 1],
])('the trigger %j and the variables %j start from %s', async (metadata, variables, startFrom, code) => {
  const { eventType, exitCode } = await importedInProcess([withEnv(variables), scaled(metadata)]);
  expect([eventType.startFrom, exitCode]).toEqual([startFrom, code]);
});

test.concurrent('a paused ScaledObject keeps its size, or is paused if that is not known', async () => {
  const paused = await importedInProcess([deploymentOf('orders', podOf(), 4), annotated('paused', 'true')]);
  expect([paused.eventType.scaling, paused.exitCode]).toEqual([{ minReplicas: 4, maxReplicas: 4 }, 1]);
  expect((await importedInProcess([annotated('paused', 'true')])).eventType.paused).toBe(true);
  expect(await importedInProcess([deployment, annotated('paused-replicas', '0')])).toMatchObject({
    exitCode: 0,
    eventType: { paused: true },
  });
});

test.concurrent("an HPA's bounds are carried over, and its metrics are reported", async () => {
  const flags = ['orders', '--bootstrap-server=kafka:9092', '--topic=orders', '--group-id=billing'];
  const { eventType, exitCode, stderr } = await imported([deployment, autoscalerOf('theirs', 'orders')], ...flags);
  expect([eventType.scaling, exitCode]).toEqual([{ minReplicas: 1, maxReplicas: 10 }, 1]);
  expect(stderr).toMatch(/metrics.* of HorizontalPodAutoscaler theirs[^]*Remove[^]*HorizontalPodAutoscaler theirs/);
});

test.concurrent.each([
  [{ KAFKA_SECURITY_PROTOCOL: 'SSL' }, 1],
  [{ SPRING_KAFKA_SSL_TRUST_STORE_LOCATION: '/tls/ca' }, 1],
  [{ KAFKA_TLS_ENABLED: 'true' }, 1],
  [{ USE_SSL: 'true' }, 1],
  [{ KAFKA_URL: 'kafka+ssl://kafka:9093' }, 1],
  [{ SPRING_APPLICATION_JSON: '{"spring.kafka.security.protocol": "SSL"}' }, 1],
  [{ APP_OPTS: '--verbose --security-protocol SSL' }, 1],
  [{ JAVA_OPTS: '-Xmx1g -Dspring.kafka.security.protocol=SASL_SSL' }, 1],
  [{ KAFKA_TLS_ENABLED: 'false', DB_SSL_MODE: 'require' }, 0],
  [{ KAFKA_SECURITY_PROTOCOL: 'PLAINTEXT', KAFKA_SASL_MECHANISM: 'PLAIN' }, 0],
])('with the variables %j and a trigger without TLS, it exits with %d', async (variables, code) => {
  const { exitCode, stdout } = await importedInProcess([withEnv(variables), scaled()]);
  expect([exitCode, stdout.includes('<fill in>')]).toEqual([code, code === 1]);
});

test.concurrent("the pod's TLS is detected behind a sidecar, and also when the trigger has SASL", async () => {
  const pod = podOf({ env: [{ name: 'KAFKA_SECURITY_PROTOCOL', value: 'SASL_SSL' }] });
  pod.spec.containers.unshift({ name: 'sidecar', image: 'proxy' });
  const [, ...keda] = secured({ ...LOGIN, sasl: 'plaintext' });
  const { exitCode, stdout, stderr } = await importedInProcess([deploymentOf('orders', pod), ...keda]);
  expect([exitCode, stdout.includes('allowCleartext'), stderr]).toEqual([1, false, expect.stringMatching(/uses TLS/)]);
});

test.concurrent("KEDA's login reaches the pods only if they have its Secret already", async () => {
  const [, ...keda] = secured(LOGIN);
  const kafkaFor = async (pod) => (await importedInProcess([deploymentOf('orders', pod), ...keda])).resource.spec.kafka;
  const sasl = expect.objectContaining({ mechanism: 'SCRAM-SHA-512' });
  const { bootstrapServers } = TRIGGER;
  const env = [{ name: 'USER', valueFrom: { secretKeyRef: { name: 'login', key: 'username' } } }];
  expect(await kafkaFor(podOf({ env }))).toEqual({ bootstrapServers, admin: { sasl } });
  expect(await kafkaFor(podOf({ envFrom: [{ secretRef: { name: 'login' } }] }))).toEqual({ bootstrapServers, sasl });
});

test.concurrent(
  'a password is allowed in the clear only if KEDA is known to send it that way, and the user is told',
  async () => {
    const objects = secured({ username: 'u', password: 'p' }, { sasl: 'plaintext' });
    const missing = await importedInProcess(objects.slice(0, 2));
    expect([missing.exitCode, missing.stdout.includes('allowCleartext')]).toEqual([1, false]);
    expect((await importedInProcess(objects)).stderr).toContain('allowCleartext is set');
  },
);

describe('with KafkaTopics of one name in two Strimzi clusters', () => {
  const config = { 'cleanup.policy': ['compact', 'delete'] };
  const topics = [
    kafkaTopicOf('of-test', { topicName: 'orders', replicas: 1, config: { 'retention.ms': 60_000 } }, 'test'),
    kafkaTopicOf('of-prod', { topicName: 'orders', replicas: 3, config }, 'prod'),
  ];
  const PROD = [{ name: 'orders', replicationFactor: 3, config: { 'cleanup.policy': 'compact,delete' } }];

  test.concurrent.each([
    ['prod-kafka-tls-bootstrap:9093', [], PROD],
    ['prod-kafka-0.prod-kafka-brokers.kafka.svc.cluster.local:9092', [], PROD],
    ['test-kafka-bootstrap.example.com:443', [], undefined],
    ['10.0.0.1:9092', [], undefined],
    ['10.0.0.1:9092', ['--topics-cluster=prod'], PROD],
  ])('%s with the flags %j takes the right one or none', async (bootstrapServers, flags, expected) => {
    const objects = [deployment, scaled({ bootstrapServers }), ...topics];
    const { resource, exitCode } = await imported(objects, '--take-topics', ...flags);
    expect([resource.spec.topics, exitCode]).toEqual([expected, expected ? 0 : 1]);
  });

  test.concurrent("a KafkaTopic with a namespace is not taken while the consumer's namespace is unknown", async () => {
    const staging = { ...topics[1], metadata: { ...topics[1].metadata, namespace: 'staging' } };
    const objects = [deployment, scaled({ bootstrapServers: 'prod-kafka-bootstrap:9092' }), staging];
    expect(await imported(objects, '--take-topics')).toMatchObject({
      exitCode: 1,
      stderr: expect.stringMatching(/--topics-namespace/),
    });
  });

  test.concurrent('an address in a Secret identifies the cluster only if the Secret can be read', async () => {
    const env = [{ name: 'SERVERS', valueFrom: { secretKeyRef: { name: 'kafka', key: 'list' } } }];
    const trigger = { ...TRIGGER, bootstrapServers: undefined, bootstrapServersFromEnv: 'SERVERS' };
    const objects = [deploymentOf('orders', podOf({ env })), scaledObjectOf('orders', trigger), ...topics];
    const secret = objectOf('v1', 'Secret', 'kafka', { stringData: { list: 'prod-kafka-bootstrap:9092' } });
    expect((await imported([...objects, secret], '--take-topics')).resource.spec.topics).toEqual(PROD);
    const { resource, stderr } = await imported(objects, '--take-topics');
    expect([resource.spec.topics, stderr]).toEqual([undefined, expect.stringContaining('--topics-cluster')]);
  });
});
