/** Other releases of Kafka, and Kafka 3.9 behind a proxy that offers only what another service does. */
import { isSound, quiet, withAdmin } from '../../chaos/client/common.ts';
import { recreation } from '../../chaos/client/faults.ts';
import { startProxiedKafka } from '../../sandbox/kafka-proxy.ts';
import { OTHER_KAFKAS } from '../../sandbox/programs/programs.ts';
import { produce } from '../../sandbox/traffic.ts';
import { eventually } from '../../sandbox/wait.ts';
import { transform } from '../../src/client/index.ts';
import { connectKafka } from '../../src/drivers/kafka/admin/client.ts';
import { byKey, consumerOn, numbered, sendAll } from '../support/client.ts';
import { contract } from '../support/contract.ts';
import { EVENT_HUBS, REDPANDA } from '../support/disguises.ts';
import { libraryConsumer, perKeyType, pythonConsumer } from '../support/manifests.ts';
import { afterPolls, sceneTest } from '../support/scene.ts';

function useKafka(options) {
  const it = {};
  beforeAll(async () => Object.assign(it, await startProxiedKafka(options)));
  afterAll(() => it.stop?.());
  return it;
}

const clusterOf = (kafka) => ({ kafka: { bootstrapServers: kafka.proxied } });
const contractOn = (kafka, consumer, traits = {}) =>
  contract({
    ...traits,
    consumer,
    cluster: () => clusterOf(kafka),
    send: (topic, records) => produce(kafka.bootstrap, topic, records),
    deleteTopic: (topic) => withAdmin(kafka.bootstrap, (admin) => admin.deleteTopics({ topics: [topic] })),
  });

const specOf = (kafka, { topic }, fields = {}) => ({
  ...clusterOf(kafka),
  topics: [{ name: topic, partitions: 2, replicationFactor: 1, ...fields }],
  eventTypes: [perKeyType(topic, { readCommitted: true })],
});

describe.each([OTHER_KAFKAS.last3, OTHER_KAFKAS.newest])('Kafka %s', (version) => {
  contractOn(useKafka({ version }), pythonConsumer);
});

describe.each([
  ['Redpanda', REDPANDA],
  ['Event Hubs', EVENT_HUBS],
])('at the versions of %s', (name, disguise) => {
  const kafka = useKafka({ version: OTHER_KAFKAS.last3, disguise });
  contractOn(kafka, libraryConsumer, { cannotReassign: true });

  sceneTest.concurrent(
    'the library writes and reads, and a feature that needs more is refused by name',
    async (scene) => {
      const { topic } = scene;
      const options = { bootstrapServers: kafka.proxied };
      await scene.apply(specOf(kafka, scene));
      await scene.ready();
      const records = numbered(50, 5);
      await sendAll(topic, records, options);
      const consumer = consumerOn(topic, undefined, options);
      await eventually(() => expect(byKey(consumer.seen)).toEqual(byKey(records))).finally(consumer.stop);

      await scene.apply(specOf(kafka, scene, { partitions: 4, growth: 'Ordered' }));
      await scene.notReady('BrokerRefused', /DescribeTransactions.*needed for growth: Ordered/);
      if (disguise !== EVENT_HUBS) return;
      const copier = consumerOn(topic, () => [], { ...options, groupId: `${topic}-copy` }, transform);
      await expect(copier.done).rejects.toThrow(/needed for transactions \(transform/);
    },
  );

  if (name === 'Redpanda')
    sceneTest.concurrent('topic keys that are never reported are no conflict', async (scene) => {
      await scene.apply(specOf(kafka, scene, { config: { 'min.insync.replicas': 1, 'retention.ms': 86400000 } }));
      await scene.ready();
      await afterPolls();
      const { items } = await sandbox.api.get(scene.path('events'));
      expect(items.map(({ reason }) => reason)).not.toContain('TopicConfigured');
      await scene.ready();
    });

  test('no request was sent that is not offered', () => {
    expect(kafka.refused).toEqual([]);
  });
});

describe(`Kafka ${OTHER_KAFKAS.oldest}`, () => {
  const kafka = useKafka({ version: OTHER_KAFKAS.oldest });

  sceneTest.concurrent('which ignores validateOnly, is not changed by a plan or a rehearsal', async (scene) => {
    const { topic } = scene;
    const partitionsOf = async () => (await broker.topic(topic))?.partitions.length;
    const [host, port] = kafka.bootstrap.split(':');
    const broker = connectKafka({ servers: [{ host, port: Number(port) }], log: quiet });
    try {
      const plan = await scene.ocg(['plan', '-f', '-'], JSON.stringify(scene.manifest(specOf(kafka, scene))));
      expect([plan.exitCode, await partitionsOf()]).toEqual([0, undefined]);
      await broker.createTopic({ name: topic, partitions: 2, replicationFactor: 1, config: {} });
      await eventually(() => broker.barriers.rehearse({ topic, from: 2, to: 4, groups: [] }));
      await afterPolls(1);
      expect(await partitionsOf()).toBe(2);
    } finally {
      await broker.close();
    }
  });

  test.concurrent('which fetches by name, still has a recreated topic read from its start', async () => {
    const verdict = await recreation(kafka, 500);
    expect([verdict, isSound(verdict)]).toEqual([expect.anything(), true]);
  });
});
