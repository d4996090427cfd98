/** One measured run of one client. It takes a `Job` as its argument, and prints a `Result`. */
import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { kafkaClient } from '../sandbox/traffic.ts';
import { consume, createProducer } from '../src/client/index.ts';

export interface Job {
  client: 'library' | 'kafkajs';
  task: 'work' | 'nothing' | 'send';
  bootstrap: string;
  topic: string;
  records: number;
}

export interface Result {
  /** From the first record to the last, so without joining. */
  perSecond: number;
  /** The most resident MiB, in the first fifth of the records and in the rest. */
  early: number;
  late: number;
}

const { client, task, bootstrap, topic, records } = JSON.parse(process.argv[2] ?? '') as Job;
const quiet = { ...console, info: () => undefined };
const memory = { early: 0, late: 0 };
let [began, done] = [0, 0];

function count(): void {
  if (++done % 5000 === 0) {
    const part = done <= records / 5 ? 'early' : 'late';
    memory[part] = Math.max(memory[part], Math.round(process.memoryUsage.rss() / 2 ** 20));
  }
  if (done < records) return;
  console.log(JSON.stringify({ perSecond: Math.round((1000 * records) / (performance.now() - began)), ...memory }));
  process.exit();
}

async function handle(offset: number): Promise<void> {
  began ||= performance.now();
  // The same 0 to 5 ms for both clients, and not in step with the keys.
  const workMs = task === 'work' ? Math.floor(6 * ((offset * 0.618034) % 1)) : 0;
  if (workMs > 0) await sleep(workMs);
  count();
}

const recordOf = (index: number) => ({ key: String(index % 1000), value: 'x'.repeat(100) });

if (task === 'send' && client === 'library') {
  const producer = createProducer({ bootstrapServers: bootstrap, topic, log: quiet });
  await producer.send(recordOf(0));
  began = performance.now();
  for (let index = 0; index < records; index++) void producer.send(recordOf(index)).then(count);
} else if (task === 'send') {
  const producer = kafkaClient(bootstrap).producer();
  await producer.connect();
  await producer.send({ topic, messages: [recordOf(0)] });
  began = performance.now();
  for (let index = 0; index < records; index++) await producer.send({ topic, messages: [recordOf(index)] }).then(count);
} else if (client === 'library') {
  await consume(({ offset }) => handle(offset), {
    bootstrapServers: bootstrap,
    topic,
    groupId: randomUUID(),
    log: quiet,
  });
} else {
  const consumer = kafkaClient(bootstrap).consumer({ groupId: randomUUID() });
  await consumer.subscribe({ topic, fromBeginning: true });
  await consumer.run({ eachMessage: ({ message }) => handle(Number(message.offset)) });
}
