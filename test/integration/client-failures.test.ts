/** Handlers that fail or block, records that are too large to move, and what the library tells of its work. */
import { randomBytes } from 'node:crypto';
import { execaNode } from 'execa';
import { Registry } from 'prom-client';
import { eventually, PATIENT, waitFor } from '../../sandbox/wait.ts';
import { decoded, HealthCheck, json, PermanentError, transform } from '../../src/client/index.ts';
import { byKey, consumerOn, numbered, sendAll } from '../support/client.ts';
import { committedOffsets, createTopic } from '../support/kafka.ts';
import { sceneTest } from '../support/scene.ts';

const commits = (topic, offsets) =>
  eventually(async () => expect(await committedOffsets(topic, topic)).toEqual(offsets), PATIENT);

async function filled(topic, records, options = {}) {
  await Promise.all([topic, `${topic}-dead`, `${topic}-out`].map((name) => createTopic(name)));
  await sendAll(topic, records, options);
  return records;
}

for (const way of ['consume', 'transform']) {
  sceneTest.concurrent(
    `${way} keeps its session while handlers block the event loop, and repeats nothing`,
    async ({ topic }) => {
      await filled(topic, numbered(40, 500));
      const child = execaNode('test/support/busy-consumer.js', [way, sandbox.kafka.bootstrap, topic], {
        nodeOptions: [],
      });
      await eventually(
        async () => expect((await committedOffsets(topic, topic))[0]).toBeGreaterThanOrEqual(40),
        PATIENT,
      ).finally(() => child.kill());
      expect((await child).stdout.split('\n')).toHaveLength(40);
    },
  );
}

sceneTest.concurrent(
  'with deadLetter, an outage is waited out, and only a permanent failure is moved',
  async ({ topic }) => {
    const records = await filled(topic, [
      ...numbered(20, 4),
      { key: 'key-0', value: '{' },
      { key: 'key-0', value: '7' },
    ]);
    const save = (_record, { attempt }) =>
      attempt <= 8 ? Promise.reject(new Error('the database is down')) : undefined;
    const options = { deadLetter: { topic: `${topic}-dead` }, retry: { initialDelayMs: 1, maxDelayMs: 4 } };
    const consumer = consumerOn(topic, decoded({ value: json }, save), options);
    await commits(topic, [22]).finally(consumer.stop);
    expect(byKey(consumer.seen)).toEqual(byKey(records.filter(({ value }) => value !== '{')));

    const dead = consumerOn(`${topic}-dead`);
    await commits(`${topic}-dead`, [1]).finally(dead.stop);
    expect(String(dead.seen[0].headers['dead-letter-error'])).toMatch(/^PermanentError: the value cannot be decoded/);
  },
);

for (const [name, run, value, compression] of [
  ['gzip can pack', undefined, 'x'.repeat(5_000_000), 'lz4'],
  ['only zstd can pack', transform, randomBytes(100_000).toString('hex').repeat(20), 'zstd'],
]) {
  sceneTest.concurrent(`a poison record of several megabytes that ${name} is dead-lettered`, async ({ topic }) => {
    await filled(topic, [{ key: 'k', value }], { compression });
    const poison = () => Promise.reject(new PermanentError('poison'));
    const consumer = consumerOn(topic, poison, { deadLetter: { topic: `${topic}-dead` } }, run);
    const dead = consumerOn(`${topic}-dead`);
    await waitFor('the dead letter', () => dead.seen.length > 0).finally(() =>
      Promise.all([consumer.stop(), dead.stop()]),
    );
    expect(dead.seen.map((it) => it.value === value)).toEqual([true]);
  });
}

sceneTest.concurrent(
  'each compression is read back, from many partitions with little room to unpack',
  async ({ topic }) => {
    await createTopic(topic, { partitions: 8 });
    const records = [];
    for (const compression of ['gzip', 'snappy', 'lz4', 'zstd']) {
      const more = numbered(2000, 40).map(({ key, value }) => ({ key, value: `${compression} ${value}` }));
      await sendAll(topic, more, { compression });
      records.push(...more);
    }
    // One key never finishes, so its partition would hold an unpacked batch for ever.
    const stuck = ({ key }) => String(key) === 'key-0' && Promise.reject(new Error('no'));
    const consumer = consumerOn(topic, stuck, { maxBufferedBytes: 2000 });
    const [{ partition }] = await sendAll(topic, [records[0]]);
    const others = () => consumer.seen.filter((it) => it.partition !== partition);
    await eventually(() => {
      expect(new Set(others().map((it) => it.partition)).size).toBe(7);
      expect(byKey(records)).toMatchObject(byKey(others()));
    }, PATIENT).finally(consumer.stop);
  },
);

// The library imports prom-client on demand, which Jest refuses once any concurrent test has ended.
sceneTest('metrics, the health check and the hook follow its work', async ({ topic }) => {
  await filled(topic, numbered(5, 1));
  const [metrics, health, spans] = [new Registry(), new HealthCheck(), []];
  const last = Promise.withResolvers();
  const work = ({ offset }, { attempt }) =>
    offset === 3 ? last.promise : offset === 1 && attempt === 1 && Promise.reject(new Error('no'));
  // This hook swallows the error, which must not finish the record.
  const aroundHandler = (record, next) =>
    next()
      .catch(() => undefined)
      .finally(() => spans.push(record.offset));
  expect(health.status().healthy).toBe(false);

  const consumer = consumerOn(topic, work, { metrics, health, aroundHandler });
  const labels = `group="${topic}",topic="${topic}"`;
  await eventually(async () =>
    expect((await metrics.metrics()).split('\n')).toEqual(
      expect.arrayContaining([
        `ocg_client_handler_seconds_count{${labels},outcome="finished"} 3`,
        `ocg_client_retries_total{${labels}} 1`,
        `ocg_client_records_in_flight{${labels}} 1`,
        `ocg_client_lag_records{${labels},partition="0"} 2`,
      ]),
    ),
  ).finally(last.resolve);
  expect(health.status().healthy).toBe(true);
  await commits(topic, [5]).finally(consumer.stop);
  expect([spans, health.status().healthy]).toEqual([[0, 1, 1, 2, 3, 4], false]);
});
