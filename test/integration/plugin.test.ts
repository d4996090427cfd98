/** `kubectl ocg status`, `keys` and `doctor`, run through kubectl as a user would. */
import { execa } from 'execa';
import { committedOffsets, createTopic, withAdmin } from '../support/kafka.ts';
import { kafkajsConsumer, globalType, perKeyType, podOf } from '../support/manifests.ts';
import { afterPolls, sceneTest } from '../support/scene.ts';
import { eventually, PATIENT } from '../../sandbox/wait.ts';

const records = (count, keyOf) => Array.from({ length: count }, (_, index) => ({ key: keyOf(index), value: 'x' }));
const keysWithoutKubernetes = (scene, ...flags) =>
  scene.ocg([
    'keys',
    '--topic',
    scene.topic,
    '--bootstrap-server',
    sandbox.kafka.bootstrap,
    '--kubeconfig=/nonexistent',
    ...flags,
  ]);
const reportOf = ({ stdout }) => JSON.parse(stdout).items[0];

sceneTest.concurrent('status shows pods, partitions, lag and the reason for each size', async (scene) => {
  await scene.apply({
    topics: [{ name: scene.topic, partitions: 3 }],
    eventTypes: [
      globalType(scene.topic, { key: 'k', template: kafkajsConsumer() }),
      perKeyType(scene.topic, { paused: true }),
    ],
  });
  await scene.ready();
  await scene.send([
    { partition: 1, value: 'a' },
    { partition: 1, value: 'b' },
  ]);
  await eventually(async () =>
    expect((await scene.ocg(['status'])).stdout).toContain(`${scene.topic} [0-2]  up to date`),
  );

  const { stdout, exitCode } = await scene.ocg(['status', 'ocg/app']);
  expect(exitCode).toBe(0);
  expect(stdout).toMatch(/app {2}Ready=True {2}Ordered=True/);
  expect(stdout).toMatch(/├─ scaled to 1 pod, because a Global event type has one pod\n.*pod app-login-\w+-0 {2}Ready/);
  expect(stdout).toMatch(/0 pods, because it is paused\n.*no consumer assigned\n.*\n.*partition 1 {2}2 behind/);
  expect(reportOf(await scene.ocg(['status', '-o', 'json'])).eventTypes[1].partitions[1]).toEqual({
    topic: scene.topic,
    partition: 1,
    behind: 2,
  });
});

sceneTest.concurrent('status fails on a stuck partition, although the resource is Ready and Ordered', async (scene) => {
  const script = `import { consume } from 'ordered-consumer-operator/client';
    await consume(({ value }) => (String(value) === 'poison' ? new Promise(() => {}) : undefined));`;
  await scene.apply({
    topics: [{ name: scene.topic }],
    eventTypes: [globalType(scene.topic, { scaling: { targetLag: '5s' } })],
    template: podOf({ command: ['node', '--input-type=module', '-e', script] }),
  });
  await scene.ready();
  // A group that has never been seen to commit would be NotCommitting, which makes the resource unready.
  for (const offset of [1, 2, 3]) {
    await scene.send([{ value: 'fine' }]);
    const committed = () => committedOffsets(`${scene.namespace}.app.login`, scene.topic);
    await eventually(async () => expect(await committed()).toEqual([offset]));
    await afterPolls(1);
  }
  await scene.send([{ value: 'poison' }]);
  await scene.eventType('login', { reason: 'StuckPartition' }, PATIENT.timeoutMs);

  expect(await scene.ocg(['status'])).toMatchObject({
    exitCode: 1,
    stdout: expect.stringMatching(/Ready=True {2}Ordered=True\n.*! event type login is StuckPartition/),
  });
});

sceneTest.concurrent(
  'exit codes distinguish a problem, a usage error and a broker that cannot be reached',
  async (scene) => {
    const { port } = new URL(sandbox.operator.url);
    const notABroker = ['--bootstrap-server', `127.0.0.1:${port}`];
    await scene.apply({ topics: [{ name: scene.topic }], eventTypes: [perKeyType(scene.topic)] });
    await scene.notReady('PartitionsRequired');
    const expectations = [
      [['status', ...notABroker], 1, /PartitionsRequired: .*set its partitions[^]*partitions are not shown/],
      [['status', 'other'], 2, /no OrderedConsumerGroup "other"/],
      [['status', '--outpt'], 2, /unknown option/],
      [['status', '--as', 'nobody', '--token', 'hidden'], 3, /^error: (?![^]*hidden)/],
      [['keys', '--sample', '0'], 2, /whole number/],
      [['keys', 'app'], 2, /does not exist/],
      [['doctor', ...notABroker], 3, /not checked/],
      [['plan', '--help'], 0, /--filename[^]*--namespace[^]*Exit codes/],
    ];
    for (const [args, exitCode, output] of expectations) {
      const result = await scene.ocg(args);
      expect({ args, exitCode: result.exitCode, output: result.stdout + result.stderr }).toEqual({
        args,
        exitCode,
        output: expect.stringMatching(output),
      });
    }
  },
);

