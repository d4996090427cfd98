/** Builders of manifests, so that a test states only what is particular to it. */
import { goExample } from '../../sandbox/programs/go.ts';

/** With no command, the sandbox runs no process and calls the pod ready. */
export const podOf = (container = {}) => ({
  spec: { containers: [{ name: 'consumer', image: 'example.com/app:1', ...container }] },
});

export const kafkajsConsumer = (workMs = 0) =>
  podOf({ command: ['node', 'sandbox/kafkajs-consumer.js'], env: [{ name: 'WORK_MS', value: String(workMs) }] });

export const libraryConsumer = (workMs = 0) =>
  podOf({ command: ['node', 'examples/consumer.js'], env: [{ name: 'WORK_MS', value: String(workMs) }] });

export const pythonConsumer = async (workMs = 0) =>
  podOf({
    command: [await sandbox.programs.python(), 'examples/consumer.py'],
    env: [{ name: 'WORK_MS', value: String(workMs) }],
  });

export const goConsumer = async () => podOf({ command: [(await goExample()).consumer] });

export const JAVA = ['-Xmx96m', '-XX:TieredStopAtLevel=1', '-XX:+UseSerialGC'];

export const javaConsumer = podOf({
  command: ['java', ...JAVA, 'org.apache.kafka.tools.consumer.ConsoleConsumer'],
  args: [
    '--bootstrap-server=$(OCG_BOOTSTRAP_SERVERS)',
    '--topic=$(OCG_TOPIC)',
    '--command-config=$(OCG_CONFIG_DIR)/client.properties',
  ],
});

export const globalType = (topic, fields = {}) => ({ name: 'login', topic, ordering: 'Global', ...fields });
export const perKeyType = (topic, fields = {}) => ({ name: 'view', topic, ordering: 'PerKey', ...fields });

export const manifestOf = (metadata, spec) => ({
  apiVersion: 'orderedconsumers.io/v1alpha1',
  kind: 'OrderedConsumerGroup',
  metadata,
  spec: { ...(!spec.pulsar && { kafka: { bootstrapServers: 'kafka:9092' } }), template: podOf(), ...spec },
});

/** Records with the values `from`, `from + 1` and so on. */
export const series = (from, count, fields = { key: 'k' }) =>
  Array.from({ length: count }, (_, index) => ({ ...fields, value: String(from + index) }));
export const valuesOf = (records) => records.map(({ value }) => value);
