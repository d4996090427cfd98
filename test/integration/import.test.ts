/** `kubectl ocg import`, run through kubectl on the manifests of a KEDA set-up. */
import { parse, stringify } from 'yaml';
import { deployment, imported, scaled, secured, TRIGGER } from '../support/import.ts';
import { podOf } from '../support/manifests.ts';
import { sceneTest } from '../support/scene.ts';
import { deploymentOf, kafkaTopicOf, objectOf, scaledObjectOf } from '../support/their-setup.ts';

const dryRun = (scene, input) => scene.kubectl(['create', '--dry-run=server', '-f', '-', '-o', 'json'], { input });

sceneTest.concurrent('the group, the bounds and the pod are kept, and the rest is listed', async (scene) => {
  const env = ['no', '1e3', '0o17', 'a\n  b\n', '\u001b[2J\ttab\u202e', '$(A) #x'].map((value, index) => ({
    name: `V${index}`,
    value,
  }));
  const own = deploymentOf('orders', podOf({ env }));
  own.metadata.labels = { team: 'a', 'app.kubernetes.io/instance': 'shop' };
  own.spec.strategy = { type: 'Recreate' };
  const advanced = { horizontalPodAutoscalerConfig: { behavior: { scaleDown: { stabilizationWindowSeconds: 600 } } } };
  const objects = [
    own,
    scaled({ lagThreshold: 50, offsetResetPolicy: 'latest' }, { maxReplicaCount: 6, pollingInterval: 5, advanced }),
  ];
  const { exitCode, stdout, stderr } = await imported(objects);
  expect(exitCode).toBe(1);
  expect(JSON.parse((await dryRun(scene, stdout)).stdout).spec).toMatchObject({
    eventTypes: [
      {
        groupId: 'billing',
        topic: 'orders',
        startFrom: 'Latest',
        scaling: { minReplicas: 0, maxReplicas: 6, scaleDownAfter: '600s' },
      },
    ],
    template: own.spec.template,
  });
  expect(parse(stdout).spec.workload).toEqual({ labels: { team: 'a' } });
  expect(stdout).not.toContain('\u001b');
  for (const field of ['lagThreshold', 'pollingInterval', 'strategy', 'app.kubernetes.io/instance'])
    expect(stderr).toContain(field);

  const saved = `\ufeff# ours\n${objects.map((it) => stringify(it, { version: '1.1', defaultStringType: 'QUOTE_DOUBLE', doubleQuotedAsJSON: true })).join('---\n')}---\n`;
  expect((await imported(saved.replaceAll('\n', '\r\n'))).resource).toEqual(parse(stdout, { version: '1.1' }));
});

sceneTest.concurrent('credentials stay in their Secrets', async (scene) => {
  const login = { username: 'hunter1', password: 'hunter2' };
  const oauth = {
    sasl: 'oauthbearer',
    oauthTokenEndpointUri: 'https://login/token',
    scopes: 'a, b',
    oauthExtensions: 'pool=p=1',
  };
  const from = (key) => ({ secretName: 'login', key });
  const { stdout, stderr, resource } = await imported(
    secured({ ...login, ...oauth, tls: 'enable\n', ca: 'hunter3', cert: 'hunter4', key: 'hunter5' }),
  );
  expect(resource.spec.kafka).toEqual({
    bootstrapServers: TRIGGER.bootstrapServers,
    tls: { ca: from('ca') },
    admin: {
      tls: { client: { secretName: 'login', certKey: 'cert', keyKey: 'key' } },
      sasl: {
        mechanism: 'OAUTHBEARER',
        usernameFrom: from('username'),
        password: from('password'),
        tokenUrl: 'https://login/token',
        scope: 'a b',
        extensions: { pool: 'p=1' },
      },
    },
  });
  expect(stdout + stderr).not.toContain('hunter');
  await dryRun(scene, stdout);
  expect((await imported(secured({ ...login, authMode: 'sasl_ssl_plain' }))).resource.spec.kafka).toMatchObject({
    tls: {},
    admin: { sasl: { mechanism: 'PLAIN' } },
  });
});

sceneTest.concurrent(
  'a login that cannot be carried over fails, and leaves a resource that cannot be applied',
  async (scene) => {
    const login = { sasl: 'scram_sha512', username: 'u', password: 'p' };
    for (const [objects, message] of [
      [secured(login).slice(0, 3), 'key sasl of Secret login was not found'],
      [secured(login).slice(0, 2), 'TriggerAuthentication auth was not found'],
      [secured({ ...login, sasl: 'gssapi' }), 'is not PLAIN, SCRAM or OAUTHBEARER'],
    ]) {
      const { exitCode, stdout, stderr } = await imported(objects);
      expect([exitCode, stderr]).toEqual([1, expect.stringContaining(message)]);
      await expect(dryRun(scene, stdout)).rejects.toThrow('mechanism');
    }
  },
);

test.concurrent('variables are resolved as the kubelet would, and a group is never guessed', async () => {
  const env = [
    { name: 'STAGE', value: 'live' },
    { name: 'GROUP', value: '$(APP_NAME)-$(STAGE)' },
    { name: 'BROKERS', valueFrom: { secretKeyRef: { name: 'kafka', key: 'list' } } },
  ];
  const objects = [
    deploymentOf('orders', podOf({ env, envFrom: [{ prefix: 'APP_', configMapRef: { name: 'app' } }] })),
    scaled({
      consumerGroup: undefined,
      consumerGroupFromEnv: 'GROUP',
      bootstrapServers: undefined,
      bootstrapServersFromEnv: 'BROKERS',
    }),
  ];
  const { resource, eventType } = await imported([
    ...objects,
    objectOf('v1', 'ConfigMap', 'app', { data: { NAME: 'billing' } }),
  ]);
  expect([eventType.groupId, resource.spec.kafka]).toEqual([
    'billing-live',
    { bootstrapServersFrom: { secretName: 'kafka', key: 'list' } },
  ]);
  expect(await imported(objects)).toMatchObject({
    exitCode: 2,
    stdout: '',
    stderr: expect.stringMatching(/group is unknown.*pass --group-id/),
  });
  expect((await imported(objects, '--group-id', 'given')).eventType.groupId).toBe('given');
});

