// A consumer with kafkajs that commits after each record, and exits at one whose value is "poison". It prints all others.
import kafkajs from 'kafkajs';

const { OCG_BOOTSTRAP_SERVERS, OCG_GROUP_ID: groupId, OCG_TOPIC: topic } = process.env;
const kafka = new kafkajs.Kafka({ brokers: OCG_BOOTSTRAP_SERVERS.split(','), logLevel: kafkajs.logLevel.NOTHING });
const consumer = kafka.consumer({ groupId, sessionTimeout: 6000, heartbeatInterval: 500, maxWaitTimeInMs: 200 });
process.once('SIGTERM', () => consumer.disconnect());

await consumer.connect();
await consumer.subscribe({ topic });
await consumer.run({
  autoCommit: false,
  async eachMessage({ partition, message }) {
    const offset = Number(message.offset);
    const value = message.value.toString();
    if (value === 'poison') process.exit(1);
    console.log(JSON.stringify({ at: Date.now(), pid: process.pid, partition, offset, value }));
    await consumer.commitOffsets([{ topic, partition, offset: String(offset + 1) }]);
  },
});
