/** A Pulsar for one test file, and the ways in which a user would look at it. */
import { execa } from 'execa';
import { startPulsar } from '../../sandbox/pulsar.ts';
import { podOf } from './manifests.ts';

/** The first start may have to download a server. */
const START_MS = 900_000;

/** Its fields are there once the tests run. */
export function usePulsar(options = async () => ({}), start = startPulsar) {
  const pulsar = {};
  beforeAll(
    async () =>
      Object.assign(pulsar, await start(await options()), { python: await sandbox.programs.python('pulsar') }),
    START_MS,
  );
  afterAll(() => pulsar.stop?.());
  return Object.assign(pulsar, {
    cluster: () => ({ pulsar: { serviceUrl: pulsar.serviceUrl, adminUrl: pulsar.adminUrl } }),
    topic: (method, path, body = undefined) => pulsar.admin(method, `persistent/public/default/${path}`, body),
    consumer: (workMs = 0) =>
      podOf({
        command: [pulsar.python, 'examples/pulsar_consumer.py'],
        env: [{ name: 'WORK_MS', value: String(workMs) }],
      }),
    send: (topic, records) =>
      execa(pulsar.python, ['examples/pulsar_producer.py', pulsar.serviceUrl, topic], {
        input: records.map(({ key, value }) => `${key} ${value}\n`).join(''),
      }),
    /** With `client`, `pulsar` and `topic` in scope. */
    script: (topic, body) =>
      execa(pulsar.python, [
        '-c',
        `import pulsar\nclient = pulsar.Client("${pulsar.serviceUrl}")\ntopic = "${topic}"\n${body}\nclient.close()`,
      ]),

    /** A stranger, through the WebSocket API. Rejects if the broker keeps it out. */
    async attach(topic, subscription, type) {
      const socket = new WebSocket(
        `${pulsar.adminUrl.replace('http', 'ws')}/ws/v2/consumer/persistent/public/default/${topic}/${subscription}?subscriptionType=${type}&consumerName=stranger`,
      );
      await new Promise((resolve, reject) =>
        Object.assign(socket, { onopen: resolve, onerror: () => reject(new Error('kept out')) }),
      );
      return socket;
    },
  });
}
