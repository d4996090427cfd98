// A consumer that knows nothing of this project: plain kafkajs, with no static membership. It prints each record as JSON.
import { setTimeout as sleep } from 'node:timers/promises';
import kafkajs from 'kafkajs';

const { OCG_BOOTSTRAP_SERVERS, OCG_TOPIC, OCG_GROUP_ID, OCG_EVENT_TYPE, OCG_PROFILE, WORK_MS = '0' } = process.env;

const kafka = new kafkajs.Kafka({ brokers: OCG_BOOTSTRAP_SERVERS.split(','), logLevel: kafkajs.logLevel.ERROR });
// kafkajs reads no properties file, so the profile's session timeout is set here.
const sessionTimeout = OCG_PROFILE === 'Available' ? 45_000 : 15_000;
const consumer = kafka.consumer({
  groupId: OCG_GROUP_ID,
  sessionTimeout,
  heartbeatInterval: 1000,
  maxWaitTimeInMs: 500,
});

process.once('SIGTERM', () => consumer.disconnect().finally(() => process.exit()));
consumer.on(consumer.events.CRASH, ({ payload }) => payload.restart || process.exit(1));

await consumer.connect();
await consumer.subscribe({ topics: OCG_TOPIC.split(','), fromBeginning: true });
await consumer.run({
  // kafkajs commits only records whose handler has returned.
  autoCommitInterval: 1000,
  async eachMessage({ partition, message }) {
    // Event types that share a topic each read all of it.
    const eventType = message.headers['event-type']?.toString() ?? OCG_EVENT_TYPE;
    if (eventType !== OCG_EVENT_TYPE) return;
    await sleep(Number(WORK_MS));
    const record = { partition, offset: Number(message.offset), value: message.value?.toString() };
    console.log(JSON.stringify({ at: Date.now(), pid: process.pid, ...record }));
  },
});
