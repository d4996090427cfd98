/** Runs the commands of docs/migrating.md, as they are written, on a consumer under load. */
import { mkdtempSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { checkOrder } from '../../chaos/check-order.ts';
import { eventually, PATIENT } from '../../sandbox/wait.ts';
import { producerOn } from '../support/client.ts';
import { createTopic, describeTopic, membersOf } from '../support/kafka.ts';
import { podOf } from '../support/manifests.ts';
import { sceneTest } from '../support/scene.ts';
import {
  autoscalerOf,
  defineKind,
  deploymentOf,
  fileOf,
  kafkaTopicOf,
  scaledObjectOf,
} from '../support/their-setup.ts';

const GUIDE = readFileSync('docs/migrating.md', 'utf8');
const stepsUnder = (heading) => new RegExp(`# ${heading}\\n.*?\`\`\`sh\\n(.*?)\`\`\``, 's').exec(GUIDE)[1];

beforeAll(() =>
  Promise.all([defineKind('keda.sh', 'v1alpha1', 'ScaledObject'), defineKind('kafka.strimzi.io', 'v1', 'KafkaTopic')]),
);

const shell = ({ namespace }, script) =>
  execa('bash', ['-ec', `kubectl() { command kubectl "$@" --namespace=${namespace}; }\n${script}`], {
    env: { ...sandbox.env, KUBECACHEDIR: join(sandbox.dir, 'kubectl-cache') },
    cwd: mkdtempSync(join(sandbox.dir, 'shell-')),
  });

/** Its client starts at the latest offset, so a group that was lost on the way would skip records. */
async function startTheirs(scene, partitions, replicas) {
  const { topic } = scene;
  await createTopic(topic, { partitions });
  const variables = { KAFKA_BROKERS: sandbox.kafka.bootstrap, KAFKA_TOPIC: topic, KAFKA_GROUP: topic };
  const env = Object.entries(variables).map(([name, value]) => ({ name, value }));
  const template = podOf({ command: [await sandbox.programs.python(), 'examples/python_app.py'], env });
  const trigger = {
    bootstrapServersFromEnv: 'KAFKA_BROKERS',
    consumerGroupFromEnv: 'KAFKA_GROUP',
    topic,
    lagThreshold: '50',
  };
  const objects = [
    deploymentOf('orders', template, replicas),
    scaledObjectOf('orders', trigger, { minReplicaCount: replicas }),
  ];
  await scene.kubectl(['apply', '-f', '-'], { input: fileOf(...objects, autoscalerOf('keda-hpa-orders', 'orders')) });
  await eventually(async () => expect(await membersOf(topic)).toHaveLength(replicas));
}

for (const [ordering, partitions, replicas, streams] of [
  ['PerKey', 4, 2, 20],
  ['Global', 1, 1, 1],
]) {
  sceneTest.concurrent(
    `a running consumer moves to a managed workload as ${ordering}, and no record is lost or reordered`,
    async (scene) => {
      await startTheirs(scene, partitions, replicas);
      const [producer, sent] = [producerOn(scene.topic), []];
      const records = () => scene.processed().filter(({ value }) => value[0] === '{');
      // The consumer has its positions once it has read something of every partition.
      await eventually(async () => {
        for (let partition = 0; partition < partitions; partition++)
          await producer.send({ key: 'k', partition, value: `probe ${partition}` });
        expect(new Set(scene.processed().map(({ value }) => value)).size).toBe(partitions);
      });
      const timer = setInterval(() => {
        const record = { stream: `customer-${sent.length % streams}`, number: Math.floor(sent.length / streams) + 1 };
        sent.push(record);
        void producer.send({ key: record.stream, value: JSON.stringify(record) });
      }, 5);
      const isOurs = ({ pod }) =>
        scene.runs().some((run) => run.pod === pod && run.labels['orderedconsumers.io/group']);
      try {
        await eventually(() => expect(records().length).toBeGreaterThan(200));
        const preparation = stepsUnder('To a managed workload').replace('--ordering PerKey', `--ordering ${ordering}`);
        await shell(scene, preparation + stepsUnder(ordering));
        await eventually(() => expect(records().filter(isOurs).length).toBeGreaterThan(200), PATIENT);
      } finally {
        clearInterval(timer);
        await producer.close();
      }

      const report = () =>
        checkOrder(
          sent,
          records().map(({ value, pid }) => ({ ...JSON.parse(value), pid })),
        );
      await eventually(
        () => expect(report()).toMatchObject({ processed: sent.length, missing: [], early: [] }),
        PATIENT,
      );
      // A group that began again would repeat all that came before.
      expect(report().replayed).toBeLessThan(200);
      const status = await scene.condition('Ordered', { status: 'True' }, { name: 'orders' });
      expect(status.eventTypes).toMatchObject([{ groupId: scene.topic }]);
      if (ordering === 'Global')
        expect(records().findIndex(isOurs)).toBe(records().findLastIndex((it) => !isOurs(it)) + 1);
    },
  );
}

sceneTest.concurrent(
  "the hand-over of a topic deletes its KafkaTopic only on Strimzi's word, and the topic stays as it is",
  async (scene) => {
    const { topic } = scene;
    const config = { 'retention.ms': '1000000000', 'min.insync.replicas': '2' };
    await createTopic(topic, { partitions: 2, config });
    const trigger = { bootstrapServers: sandbox.kafka.bootstrap, consumerGroup: topic, topic };
    const input = fileOf(
      deploymentOf('orders', podOf()),
      scaledObjectOf('orders', trigger),
      kafkaTopicOf('theirs', { topicName: topic, partitions: 2, replicas: 3, config }),
    );
    await scene.kubectl(['apply', '-f', '-'], { input });
    expect((await scene.ocg(['import', 'orders'])).stdout).not.toContain('topics:');

    const { stdout, stderr } = await scene.ocg([
      'import',
      'orders',
      '--take-topics',
      '--topics-cluster=main',
      '--keep-workload',
    ]);
    const handOver = shell(scene, /kubectl annotate.*/.exec(stderr)[0]);
    const path = `/apis/kafka.strimzi.io/v1/namespaces/${scene.namespace}/kafkatopics/theirs`;
    await eventually(async () =>
      expect((await sandbox.api.get(path)).metadata.annotations['strimzi.io/managed']).toBe('false'),
    );
    await scene.kubectl(['apply', '-f', '-'], { input: stdout });
    expect((await scene.ready('orders')).topics).toMatchObject([{ name: topic, partitions: 2, replicationFactor: 3 }]);

    await sandbox.api.patch(path, { status: { conditions: [{ type: 'Unmanaged', status: 'True' }] } });
    await handOver;
    expect(await sandbox.api.get(path)).toBeUndefined();
    expect(await describeTopic(topic)).toEqual({ partitions: 2, replicas: 3, config });
  },
);
