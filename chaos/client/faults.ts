/** Faults that one broker is enough for: a topic that is made again, a quota, and a slow link. */
import { randomBytes, randomUUID } from 'node:crypto';
import type { ProxiedKafka } from '../../sandbox/kafka-proxy.ts';
import type { Kafka } from '../../sandbox/kafka.ts';
import { produce } from '../../sandbox/traffic.ts';
import { waitFor } from '../../sandbox/wait.ts';
import { createProducer, transform } from '../../src/client/index.ts';
import { createTopic, heldConsumer, judge, quiet, sendValues, withAdmin, type ClientVerdict } from './common.ts';

const BYTES_PER_SECOND = 100_000;

async function newTopic(bootstrap: string): Promise<string> {
  const topic = randomUUID();
  await createTopic(bootstrap, topic);
  return topic;
}

/** The consumer has `size` records in hand, and the topic's successor gets twice as many. It connects through `address`. */
export async function recreation({ bootstrap }: Kafka, size: number, address = bootstrap): Promise<ClientVerdict> {
  const topic = await newTopic(bootstrap);
  await sendValues(bootstrap, topic, 'old', size);
  // With little room it has stopped fetching, so it does not see the topic go.
  const consumer = heldConsumer(address, topic, { maxBufferedRecords: 10 });
  await sendValues(bootstrap, topic, 'older', 1);
  try {
    await consumer.untilHeld();
    await withAdmin(bootstrap, (admin) => admin.deleteTopics({ topics: [topic] }));
    await createTopic(bootstrap, topic);
    const due = await sendValues(bootstrap, topic, 'new', 2 * size);
    consumer.open();
    await consumer.untilHandled(due.at(-1));
    return judge(due, consumer.handled);
  } finally {
    await consumer.stop();
  }
}

/** `transform` turns each small record into a kilobyte. A handler call beyond the first for a record counts as a repeat. */
export async function quota(kafka: Kafka, size: number): Promise<ClientVerdict> {
  const { bootstrap } = kafka;
  const [input, output] = [await newTopic(bootstrap), await newTopic(bootstrap)];
  const due = await sendValues(bootstrap, input, 'value', size);
  const limit = [
    '--add-config',
    `producer_byte_rate=${BYTES_PER_SECOND}`,
    '--entity-type',
    'clients',
    '--entity-name',
    input,
  ];
  await kafka.tool('kafka.admin.ConfigCommand', ['--bootstrap-server', bootstrap, '--alter', ...limit]);

  const stopping = new AbortController();
  const reader = heldConsumer(bootstrap, output);
  reader.open();
  let calls = 0;
  const done = transform(
    ({ key, value }) => {
      calls++;
      return { topic: output, key, value: String(value).padEnd(1000) };
    },
    {
      bootstrapServers: bootstrap,
      topic: input,
      groupId: input,
      clientId: input,
      log: quiet,
      handleSignals: false,
      signal: stopping.signal,
    },
  );
  const timeoutMs = 60_000 + (2000 * size * 1000) / BYTES_PER_SECOND;
  try {
    await Promise.race([
      done,
      waitFor('the outputs', () => reader.handled.length >= size, { timeoutMs }).catch(() => undefined),
    ]);
  } finally {
    stopping.abort();
    await Promise.all([done, reader.stop()]);
  }
  const verdict = judge(
    due,
    reader.handled.map((value) => value.trimEnd()),
  );
  return { ...verdict, repeated: verdict.repeated + Math.max(0, calls - size) };
}

/** Batches of nearly a megabyte, read through the slow link. The library also writes the last one through it. */
export async function slowLink(kafka: ProxiedKafka, batches: number): Promise<ClientVerdict> {
  const topic = await newTopic(kafka.bootstrap);
  const due = Array.from({ length: batches }, () => randomBytes(500_000).toString('hex'));
  for (const value of due.slice(0, -1)) await produce(kafka.bootstrap, topic, [{ key: 'key', value }]);

  kafka.bytesPerSecond = BYTES_PER_SECOND;
  const producer = createProducer({ bootstrapServers: kafka.proxied, topic, log: quiet });
  const consumer = heldConsumer(kafka.proxied, topic);
  try {
    consumer.open();
    await producer.send({ key: 'key', value: due.at(-1) ?? '' });
    await consumer.untilHandled(due.at(-1));
    return judge(due, consumer.handled);
  } finally {
    await Promise.all([producer.close(), consumer.stop()]);
    kafka.bytesPerSecond = Infinity;
  }
}
