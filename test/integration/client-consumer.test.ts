import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { kafkaClient } from '../../sandbox/traffic.ts';
import { eventually, waitFor } from '../../sandbox/wait.ts';
import { transform } from '../../src/client/index.ts';
import { connectKafka } from '../../src/drivers/kafka/admin/client.ts';
import { byKey, consumerOn, numbered, sendAll } from '../support/client.ts';
import { addPartitions, committedOffsets, createTopic, membersOf, withAdmin } from '../support/kafka.ts';
import { globalType, libraryConsumer, valuesOf } from '../support/manifests.ts';
import { sceneTest } from '../support/scene.ts';

const until = (consumer, count) => eventually(() => expect(consumer.seen.length).toBeGreaterThanOrEqual(count));
const commits = (topic, offsets) =>
  eventually(async () => expect(await committedOffsets(topic, topic)).toEqual(offsets));

async function filled(topic, records, partitions = 1) {
  await createTopic(topic, { partitions });
  await sendAll(topic, records);
  return records;
}

for (const [ordering, most] of [
  ['PerKey', 8],
  ['Global', 1],
]) {
  sceneTest.concurrent(
    `${ordering} runs ${most} at a time within one partition, and each key in order`,
    async ({ topic }) => {
      const records = await filled(topic, numbered(300, 20));
      let [running, peak] = [0, 0];
      const work = async ({ offset }) => {
        peak = Math.max(peak, ++running);
        await sleep((offset * 7) % 5);
        running--;
      };
      const consumer = consumerOn(topic, work, { ordering, concurrency: 8, maxBufferedRecords: 50 });
      await commits(topic, [300]).finally(consumer.stop);
      expect([peak, byKey(consumer.seen)]).toEqual([most, byKey(records)]);
    },
  );
}

sceneTest.concurrent(
  'a failing record holds back its key and the commit, and a successor repeats nothing that was finished',
  async ({ topic }) => {
    const records = await filled(topic, numbered(300, 10));
    const attempts = [];
    const first = consumerOn(
      topic,
      ({ offset }, { attempt }) => offset === 13 && attempts.push(attempt) && Promise.reject(new Error('no')),
      { maxBufferedRecords: 40 },
    );
    await until(first, 271);
    await waitFor('a retry', () => attempts.includes(2));
    await first.stop();
    expect([byKey(first.seen)['key-3'], await committedOffsets(topic, topic)]).toEqual([['3'], [13]]);

    const second = consumerOn(topic);
    await commits(topic, [300]).finally(second.stop);
    expect(byKey([...first.seen, ...second.seen])).toEqual(byKey(records));
  },
);

sceneTest.concurrent(
  'when full it takes in no more, and under Global a failing record holds back everything',
  async ({ topic }) => {
    await filled(topic, [...numbered(20, 1), { key: 'other', value: '' }]);
    let attempts = 0;
    const failing = ({ offset }) => offset === 0 && ++attempts && Promise.reject(new Error('no'));
    const consumers = [{ maxBufferedRecords: 20 }, { ordering: 'Global', groupId: `${topic}-global` }].map((it) =>
      consumerOn(topic, failing, it),
    );
    await waitFor('some retries', () => attempts >= 10);
    await Promise.all(consumers.map(({ stop }) => stop()));
    expect(consumers.flatMap(({ seen }) => seen)).toEqual([]);
  },
);

sceneTest.concurrent(
  'with a dead-letter topic, a record that keeps failing goes there and its key goes on',
  async ({ topic }) => {
    await Promise.all([filled(topic, numbered(3, 1)), createTopic(`${topic}-dead`)]);
    const consumer = consumerOn(topic, ({ offset }) => offset === 1 && Promise.reject(new Error('bad')), {
      deadLetter: { topic: `${topic}-dead`, afterAttempts: 2 },
    });
    const dead = consumerOn(`${topic}-dead`);
    await Promise.all([commits(topic, [3]), until(dead, 1)]).finally(() => Promise.all([consumer.stop(), dead.stop()]));
    expect(byKey(consumer.seen)).toEqual({ 'key-0': ['0', '2'] });
    const [{ value, headers }] = dead.seen;
    expect([value, headers['dead-letter-offset'], headers['dead-letter-error']].map(String)).toEqual([
      '1',
      '1',
      'Error: bad',
    ]);
  },
);

sceneTest.concurrent('a handler may outlast the session, and a rebalance waits for it', async ({ topic }) => {
  const records = await filled(topic, numbered(40, 40), 2);
  let started = false;
  const slow = async ({ value }, { signal }) =>
    String(value) === '0' && (started = true) && (await sleep(8000, undefined, { signal }));
  const first = consumerOn(topic, slow, { sessionTimeoutMs: 6000 });
  await waitFor('the slow handler', () => started);
  const second = consumerOn(topic);
  await eventually(async () =>
    expect((await membersOf(topic)).map((it) => it.memberAssignment.length > 0)).toEqual([true, true]),
  );
  await Promise.all([first.stop(), second.stop()]);
  expect([byKey(first.seen), second.seen]).toEqual([byKey(records), []]);
});

