/** A Global and a PerKey event type with `delivery`, while each of their containers is killed and frozen. */
import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { shuffler, sum } from 'd3-array';
import { randomLcg } from 'd3-random';
import type { Sandbox } from '../sandbox/sandbox.ts';
import { processedBy, type Processed } from '../sandbox/traffic.ts';
import { PATIENT, waitFor } from '../sandbox/wait.ts';
import { DISPATCHER_CONTAINER } from '../src/api/delivery.ts';
import type { Resource } from '../src/api/resource.ts';
import { checkOrder, overlaps, overtaking, type Handling, type Numbered } from './check-order.ts';
import { EVENT_TYPE_LABEL } from './stage.ts';
import { sendNumbered } from './witnesses.ts';

const STREAMS = { ledger: ['ledger'], view: Array.from({ length: 12 }, (_, index) => `user-${index}`) };
const EVENT_TYPES = ['ledger', 'view'] as const;
const TIMEOUT_SECONDS = 3;
/** A freeze outlasts the timeout, and often the dispatcher's session. It stays below ten timeouts. */
const FREEZE_MS = { min: 3000, max: 17_000 };

interface DeliveryStage {
  sandbox: Sandbox;
  namespace: string;
  /** Raising a number rolls the event type's pods. */
  versions: Record<string, number>;
}

type DeliveryFault = (stage: DeliveryStage, eventType: string, random: () => number) => Promise<unknown>;

const pathOf = (namespace: string) =>
  `/apis/orderedconsumers.io/v1alpha1/namespaces/${namespace}/orderedconsumergroups/web`;

function apply({ sandbox, namespace, versions }: DeliveryStage): Promise<unknown> {
  const eventType = (name: string) => {
    const env = Object.entries({ WORK_MS: '15', VERSION: String(versions[name]) }).map(([name, value]) => ({
      name,
      value,
    }));
    const container = { name: 'app', image: 'example.com/app:1', command: ['node', 'sandbox/web-app.js'], env };
    const delivery = { port: 8080, timeout: `${TIMEOUT_SECONDS}s` };
    return { name, topic: `${namespace}-${name}`, delivery, template: { spec: { containers: [container] } } };
  };
  return sandbox.api.apply(pathOf(namespace), {
    apiVersion: 'orderedconsumers.io/v1alpha1',
    kind: 'OrderedConsumerGroup',
    metadata: { name: 'web' },
    spec: {
      kafka: { bootstrapServers: sandbox.kafka.bootstrap },
      minReadySeconds: 0,
      topics: [{ name: `${namespace}-ledger` }, { name: `${namespace}-view`, partitions: 4 }],
      eventTypes: [
        { ...eventType('ledger'), ordering: 'Global' },
        { ...eventType('view'), ordering: 'PerKey', scaling: { minReplicas: 2, maxReplicas: 2 } },
      ],
    },
  });
}

const runsOf = ({ sandbox, namespace }: DeliveryStage, eventType: string, container: string) =>
  sandbox.nodes
    .lifetimes()
    .filter(
      (it) => it.namespace === namespace && it.labels[EVENT_TYPE_LABEL] === eventType && it.container === container,
    );

function victim(stage: DeliveryStage, eventType: string, container: string, choice: number) {
  const pick = () => {
    const running = runsOf(stage, eventType, container).filter(({ end }) => end === undefined);
    return running[Math.floor(choice * running.length)];
  };
  return waitFor(`a running container ${container}`, pick, PATIENT);
}

const kill =
  (container: string): DeliveryFault =>
  async (stage, eventType, random) =>
    stage.sandbox.nodes.signal((await victim(stage, eventType, container, random())).pid, 'SIGKILL');

const freeze =
  (container: string): DeliveryFault =>
  async (stage, eventType, random) => {
    const { pid } = await victim(stage, eventType, container, random());
    stage.sandbox.nodes.signal(pid, 'SIGSTOP');
    await sleep(FREEZE_MS.min + random() * (FREEZE_MS.max - FREEZE_MS.min));
    stage.sandbox.nodes.signal(pid, 'SIGCONT');
  };

