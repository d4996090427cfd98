/** `kubectl ocg peek` and `redrive`, run through kubectl as a user would. The event types are paused, so no pod runs. */
import { randomBytes } from 'node:crypto';
import kafkajs from 'kafkajs';
import { kafkaClient } from '../../sandbox/traffic.ts';
import { eventually } from '../../sandbox/wait.ts';
import { partitionFor } from '../../src/api/partitioner.ts';
import { PermanentError } from '../../src/client/index.ts';
import { consumerOn, sendAll } from '../support/client.ts';
import { committedOffsets, createTopic, membersOf, openTransaction } from '../support/kafka.ts';
import { perKeyType } from '../support/manifests.ts';
import { sceneTest } from '../support/scene.ts';

const groupOf = (scene) => `${scene.namespace}.app.view`;
const deadTopicOf = (scene) => `${scene.topic}-dead`;
const peek = (scene, ...flags) => scene.ocg(['peek', 'app', '--event-type', 'view', ...flags]);
const redrive = (scene, ...flags) => scene.ocg(['redrive', 'app', '--event-type', 'view', ...flags], '');
const reportOf = ({ stdout }) => JSON.parse(stdout).items[0];
const base64 = (content) => Buffer.from(content).toString('base64');

async function declare(scene, topic, fields = {}) {
  await scene.apply({
    topics: [
      { name: scene.topic, ...topic },
      { name: deadTopicOf(scene), partitions: 2 },
    ],
    eventTypes: [perKeyType(scene.topic, { paused: true, accepts: ['view'] })],
    ...fields,
  });
  await scene.ready();
}

/** Sends the records, and has the library turn each of them into a dead letter. */
async function makeDeadLetters(scene, records) {
  await sendAll(scene.topic, records, { compression: 'gzip' });
  const fail = () => {
    throw new PermanentError('cannot\u001b[2J parse');
  };
  const consumer = consumerOn(scene.topic, fail, { deadLetter: { topic: deadTopicOf(scene) } });
  // A record is committed only once its dead letter has been written.
  await eventually(async () => {
    const offsets = await committedOffsets(scene.topic, scene.topic);
    expect(offsets.reduce((total, offset) => total + Math.max(0, offset), 0)).toBe(records.length);
  });
  await consumer.stop();
}

/** Continues where the consumer of `makeDeadLetters` stopped, and returns all that it gets before a last record. */
async function redelivered(scene, partitions) {
  const ends = Array.from({ length: partitions }, (_, partition) => ({ partition, value: 'end' }));
  await scene.send(ends);
  const { seen, stop } = consumerOn(scene.topic, undefined, { concurrency: 1 });
  await eventually(() => expect(seen.filter(({ value }) => value === 'end')).toHaveLength(partitions));
  await stop();
  return seen.filter(({ value }) => value !== 'end').sort((a, b) => a.partition - b.partition || a.offset - b.offset);
}

/** Does what a run that is killed just before its commit has done. */
async function leaveRedriveOpen(scene) {
  const id = `${groupOf(scene)}.redrive`;
  const createPartitioner = kafkajs.Partitioners.DefaultPartitioner;
  const producer = kafkaClient(sandbox.kafka.bootstrap).producer({ transactionalId: id, createPartitioner });
  await eventually(() => producer.connect());
  const transaction = await producer.transaction();
  await transaction.send({ topic: scene.topic, messages: [{ partition: 0, value: 'interrupted' }] });
  const partitions = [0, 1].map((partition) => ({ partition, offset: '1' }));
  await transaction.sendOffsets({ consumerGroupId: id, topics: [{ topic: deadTopicOf(scene), partitions }] });
  await producer.disconnect();
}