sceneTest.concurrent('a member that is dropped stops its handler, and commits nothing for it', async ({ topic }) => {
  await filled(topic, numbered(2, 1));
  const calls = [];
  const consumer = consumerOn(topic, ({ offset }, { signal }) => calls.push(offset) === 1 && once(signal, 'abort'));
  await waitFor('the handler', () => calls.length > 0);
  const [{ memberId }] = await membersOf(topic);

  const broker = connectKafka({
    servers: sandbox.kafka.brokers.map(({ port }) => ({ host: '127.0.0.1', port })),
    log: console,
  });
  await broker.evict(topic, { id: memberId }).finally(() => broker.close());
  await commits(topic, [2]).finally(consumer.stop);
  expect(calls).toEqual([0, 0, 1]);
});

sceneTest.concurrent(
  'it shares a group with kafkajs, skips other event types, and finds new partitions',
  async ({ topic }) => {
    await createTopic(topic, { partitions: 2 });
    const other = kafkaClient(sandbox.kafka.bootstrap).consumer({
      groupId: topic,
      heartbeatInterval: 200,
      maxWaitTimeInMs: 100,
    });
    await other.subscribe({ topic });
    await other.run({ eachMessage: async () => undefined });
    const consumer = consumerOn(topic, undefined, { eventType: 'ours' });
    await eventually(async () =>
      expect((await membersOf(topic)).map((it) => it.memberAssignment.length > 0)).toEqual([true, true]),
    ).finally(() => other.disconnect());

    await addPartitions(topic, 3);
    await eventually(() =>
      sendAll(
        topic,
        ['ours', 'theirs', undefined].map((eventType) => ({
          eventType,
          key: 'k',
          value: String(eventType),
          partition: 2,
        })),
      ),
    );
    await until(consumer, 2).finally(consumer.stop);
    expect(byKey(consumer.seen)).toEqual({ k: ['ours', 'undefined'] });
  },
);

sceneTest.concurrent(
  'it skips aborted records, and reads on from the start of the log when its offset is gone',
  async ({ topic }) => {
    await filled(topic, numbered(5, 1));
    await withAdmin((admin) =>
      admin.setOffsets({ groupId: topic, topic, partitions: [{ partition: 0, offset: '1' }] }),
    );
    await withAdmin(async (admin) => {
      await admin.fetchTopicOffsets(topic);
      await admin.deleteTopicRecords({ topic, partitions: [{ partition: 0, offset: '4' }] });
    });
    const producer = kafkaClient(sandbox.kafka.bootstrap).producer({ transactionalId: topic, idempotent: true });
    await producer.connect();
    for (const ending of ['abort', 'commit', 'abort']) {
      const transaction = await producer.transaction();
      await transaction.send({ topic, messages: [{ key: 'key-0', value: ending }] });
      await transaction[ending]();
    }
    await producer.disconnect();
    const consumer = consumerOn(topic);
    await commits(topic, [11]).finally(consumer.stop);
    expect(byKey(consumer.seen)).toEqual({ 'key-0': ['4', 'commit'] });
  },
);

sceneTest.concurrent(
  'transform writes nothing of a failed attempt, and ends on an output that can never be written',
  async ({ topic }) => {
    const [records] = await Promise.all([filled(topic, numbered(200, 5)), createTopic(`${topic}-out`)]);
    const copy = ({ key, value, offset }, { attempt }) => [
      { topic: `${topic}-out`, key, value },
      ...(offset === 7 && attempt === 1 ? [{ value }] : []),
    ];
    const [copier, reader] = [
      consumerOn(topic, copy, { maxBufferedRecords: 30 }, transform),
      consumerOn(`${topic}-out`, undefined, { ordering: 'Global' }),
    ];
    await until(reader, 200).finally(() => Promise.all([copier.stop(), reader.stop()]));
    expect(reader.seen.map(({ value }) => value)).toEqual(records.map(({ value }) => value));

    const astray = consumerOn(
      topic,
      ({ key, value }) => ({ topic: `${topic}-absent`, key, value }),
      { groupId: `${topic}-2` },
      transform,
    );
    await expect(astray.done).rejects.toThrow('does not exist');
    expect(await committedOffsets(`${topic}-2`, topic)).toEqual([-1]);
  },
);

sceneTest.concurrent(
  'in a pod it needs no options, drains on SIGTERM, and its successor repeats nothing',
  async (scene) => {
    await scene.apply({
      topics: [{ name: scene.topic }],
      eventTypes: [globalType(scene.topic)],
      template: libraryConsumer(50),
    });
    await scene.ready();
    const records = numbered(100, 3);
    const { name } = (await scene.only('pods')).metadata;
    await sendAll(scene.topic, records.slice(0, -1));
    await waitFor('the first records', () => scene.processed('login').length > 2);
    await scene.kubectl(['delete', 'pod', name]);
    // However far the first process has come, this record is left for the second.
    await sendAll(scene.topic, records.slice(-1));
    await scene.handles('login', valuesOf(records));
    expect(new Set(scene.processed('login').map(({ pid }) => pid)).size).toBe(2);
  },
);
