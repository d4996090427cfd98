import { kafkaClient } from '../../sandbox/traffic.ts';
import { eventually, PATIENT } from '../../sandbox/wait.ts';
import { evenPartitioner, javaPartitioner } from '../../src/client/index.ts';
import { byKey, numbered, producerOn, sendAll } from '../support/client.ts';
import { createTopic } from '../support/kafka.ts';
import { sceneTest } from '../support/scene.ts';
import { restoreBrokers } from '../support/shared-brokers.ts';

afterAll(restoreBrokers);

/** By kafkajs, which shares no record code with the library. */
async function readUntil(topic, check) {
  const consumer = kafkaClient(sandbox.kafka.bootstrap).consumer({ groupId: `${topic}-check`, maxWaitTimeInMs: 100 });
  const records = [];
  await consumer.subscribe({ topic, fromBeginning: true });
  const eachMessage = async ({ partition, message: { key, value, headers } }) =>
    records.push({ partition, headers, key: key?.toString(), value: value?.toString() });
  await consumer.run({ eachMessage });
  await eventually(() => check(records), PATIENT).finally(() => consumer.disconnect());
  return records;
}

const stored = (topic, count) => readUntil(topic, (records) => expect(records.length).toBeGreaterThanOrEqual(count));

const outcomeOf = (send) =>
  send.then(
    () => 'stored',
    ({ reason }) => reason,
  );

sceneTest(
  'sends that are not awaited are stored once and in order, through the death of every broker in turn',
  async ({ topic }) => {
    await createTopic(topic, { partitions: 6, config: { 'min.insync.replicas': '2' } });
    const producer = producerOn(topic);
    const [records, sends] = [[], []];
    const timer = setInterval(() => {
      for (const { key } of numbered(10, 10))
        sends.push(producer.send(records[records.push({ key, value: String(records.length) }) - 1]));
    }, 10);
    try {
      for (const broker of sandbox.kafka.brokers) {
        await broker.kill();
        await broker.start();
        await sends.at(-1);
      }
    } finally {
      clearInterval(timer);
      await sandbox.kafka.start();
    }
    await Promise.all([...sends, producer.close()]);
    expect(byKey(await stored(topic, records.length))).toEqual(byKey(records));
  },
);

sceneTest.concurrent("keys land where Java's client puts them, or where they are told to", async ({ topic }) => {
  await createTopic(topic, { partitions: 13 });
  const keys = Array.from({ length: 200 }, (_, index) => `${'é'.repeat(index % 7)}${index}`);
  const flags = [
    '--bootstrap-server',
    sandbox.kafka.bootstrap,
    '--topic',
    topic,
    '--reader-property',
    'parse.key=true',
  ];
  await sandbox.kafka.tool('org.apache.kafka.tools.ConsoleProducer', flags, {
    input: keys.map((key) => `${key}\tjava\n`).join(''),
  });
  const theirs = await stored(topic, keys.length);
  const placed = async (records, options) =>
    (
      await sendAll(
        topic,
        records.map((it) => ({ value: '', ...it })),
        options,
      )
    ).map(({ partition }) => partition);

  expect(await placed(theirs.map(({ key }) => ({ key })))).toEqual(theirs.map(({ partition }) => partition));
  expect(await placed([{ key: 'a', partition: 12 }, { key: 14 }], { partitioner: evenPartitioner })).toEqual([12, 1]);
  expect(await placed([{ key: 'abc' }], { partitioner: (key) => key.length })).toEqual([3]);
});

sceneTest.concurrent(
  'a Global record gets the static key, and its own key and type travel in headers',
  async ({ topic }) => {
    await createTopic(topic, { partitions: 5 });
    await sendAll(topic, [{ key: 'user-1', value: 'in', headers: { trace: 7 } }], {
      eventType: 'login',
      ordering: 'Global',
      key: 'logins',
    });
    const [{ headers, ...record }] = await stored(topic, 1);
    expect(record).toEqual({ key: 'logins', value: 'in', partition: javaPartitioner(Buffer.from('logins'), 5) });
    expect(Object.entries(headers).map(String)).toEqual(['trace,7', 'event-type,login', 'event-key,user-1']);

    await expect(sendAll(topic, [{ value: '' }], { ordering: 'Global' })).rejects.toThrow('Global order needs 1');
    await expect(sendAll(topic, [{ value: '' }])).rejects.toThrow('a PerKey record needs a key');
    await expect(sendAll(`${topic}-absent`, [{ key: 'a', value: '' }])).rejects.toThrow('does not exist');
  },
);

sceneTest.concurrent(
  'after a failure no later record of that key is stored until resume, and other keys go on',
  async ({ topic }) => {
    await createTopic(topic, { config: { 'max.message.bytes': '2000' } });
    const producer = producerOn(topic);
    const send = (key, value) => outcomeOf(producer.send({ key, value }));
    const first = [
      send('a', '1'),
      send('b', '1'),
      send('a', 'x'.repeat(3000)),
      send('b', '2'),
      send('a', '3'),
      send('c', {}),
      send('c', '2'),
    ];
    expect(await Promise.all(first)).toEqual([
      'stored',
      'stored',
      'Refused',
      'stored',
      'EarlierFailed',
      'Refused',
      'EarlierFailed',
    ]);
    expect(await send('a', '4')).toBe('EarlierFailed');
    producer.resume({ key: 'a' });
    expect([await send('a', '2'), await send('c', '3')]).toEqual(['stored', 'EarlierFailed']);
    await producer.close();
    expect(byKey(await stored(topic, 4))).toEqual({ a: ['1', '2'], b: ['1', '2'] });
  },
);

sceneTest.concurrent('a full buffer refuses at once, and ready keeps it from filling', async ({ topic }) => {
  await createTopic(topic);
  const producer = producerOn(topic, { maxBufferedBytes: 10_000 });
  const flood = await Promise.all(numbered(100, 1).map((record) => outcomeOf(producer.send(record))));
  expect([...new Set(flood)]).toEqual(['stored', 'BufferFull', 'EarlierFailed']);

  producer.resume();
  const paced = [];
  for (const record of numbered(100, 1)) {
    paced.push(outcomeOf(producer.send(record)));
    await producer.ready();
  }
  expect([...new Set(await Promise.all(paced))]).toEqual(['stored']);
  await producer.close();
});

sceneTest('a record that timed out is in doubt, and what is acknowledged after it is stored', async ({ topic }) => {
  await createTopic(topic, { config: { 'min.insync.replicas': '3' } });
  const producer = producerOn(topic, { deliveryTimeoutMs: 2000 });
  // With so short a timeout, a send also fails while a replica is still starting or catching up.
  const deliver = (value) =>
    eventually(() => {
      producer.resume();
      return producer.send({ key: 'a', value });
    }, PATIENT);
  await deliver('before');
  const [broker] = sandbox.kafka.brokers;
  await broker.stop();
  const doubtful = outcomeOf(producer.send({ key: 'a', value: 'doubtful' }));
  expect(await doubtful.finally(() => broker.start())).toBe('InDoubt');
  await deliver('after');
  await producer.close();
  const [first] = await readUntil(topic, (records) => expect(records.at(-1)).toMatchObject({ value: 'after' }));
  expect(first.value).toBe('before');
});
