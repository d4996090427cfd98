/** `clientConfig` is refused exactly where the real client would not start with it. */
import { execa } from 'execa';
import { clientSettings } from '../../src/drivers/kafka/policy/client-config.ts';
import { clientDefaults } from '../../src/drivers/kafka/policy/profiles.ts';

const NEW_PROTOCOL = { 'group.protocol': 'consumer' };
const SHARED = [
  {},
  NEW_PROTOCOL,
  { ...NEW_PROTOCOL, 'session.timeout.ms': 10_000 },
  { ...NEW_PROTOCOL, 'heartbeat.interval.ms': 1000 },
  { retries: 0 },
  { retries: 3 },
  { 'max.poll.interval.ms': 10_000 },
  { 'max.poll.interval.ms': 15_000 },
  { 'heartbeat.interval.ms': 15_000 },
  { 'delivery.timeout.ms': 10_000 },
  { 'delivery.timeout.ms': 30_000 },
  { 'delivery.timeout.ms': 40_000, 'linger.ms': 40_000 },
  { 'fetch.max.bytes': 500_000 },
  { 'max.poll.records': 10 },
];

const CASES = {
  java: [
    ...SHARED,
    { 'session.timeout.ms': 3000 },
    { 'group.remote.assignor': 'range' },
    { ...NEW_PROTOCOL, 'partition.assignment.strategy': 'org.apache.kafka.clients.consumer.RangeAssignor' },
  ],
  librdkafka: [
    ...SHARED,
    { 'fetch.max.bytes': 500_000, 'message.max.bytes': 500_000 },
    { 'receive.message.max.bytes': 10_000_000 },
    { 'receive.message.max.bytes': 10_000_000, 'fetch.max.bytes': 5_000_000 },
    { 'partition.assignment.strategy': 'range,cooperative-sticky' },
    { 'partition.assignment.strategy': 'cooperative-sticky' },
    { ...NEW_PROTOCOL, 'partition.assignment.strategy': 'range' },
    ...['fetch.max.wait.ms', 'max.block.ms', 'max.request.size', 'buffer.memory', 'default.api.timeout.ms'].map(
      (key) => ({ [key]: 1000 }),
    ),
  ],
};

const PYTHON = `
import sys
from confluent_kafka import Consumer, KafkaException, Producer
for text in sys.argv[1:]:
    config = dict(line.split("=", 1) for line in text.splitlines())
    try:
        Consumer(config).close()
        Producer(config)
        print("true")
    except KafkaException:
        print("false")`;

function fileFor(client, declared) {
  const settings = clientDefaults('Durable', client);
  if (declared['group.protocol']) delete settings['session.timeout.ms'];
  const all = { ...settings, ...declared, 'bootstrap.servers': sandbox.kafka.bootstrap, 'group.id': 'client-config' };
  return Object.entries(all)
    .map(([key, value]) => `${key}=${value}`)
    .join('\n');
}

test.each(Object.keys(CASES))('%s', async (client) => {
  const files = CASES[client].map((declared) => fileFor(client, declared));
  const { stdout } = await (client === 'java'
    ? execa(sandbox.programs.java, ['-cp', sandbox.kafka.classpath, 'test/support/Starts.java', ...files])
    : execa(await sandbox.programs.python(), ['-c', PYTHON, ...files]));
  const starts = stdout.split('\n').map((line) => line === 'true');
  const isAllowed = (declared) =>
    !clientSettings({ profile: 'Durable', clientConfig: { [client]: declared } }, client).finding;
  expect(CASES[client].map((it) => [it, isAllowed(it)])).toEqual(CASES[client].map((it, at) => [it, starts[at]]));
  expect(new Set(starts).size).toBe(2);
});
