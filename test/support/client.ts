/** The library, run inside the test's own process. */
import { consume, createProducer } from '../../src/client/index.ts';

const ignore = () => undefined;
const log = { info: ignore, warn: ignore, error: ignore };

export const producerOn = (topic, options = {}) =>
  createProducer({ bootstrapServers: sandbox.kafka.bootstrap, topic, log, ...options });

/** A test that fails must not leave its consumers running. */
const fileEnded = new AbortController();
afterAll(() => fileEnded.abort());

/** `seen` has each record whose handler has finished. */
export function consumerOn(topic, handler = ignore, options = {}, run = consume) {
  const [stopping, seen] = [new AbortController(), []];
  const settings = {
    bootstrapServers: sandbox.kafka.bootstrap,
    topic,
    groupId: topic,
    log,
    handleSignals: false,
    signal: AbortSignal.any([stopping.signal, fileEnded.signal]),
  };
  const done = run(
    async (record, context) => {
      const result = await handler(record, context);
      seen.push({ ...record, key: record.key?.toString(), value: record.value?.toString() });
      return result;
    },
    { ...settings, ...options },
  );
  return { seen, done, stop: () => (stopping.abort(), done) };
}

/** For each key, its values in the order given. */
export const byKey = (records) =>
  Object.fromEntries(
    [...Map.groupBy(records, ({ key }) => key)].map(([key, list]) => [key, list.map(({ value }) => value)]),
  );

export const numbered = (count, keys) =>
  Array.from({ length: count }, (_, index) => ({ key: `key-${index % keys}`, value: String(index) }));

export async function sendAll(topic, records, options = {}) {
  const producer = producerOn(topic, options);
  return Promise.all(records.map((record) => producer.send(record))).finally(() => producer.close());
}