test.concurrent(
  'triggers of one group are joined, and a workload with other triggers never scales to zero',
  async () => {
    const kafka = (metadata) => ({ type: 'kafka', metadata: { ...TRIGGER, ...metadata } });
    const triggers = [
      kafka(),
      kafka({ topic: 'refunds' }),
      kafka({ topic: 'audit', consumerGroup: 'other' }),
      { type: 'cpu' },
    ];
    const { eventType, stderr } = await imported([deployment, scaled({}, { triggers })]);
    expect([eventType.topics, eventType.scaling?.minReplicas ?? 1]).toEqual([['orders', 'refunds'], 1]);
    expect(stderr).toMatch(/the cpu trigger.*\n.*the trigger on topic audit/);
  },
);

test.concurrent('the first trigger is the main one, although the group of a later one cannot be read', async () => {
  const { bootstrapServers } = TRIGGER;
  const triggers = [
    { type: 'kafka', metadata: TRIGGER },
    { type: 'kafka', metadata: { bootstrapServers, topic: 'other' } },
  ];
  const { eventType, exitCode } = await imported([deployment, scaled({}, { triggers })]);
  expect([eventType.groupId, exitCode]).toEqual(['billing', 1]);
});

test.concurrent('cron triggers become schedules, and an invalid one is reported', async () => {
  const window = { start: '0 6 * * 1-5', end: '0 20 * * 1-5' };
  const cron = (fields) => ({
    type: 'cron',
    metadata: { ...window, timezone: 'Asia/Kolkata', desiredReplicas: '10', ...fields },
  });
  const triggers = [{ type: 'kafka', metadata: TRIGGER }, cron(), cron({ end: '0 25 * * *' })];
  const { eventType, stderr } = await imported([deployment, scaled({}, { triggers })]);
  expect(eventType.scaling).toEqual({
    minReplicas: 0,
    schedules: [{ ...window, timeZone: 'Asia/Kolkata', minReplicas: 10 }],
  });
  expect(stderr).toMatch(/a cron trigger: end is no cron expression/);
});

test.concurrent('a workload that is kept is scaled by a manifest with fewer lines than its ScaledObject', async () => {
  const theirs = scaled(
    { lagThreshold: '50', offsetResetPolicy: 'earliest' },
    { scaleTargetRef: { kind: 'deployment', name: 'orders' }, minReplicaCount: 1 },
  );
  const { stdout, eventType, resource } = await imported([deployment, theirs], '--keep-workload');
  expect([eventType.scaleTargetRef, resource.spec.template]).toEqual([{ name: 'orders' }, undefined]);
  expect(stdout.split('\n').length).toBeLessThan(stringify(theirs).split('\n').length);
  const rollout = { apiVersion: 'argoproj.io/v1alpha1', kind: 'Rollout', name: 'orders' };
  expect((await imported([scaled({}, { scaleTargetRef: rollout })])).eventType.scaleTargetRef).toEqual(rollout);
});

test.concurrent("a topic is taken once, and only from its own cluster's KafkaTopic", async () => {
  const topics = [
    kafkaTopicOf('other', { topicName: 'orders', partitions: 9 }, 'test'),
    kafkaTopicOf('orders', { partitions: 3, replicas: 2 }),
  ];
  const second = scaledObjectOf('mailer', { ...TRIGGER, consumerGroup: 'mail' });
  const { resource, others, stderr } = await imported([deployment, scaled(), second, ...topics], '--take-topics');
  expect([resource.spec.topics, others[0].spec.topics]).toEqual([
    [{ name: 'orders', partitions: 3, replicationFactor: 2 }],
    undefined,
  ]);
  expect(stderr.match(/kubectl delete .*/g)).toEqual(['kubectl delete kafkatopic/orders']);

  topics[1].metadata.namespace = 'staging';
  const elsewhere = [deployment, scaled({ bootstrapServers: 'main-kafka-bootstrap.live.svc:9092' }), ...topics];
  expect((await imported(elsewhere, '--take-topics')).resource.spec.topics).toBeUndefined();
  expect(
    (await imported(elsewhere, '--take-topics', '--topics-namespace', 'staging')).resource.spec.topics,
  ).toHaveLength(1);
});

test.concurrent('the error for bad input names the field and says how to fix it', async () => {
  for (const [objects, flags, message] of [
    [[deployment], [], 'no ScaledObject with a Kafka trigger'],
    ['---\rkind: Secret\rstringData: { password: hunter2 }\r', [], /separator: put --- on a line of its own.*CRLF$/],
    [[deployment], ['orders'], 'pass --group-id'],
    [[deployment, scaled()], ['nothing'], 'check the name'],
    [[deployment, scaled({ consumerGroup: 1.1 })], [], /triggers\.0\.metadata\.consumerGroup.*put it in quotes/],
    [[deployment, deploymentOf('orders', podOf(), 2), scaled()], [], 'in several versions'],
    [[scaled()], ['--ordering', 'Global'], "Global needs a Deployment's pod template"],
    [[scaled(), kafkaTopicOf('a; rm', { topicName: 'orders' })], ['--take-topics'], 'not a legal name'],
  ])
    expect(await imported(objects, ...flags)).toMatchObject({ exitCode: 2, stderr: expect.stringMatching(message) });
});