sceneTest.concurrent(
  'two customers on ten partitions keep at most two consumers busy, and sampling touches no consumer group',
  async (scene) => {
    await scene.apply({
      topics: [{ name: scene.topic, partitions: 10 }],
      eventTypes: [perKeyType(scene.topic, { paused: true })],
    });
    await scene.ready();
    await scene.send(records(200, (index) => `customer-${index % 2}`));
    const { stdout, exitCode } = await scene.ocg(['keys', scene.topic]);
    expect(exitCode).toBe(1);
    expect(stdout).toContain('at most 2 consumers can work');
    expect(stdout).toMatch(/100 +50.0% +█{40}\n/);
    expect(stdout).toMatch(/FewKeys: 2 keys in 2 of 10 partitions.*\n.*composite key/);
    expect(
      reportOf(await scene.ocg(['status', '-o', 'json'])).eventTypes[0].partitions.filter(
        ({ behind }) => behind === 100,
      ),
    ).toHaveLength(2);
    expect(
      (await withAdmin((admin) => admin.listGroups())).groups.filter(({ groupId }) =>
        groupId.includes(scene.namespace),
      ),
    ).toHaveLength(1);
  },
);

sceneTest.concurrent(
  'keys finds hot, null and split keys in a sample, and escapes their control characters',
  async (scene) => {
    await createTopic(scene.topic, { partitions: 4 });
    const controlCharacters = '\u001b[2J\u009b31m\u202e\n';
    await scene.send([
      ...records(6000, (index) => (index % 3 === 0 ? `user-${index % 500}` : controlCharacters)),
      ...[0, 3].map((partition) => ({ key: Buffer.from([0xff, 0x1b]), partition, value: '' })),
      { value: 'no key' },
    ]);
    const text = await keysWithoutKubernetes(scene, '--sample=1000');
    const json = await keysWithoutKubernetes(scene, '--sample=1000', '-ojson');
    for (const { stdout } of [text, json]) expect(stdout.replaceAll('\n', '')).not.toMatch(/[\p{Cc}\p{Cf}]/u);
    expect(text.stdout).toContain('0xff1b is in 0, 3');
    const { findings, hottestKeys, sampled } = reportOf(json);
    expect(findings.map(({ reason }) => reason)).toEqual(['SplitKeys', 'NullKeys', 'HotKey']);
    expect(hottestKeys[0]).toMatchObject({ key: controlCharacters, share: expect.closeTo(0.667, 1) });
    expect(sampled).toBeLessThan(1010);
  },
);

sceneTest.concurrent(
  "keys reads every compression of Java's client and of librdkafka, and finds keys that never repeat",
  async (scene) => {
    await createTopic(scene.topic, { config: { 'cleanup.policy': 'compact' } });
    const codecs = ['gzip', 'snappy', 'lz4', 'zstd'];
    const value = 'v'.repeat(4000);
    for (const codec of codecs) {
      const input = Array.from({ length: 25 }, (_, index) => `java-${codec}-${index}\t${value}\n`).join('');
      const flags = ['--compression-codec', codec, '--batch-size', '200000', '--reader-property', 'parse.key=true'];
      await sandbox.kafka.tool(
        'org.apache.kafka.tools.ConsoleProducer',
        ['--bootstrap-server', sandbox.kafka.bootstrap, '--topic', scene.topic, ...flags],
        { input },
      );
    }
    const script = `
import sys
from confluent_kafka import Producer
for codec in sys.argv[3:]:
    producer = Producer({"bootstrap.servers": sys.argv[1], "compression.type": codec, "linger.ms": 100})
    for index in range(25): producer.produce(sys.argv[2], "v" * 4000, f"c-{codec}-{index}")
    producer.flush()`;
    await execa(await sandbox.programs.python(), ['-c', script, sandbox.kafka.bootstrap, scene.topic, ...codecs]);
    expect(reportOf(await keysWithoutKubernetes(scene, '-o', 'json'))).toMatchObject({
      sampled: 200,
      distinctKeys: 200,
      findings: [{ reason: 'KeysNeverRepeat', cure: expect.stringContaining('headers') }],
    });
  },
);

sceneTest.concurrent("doctor passes the profile's own topic, and names what a weakened one lacks", async (scene) => {
  const spec = (topic) => ({ topics: [{ name: scene.topic, partitions: 1, ...topic }] });
  const faults = async (...flags) => {
    const result = await scene.ocg(['doctor', '-o', 'json', ...flags]);
    return [
      result.exitCode,
      ...reportOf(result)
        .checks.filter(({ level }) => level !== 'ok')
        .map((it) => `${it.level} ${it.check}`),
    ];
  };
  await scene.apply(spec({}));
  await scene.ready();
  // The plugin may ask a broker that has not learned of the last change yet.
  await eventually(async () => expect(await faults('--strict')).toEqual([0]));
  await scene.apply(spec({ config: { 'min.insync.replicas': 1, 'unclean.leader.election.enable': true } }));
  await scene.ready();
  await eventually(async () =>
    expect(await faults()).toEqual([1, 'problem minimum in sync', 'problem unclean election']),
  );
});
