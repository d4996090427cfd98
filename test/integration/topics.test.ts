import { prepareKafka } from '../../sandbox/kafka.ts';
import { createTopic, describeTopic, topicExists } from '../support/kafka.ts';
import { globalType, perKeyType } from '../support/manifests.ts';
import { sceneTest } from '../support/scene.ts';

sceneTest.concurrent(
  'an unreachable broker is reported, holds up no other resource, and clears when it comes',
  async (scene) => {
    const late = await prepareKafka();
    try {
      const topics = [{ name: scene.topic, replicationFactor: 1 }];
      const spec = { topics, eventTypes: [globalType(scene.topic)] };
      await scene.apply({ ...spec, kafka: { bootstrapServers: late.bootstrap } });
      await scene.notReady('BrokerUnreachable', new RegExp(late.bootstrap));
      await scene.condition('Ordered', { status: 'Unknown' });
      await scene.apply(spec, 'other');
      await scene.ready('other');

      await late.start();
      await scene.ready();
    } finally {
      await late.stop();
    }
  },
);

sceneTest.concurrent("topics are created as declared, with the profile's settings", async (scene) => {
  const [own, output] = [`${scene.topic}-own`, `${scene.topic}-output`];
  const config = { 'retention.ms': 604800000, preallocate: false, 'min.cleanable.dirty.ratio': '0.50' };
  await scene.apply({
    topics: [
      { name: scene.topic, partitions: 4, config },
      { name: own },
      { name: output, partitions: 2, replicationFactor: 2 },
    ],
    eventTypes: [perKeyType(scene.topic), globalType(own)],
  });
  const status = await scene.ready();

  const durable = { 'min.insync.replicas': '2', 'unclean.leader.election.enable': 'false' };
  expect(await describeTopic(scene.topic)).toEqual({
    partitions: 4,
    replicas: 3,
    config: { ...durable, 'retention.ms': '604800000', preallocate: 'false', 'min.cleanable.dirty.ratio': '0.5' },
  });
  expect(await describeTopic(own)).toEqual({ partitions: 1, replicas: 3, config: durable });
  expect(await describeTopic(output)).toMatchObject({ replicas: 2, config: { 'min.insync.replicas': '1' } });
  expect(status.topics[0]).toMatchObject({ name: scene.topic, partitions: 4, replicationFactor: 3 });
  expect(await scene.event('TopicCreated')).toMatch(/^Created topic/);
});

sceneTest.concurrent('the Available profile favours staying writable', async (scene) => {
  await scene.apply({ profile: 'Available', topics: [{ name: scene.topic, partitions: 1 }] });
  await scene.ready();
  const { config } = await describeTopic(scene.topic);
  expect(config).toEqual({ 'min.insync.replicas': '1', 'unclean.leader.election.enable': 'true' });
});

sceneTest.concurrent('an unlisted topic is waited for, then used as it is', async (scene) => {
  await scene.apply({ eventTypes: [perKeyType(scene.topic)] });
  await scene.notReady('TopicMissing', /does not exist: create it, or list it/);
  expect(await scene.list('deployments')).toEqual([]);

  await createTopic(scene.topic, { partitions: 2, replicas: 1 });
  await scene.ready();
  expect(await describeTopic(scene.topic)).toEqual({ partitions: 2, replicas: 1, config: {} });
});

for (const [fault, fields, reason, message] of [
  ['too few brokers', { replicationFactor: 4 }, 'TooFewBrokers', /needs 4 replicas.*has 3 brokers/],
  ['a bad config key', { config: { 'retention.mss': 1 } }, 'BrokerRefused', /retention\.mss/],
  ['no partition count', { partitions: undefined }, 'PartitionsRequired', /set its partitions/],
]) {
  sceneTest.concurrent(
    `a topic with ${fault} is reported and gets no pods, while the others do, until it is cured`,
    async (scene) => {
      const good = `${scene.topic}-good`;
      const spec = (topic) => ({
        topics: [{ name: scene.topic, partitions: 2, ...topic }, { name: good }],
        eventTypes: [perKeyType(scene.topic), globalType(good)],
      });
      await scene.apply(spec(fields));
      await scene.notReady(reason, message);
      await scene.condition('Stalled', { status: 'True', reason });
      await scene.eventType('login', { readyReplicas: 1 });
      expect(await topicExists(scene.topic)).toBe(false);
      expect(await scene.list('deployments')).toEqual([]);

      await scene.apply(spec({}));
      await scene.ready();
    },
  );
}

sceneTest.concurrent('a topic with more partitions than declared is reported, and its consumers run', async (scene) => {
  await createTopic(scene.topic, { partitions: 5, config: { 'min.insync.replicas': '2' } });
  const spec = (partitions) => ({ topics: [{ name: scene.topic, partitions }], eventTypes: [perKeyType(scene.topic)] });
  await scene.apply(spec(3));
  await scene.notReady('TooManyPartitions', /has 5 partitions.*set partitions to 5/);
  await scene.eventType('view', { readyReplicas: 1 });
  await scene.apply(spec(5));
  await scene.ready();
});

for (const [profile, replicas] of [
  ['Durable', 0],
  ['Available', 1],
]) {
  sceneTest.concurrent(
    `under ${profile}, Global without a key on a topic of several partitions has ${replicas} pods`,
    async (scene) => {
      await createTopic(scene.topic, { partitions: 3 });
      await scene.apply({ profile, eventTypes: [globalType(scene.topic)] });
      await scene.condition('Ordered', {
        status: 'False',
        message: /has 3 partitions, but Global order needs 1: set key/,
      });
      await scene.eventType('login', { replicas, readyReplicas: replicas });
    },
  );
}