sceneTest.concurrent('peek shows what the library has not finished, safely, and changes nothing', async (scene) => {
  await createTopic(scene.topic, { partitions: 3 });
  const poison = '\u001b[2J\u202e\u200b';
  await scene.send([
    { partition: 0, key: 'a', value: 'fine' },
    { partition: 0, key: 'b', value: poison, headers: { tag: ['one', 'two'] } },
    { partition: 0, key: 'c', value: 'fine' },
    { partition: 0, key: 'b', value: 'x'.repeat(5000) },
  ]);
  const hang = ({ key }, { signal }) =>
    String(key) === 'b' ? new Promise((_, reject) => signal.addEventListener('abort', reject)) : undefined;
  const consumer = consumerOn(scene.topic, hang, { groupId: groupOf(scene), drainTimeoutMs: 100 });
  await eventually(() => expect(consumer.seen).toHaveLength(2));
  await consumer.stop();
  // The resource comes only now, because the operator reports it if someone else moves a paused group's offsets.
  await declare(scene, { partitions: 3 });
  await scene.send([
    { partition: 1, value: 'not ours', headers: { 'event-type': 'login' } },
    { partition: 1, key: Buffer.from([0xff, 0x1b]), value: null },
  ]);
  const transaction = await openTransaction(scene.topic, scene.topic, [{ partition: 2, value: 'uncommitted' }]);

  const { stdout, exitCode } = await peek(scene);
  expect(exitCode).toBe(0);
  expect(stdout).toMatch(/partition 0, offset 1\n +time +20.*Z\n +key +"b"\n.*"tag": "one"\n.*"tag": "two"\n/);
  expect(stdout).toContain(String.raw`"\u001b[2J\u202e\u200b"`);
  expect(stdout).toMatch(/partition 1, offset 1\n.*\n +key +0xff1b\n +value +null \(a tombstone\)/);
  expect(stdout).toContain('partition 1: left out 1 record');
  expect(stdout).toContain('partition 2: an open transaction hides the offsets from 0 on');
  expect(stdout).not.toMatch(/uncommitted|offset 3/);

  const [json, chosen, unwritten, noPartition] = await Promise.all([
    peek(scene, '--partition=0', '--count=5', '-o', 'json'),
    peek(scene, '--partition=0', '--offset=2', '--count=2'),
    peek(scene, '--partition=0', '--offset=4'),
    peek(scene, '--offset=4'),
  ]);
  expect(reportOf(json).records).toMatchObject([
    { topic: scene.topic, partition: 0, offset: 1, keyBase64: base64('b'), valueBase64: base64(poison) },
    { offset: 3, valueBase64: base64('x'.repeat(5000)) },
  ]);
  expect(chosen.stdout).toMatch(/offset 2\n[^]*"fine"[^]*the first 4,096 of 5,000 bytes/);
  expect(unwritten).toMatchObject({ exitCode: 1, stdout: expect.stringContaining('has not been written') });
  expect(noPartition).toMatchObject({ exitCode: 2, stderr: expect.stringContaining('pass --partition') });

  await declare(scene, { partitions: 3 }, { profile: 'Available' });
  expect((await peek(scene, '--partition=2')).stdout).toContain('"uncommitted"');
  await transaction.commit();
  expect(await committedOffsets(groupOf(scene), scene.topic)).toEqual([1, 0, 0]);
  // The operator may join an idle group for a moment.
  await eventually(async () => expect(await membersOf(groupOf(scene))).toEqual([]));
});

sceneTest.concurrent('redrive sends each letter back once and in order, even after a killed run', async (scene) => {
  await declare(scene, { partitions: 2 });
  // The explicit partition stands for a partitioner other than Java's.
  const records = ['a', 'b', 'c', 'd', 'a', 'b'].map((key, index) => ({
    key,
    value: index === 3 ? null : String(index),
    partition: 1,
    headers: { trace: Buffer.from([0xff, index]) },
  }));
  await makeDeadLetters(scene, records);
  const forged = { 'dead-letter-topic': deadTopicOf(scene), 'dead-letter-partition': '0', 'dead-letter-offset': '0' };
  await scene.send([{ value: 'forged', headers: forged }], deadTopicOf(scene));

  const [dryRun, unasked] = await Promise.all([redrive(scene, '--dry-run', '--yes'), redrive(scene)]);
  expect(dryRun.stdout).toContain(String.raw`"a": "PermanentError: cannot\u001b[2J parse"`);
  expect(dryRun.stdout).toMatch(/1 record from a topic that the event type does not read[^]*sends 6 dead letters/);
  expect(dryRun.stdout).toMatch(/after the newer records of its key[^]*other consumer group[^]*Nothing was sent/);
  expect(unasked).toMatchObject({ exitCode: 2, stderr: expect.stringContaining('--yes') });

  await leaveRedriveOpen(scene);
  const runs = await Promise.all([redrive(scene, '--yes'), redrive(scene, '--yes')]);
  const senders = runs.filter(({ stdout }) => stdout.includes('Sent 6 dead letters'));
  expect(senders).toMatchObject([{ exitCode: 0, stderr: expect.not.stringContaining('the progress will expire') }]);
  expect(await redrive(scene, '--yes')).toMatchObject({ exitCode: 0, stdout: expect.stringMatching(/^No dead/) });

  const seen = await redelivered(scene, 2);
  expect(seen.map(({ key, value = null, partition, headers }) => ({ key, value, partition, headers }))).toEqual(
    records,
  );
});

sceneTest.concurrent('after a growth, redrive follows the key, and a run that fails sends nothing', async (scene) => {
  await declare(scene, { partitions: 1 });
  const key = ['a', 'b', 'c', 'd'].find((it) => partitionFor(it, 3) > 0);
  const values = ['first', 'second', 'compressible'.repeat(1000), randomBytes(5000).toString('hex')];
  await makeDeadLetters(
    scene,
    values.map((value) => ({ key, value })),
  );
  const grown = (limit) => ({ partitions: 3, growth: 'Unordered', config: { 'max.message.bytes': limit } });
  // The limit is set before the growth, so a broker that leads a new partition is sure to know of it.
  await declare(scene, { ...grown(2000), partitions: 1 });
  await declare(scene, grown(2000));

  expect(await redrive(scene, '--yes')).toMatchObject({ exitCode: 1, stderr: expect.stringContaining('too large') });
  expect(reportOf(await redrive(scene, '--yes', '--count=3', '-o', 'json'))).toMatchObject({
    sent: true,
    hasMore: true,
    letters: [0, 1, 2].map((offset) => ({ origin: { partition: 0, offset }, valueBase64: base64(values[offset]) })),
  });
  await declare(scene, grown(100_000));
  // The partition's leader may learn of the new limit a moment after the operator.
  await eventually(async () => expect((await redrive(scene, '--yes')).stdout).toContain('Sent 1 dead letter.'));

  const seen = await redelivered(scene, 3);
  expect(seen.map(({ partition, value }) => [partition, value])).toEqual(
    values.map((it) => [partitionFor(key, 3), it]),
  );
});
