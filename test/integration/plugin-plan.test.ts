/** `kubectl ocg plan`, run through kubectl as a user would. */
import { stringify } from 'yaml';
import { describeTopic, topicExists } from '../support/kafka.ts';
import { globalType, perKeyType, podOf } from '../support/manifests.ts';
import { sceneTest } from '../support/scene.ts';

const yamlOf = (...objects) => objects.map((it) => stringify(it)).join('---\n');
const plan = (scene, ...objects) => scene.ocg(['plan', '-f', '-'], yamlOf(...objects));
const base = ({ topic }, changes = {}, fields = {}) => ({
  topics: [{ name: topic, partitions: 2, ...changes }],
  eventTypes: [globalType(topic, { key: 'k' }), perKeyType(topic)],
  ...fields,
});

sceneTest.concurrent(
  'a new resource is planned the same however its file was saved, and nothing is created',
  async (scene) => {
    const foreign = { apiVersion: 'kafka.strimzi.io/v1', kind: 'KafkaUser', metadata: { name: 'other' } };
    const clean = await plan(scene, scene.manifest(base(scene)));
    expect(clean.exitCode).toBe(0);
    expect(clean.stdout).toMatch(
      /topic +create ".*" with 2 partitions and 3 replicas.*\n.*start "login" \(Global\) with 1 pod.*\n.*1 to 2 pods/,
    );
    const saved = `\ufeff---\n# only a comment\n---\n${yamlOf(foreign, scene.manifest(base(scene)))}---\n`.replaceAll(
      '\n',
      '\r\n',
    );
    expect((await scene.ocg(['plan', '-f', '-'], saved)).stdout).toBe(clean.stdout);
    expect([await scene.get(), await topicExists(scene.topic)]).toEqual([undefined, false]);
  },
);

sceneTest.concurrent(
  'changes to topics, pods and order are listed, and a refused change fails the command',
  async (scene) => {
    await scene.apply(base(scene));
    await scene.ready();
    await scene.send([{ key: 'a', value: '' }]);
    const { topic } = scene;
    const cases = [
      [base(scene), 0, /no change/],
      [
        base(scene, { config: { 'retention.ms': 86400000 }, replicationFactor: 2 }),
        0,
        /retention.ms .* to 86400000[^]*from 3 to 2 replicas/,
      ],
      [base(scene, { partitions: 4, growth: 'Unordered' }), 0, /grow .* from 2 to 4[^]*order +keys .* may overtake/],
      [base(scene, {}, { template: podOf({ image: 'app:2' }) }), 0, /replace the pods of "login": the old one ends/],
      [
        base(scene, {}, { eventTypes: [perKeyType(topic, { name: 'login', groupId: topic })] }),
        0,
        /stop every pod.*reads up to 1 record[^]*gives up Global[^]*remove the pods of "view"/,
      ],
      [base(scene, { config: { 'retention.ms': 1 } }), 1, /REFUSED +RecordsAtRisk.*the command that status will give/],
      [base(scene, { partitions: 4 }), 1, /REFUSED +GrowthRefused/],
      [base(scene, { config: { 'retention.mss': 1 } }), 1, /REFUSED +BrokerRefused.*retention.mss/],
      [base(scene, { partitons: 4 }), 1, /unknown field "spec.topics\[0\].partitons"/],
      [base(scene, {}, { eventTypes: [globalType(topic)] }), 1, /Global order needs 1/],
      [base(scene, {}, { template: podOf({ name: 'Not_A_Name' }) }), 1, /WorkloadRefused.*containers\[0\].name/],
    ];
    for (const [spec, exitCode, output] of cases) {
      const { stdout, stderr, ...result } = await plan(scene, scene.manifest(spec));
      expect([result.exitCode, stdout + stderr]).toEqual([exitCode, expect.stringMatching(output)]);
    }
    expect((await scene.get()).metadata.generation).toBe(1);
    expect(await describeTopic(topic)).toMatchObject({
      partitions: 2,
      replicas: 3,
      config: expect.not.objectContaining({ 'retention.ms': '86400000' }),
    });
  },
);

sceneTest.concurrent(
  'two resources in the files may conflict, also in a namespace that comes with them',
  async (scene) => {
    const namespace = `${scene.namespace}-new`;
    const inNew = (name) => ({ ...scene.manifest(base(scene)), metadata: { name, namespace } });
    const input = yamlOf(
      { apiVersion: 'v1', kind: 'Namespace', metadata: { name: namespace } },
      inNew('z'),
      inNew('a'),
    );
    const { stdout } = await sandbox.kubectl(['ocg', 'plan', '-f', '-', '-o', 'json'], { input, reject: false });
    expect(JSON.parse(stdout).items).toMatchObject([
      { name: `${namespace}/z`, refusals: [] },
      { name: `${namespace}/a`, refusals: [{ reason: 'TopicConflict' }] },
    ]);
  },
);

sceneTest.concurrent(
  'a file that cannot be read, or that contains no resource, is an error that quotes no Secret',
  async (scene) => {
    for (const input of [
      'a: [',
      '',
      'apiVersion: v1\nstringData: {password: hidden}',
      '{\n"stringData": {\n"a": "hidden"}}',
      'a: {{ hidden }}',
    ]) {
      const { exitCode, stderr } = await scene.ocg(['plan', '-f', '-'], input);
      expect([exitCode, stderr]).toEqual([2, expect.stringMatching(/^error: (?![^]*hidden)/)]);
    }
  },
);

sceneTest.concurrent(
  'a resource is checked against the topics of other resources in the files, and for its effect on running resources',
  async (scene) => {
    const reader = scene.manifest({ eventTypes: [globalType(scene.topic)] }, 'reader');
    expect((await plan(scene, reader, scene.manifest(base(scene)))).stdout).toMatch(
      /reader\n.*\n +REFUSED +GlobalNeedsKey/,
    );

    await scene.apply({}, 'app');
    await scene.ready();
    await scene.apply(base(scene), 'newer');
    await scene.ready('newer');
    expect((await plan(scene, scene.manifest(base(scene)))).stdout).toMatch(/TopicConflict: it would stall .*newer/);

    await scene.kubectl(['label', 'namespace', scene.namespace, 'pod-security.kubernetes.io/enforce=restricted']);
    expect((await plan(scene, scene.manifest(base(scene), 'newer'))).stdout).toMatch(
      /PodsRefused: .* violates PodSecurity/,
    );
  },
);

sceneTest.concurrent('a resource whose metadata is empty is refused, without a stack trace', async (scene) => {
  const input = JSON.stringify({ ...scene.manifest(base(scene)), metadata: null });
  const { exitCode, stdout, stderr } = await scene.ocg(['plan', '-f', '-'], input);
  expect([exitCode, stdout + stderr]).toEqual([1, expect.stringMatching(/InvalidSpec(?![^]*\n +at ).*name/)]);
});