const FAULTS: Record<string, DeliveryFault> = {
  killApplication: kill('app'),
  killDispatcher: kill(DISPATCHER_CONTAINER),
  freezeApplication: freeze('app'),
  freezeDispatcher: freeze(DISPATCHER_CONTAINER),
  async deletePod(stage, eventType, random) {
    const { pod } = await victim(stage, eventType, 'app', random());
    await stage.sandbox.api.delete(`/api/v1/namespaces/${stage.namespace}/pods/${pod}`);
  },
  rollOut(stage, eventType) {
    stage.versions[eventType] = (stage.versions[eventType] ?? 0) + 1;
    return apply(stage);
  },
};

const handlingsOf = ({ sandbox, namespace }: DeliveryStage, eventType: string) =>
  (processedBy(sandbox.nodes, namespace, eventType) as (Processed & { from: number })[]).map(
    ({ value, pid, from, at }): Handling & { pid: number } => ({ ...(JSON.parse(value) as Numbered), pid, from, at }),
  );

/** Each fault waits until records flow again, so that it meets requests in flight. */
async function inflict(
  stage: DeliveryStage,
  eventType: string,
  seed: number,
  count: number,
  say: (line: string) => void,
) {
  const random = randomLcg(seed);
  const faults = Object.entries(FAULTS);
  const dealt = Array.from({ length: Math.ceil(count / faults.length) }, () => shuffler(random)([...faults])).flat();
  for (const [name, fault] of dealt.slice(0, count)) {
    await sleep(1000 + random() * 1000);
    const since = Date.now();
    await waitFor(
      `${eventType} to flow`,
      () => handlingsOf(stage, eventType).some(({ from }) => from > since),
      PATIENT,
    );
    say(`${eventType}: ${name}`);
    await fault(stage, eventType, random);
  }
}

function judge(stage: DeliveryStage, sent: Numbered[][]) {
  const handlings = EVENT_TYPES.map((it) => handlingsOf(stage, it));
  const orders = handlings.map((it, index) => checkOrder(sent[index] ?? [], it));
  return {
    acknowledged: sent.flat().length,
    lost: sum(orders, ({ missing }) => missing.length),
    early: sum(orders, ({ early }) => early.length),
    overtaking: overtaking(handlings.flat()).length,
    replayed: sum(orders, ({ replayed }) => replayed),
    together: overlaps(runsOf(stage, 'ledger', 'app')).length,
  };
}

/** Each event type gets `count` faults. */
export async function runDeliveryChaos(sandbox: Sandbox, seed: number, count: number, say: (line: string) => void) {
  const namespace = `chaos-${randomUUID().slice(0, 8)}`;
  const stage = { sandbox, namespace, versions: { ledger: 1, view: 1 } };
  const sending = new AbortController();
  await sandbox.api.create('/api/v1/namespaces', { metadata: { name: namespace } });
  try {
    await apply(stage);
    const topics = async () => (await sandbox.api.get<Resource>(pathOf(namespace)))?.status.topics ?? [];
    await waitFor('the topics', async () => (await topics()).filter((it) => it.partitions).length === 2, PATIENT);
    const { bootstrap } = sandbox.kafka;
    const senders = EVENT_TYPES.map((it) => sendNumbered(bootstrap, `${namespace}-${it}`, STREAMS[it], sending.signal));
    await Promise.all(EVENT_TYPES.map((it, index) => inflict(stage, it, 2 * seed + index, count, say)));
    sending.abort();
    const sent = await Promise.all(senders);
    // What has not come by then is reported as lost.
    await waitFor('every record', () => judge(stage, sent).lost === 0, PATIENT).catch(() => undefined);
    return judge(stage, sent);
  } finally {
    sending.abort();
    await sandbox.api.delete(pathOf(namespace));
  }
}
