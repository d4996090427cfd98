/** A Global event type on Pulsar, through kills of its pod, of the operator and of the broker. */
import { randomUUID } from 'node:crypto';
import { PassThrough } from 'node:stream';
import { setTimeout as sleep } from 'node:timers/promises';
import { shuffler } from 'd3-array';
import { randomLcg } from 'd3-random';
import { execa } from 'execa';
import type { Pulsar } from '../sandbox/pulsar.ts';
import type { Sandbox } from '../sandbox/sandbox.ts';
import { processedBy } from '../sandbox/traffic.ts';
import { PATIENT, waitFor } from '../sandbox/wait.ts';
import { checkOrder, overlaps, type Numbered } from './check-order.ts';
import { restartEnded } from './leaders.ts';

const manifestOf = (name: string, { serviceUrl, adminUrl }: Pulsar, python: string) => ({
  apiVersion: 'orderedconsumers.io/v1alpha1',
  kind: 'OrderedConsumerGroup',
  metadata: { name },
  spec: {
    pulsar: { serviceUrl, adminUrl },
    minReadySeconds: 0,
    topics: [{ name, replicationFactor: 1 }],
    eventTypes: [{ name, topic: name, ordering: 'Global' }],
    template: {
      spec: {
        containers: [
          { name: 'consumer', image: 'example.com/app:1', command: [python, 'examples/pulsar_consumer.py'] },
        ],
      },
    },
  },
});

export async function runPulsarChaos(sandbox: Sandbox, pulsar: Pulsar, seed: number, count: number) {
  const [name, python] = [`pulsar-${randomUUID().slice(0, 8)}`, await sandbox.programs.python('pulsar')];
  const path = `/apis/orderedconsumers.io/v1alpha1/namespaces/default/orderedconsumergroups/${name}`;
  const runs = () =>
    sandbox.nodes.lifetimes().filter(({ labels }) => labels['orderedconsumers.io/event-type'] === name);
  const victim = () => waitFor('a running pod', () => runs().find(({ end }) => end === undefined), PATIENT);
  const faults: (() => Promise<unknown>)[] = [
    async () => sandbox.nodes.signal((await victim()).pid, 'SIGKILL'),
    async () => sandbox.api.delete(`/api/v1/namespaces/default/pods/${(await victim()).pod}`),
    () => sandbox.kubectl(['scale', 'statefulsets', '-l', `orderedconsumers.io/group=${name}`, '--replicas=2']),
    async () => sandbox.operator?.kill().then(() => restartEnded(sandbox.replicas.slice(0, 1))),
    () => pulsar.kill().then(pulsar.start),
  ];

  await sandbox.api.apply(path, manifestOf(name, pulsar, python));
  await victim();
  const [sent, lines] = [[] as Numbered[], new PassThrough()];
  const producer = execa(python, ['examples/pulsar_producer.py', pulsar.serviceUrl, name], { input: lines });
  const timer = setInterval(() => {
    const record = { stream: name, number: sent.length + 1 };
    sent.push(record);
    lines.write(`ledger ${JSON.stringify(record)}\n`);
  }, 20);
  const report = () =>
    checkOrder(
      sent,
      processedBy(sandbox.nodes, 'default', name).map(({ value, pid }) => ({
        ...(JSON.parse(value) as Numbered),
        pid,
      })),
    );
  try {
    const random = randomLcg(seed);
    const dealt = Array.from({ length: Math.ceil(count / faults.length) }, () => shuffler(random)([...faults])).flat();
    for (const fault of dealt.slice(0, count)) await sleep(1000 + random() * 2000).then(fault);
    clearInterval(timer);
    lines.end();
    await producer;
    // What has not come by then is reported as lost.
    await waitFor('every record', () => report().missing.length === 0, PATIENT).catch(() => undefined);
    const { missing, early, replayed } = report();
    return {
      acknowledged: sent.length,
      lost: missing.length,
      early: early.length,
      replayed,
      globalProcesses: runs().length,
      together: overlaps(runs()).length,
    };
  } finally {
    clearInterval(timer);
    producer.kill();
    await sandbox.api.delete(path);
  }
}
