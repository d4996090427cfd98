/** The faults. Each resolves once what it stopped is running again. */
import { setTimeout as sleep } from 'node:timers/promises';
import { eventually, PATIENT, waitFor } from '../sandbox/wait.ts';
import type { Node } from '../src/api/kubernetes.ts';
import type { Silence } from './check-failover.ts';
import { depose, restartEnded } from './leaders.ts';
import { applyManifests, EVENT_TYPE_LABEL, ALL_EVENT_TYPES, pathOf, type Knobs, type Stage } from './stage.ts';

/** `random` is the fault's own, so that its choices do not depend on timing. */
export type Fault = (stage: Stage, random: () => number) => Promise<void>;

function pick<T>(items: readonly T[], random: () => number): T {
  const item = items[Math.floor(random() * items.length)];
  if (item === undefined) throw new Error('there is nothing to pick from');
  return item;
}

/** Waits for a running process of the event type, or of any if that one has none. */
function victim({ sandbox, namespace }: Stage, eventTypes: readonly string[], random: () => number) {
  const [eventType, choice] = [pick(eventTypes, random), random()];
  return eventually(() => {
    const running = sandbox.nodes.lifetimes().filter((run) => run.namespace === namespace && run.end === undefined);
    const preferred = running.filter(({ labels }) => labels[EVENT_TYPE_LABEL] === eventType);
    return pick(preferred.length > 0 ? preferred : running, () => choice);
  }, PATIENT);
}

/** Both replicas die, so for a while none leads. Or only the leader ends, and the other takes over. */
const killOperator: Fault = async (stage, random) => {
  const { sandbox } = stage;
  const ending = pick(['stop', 'kill', 'freeze', 'both'] as const, random);
  if (ending !== 'both') {
    const from = Date.now();
    stage.takeOvers.push({ ending, from, seconds: await depose(sandbox, ending) });
    return;
  }
  await Promise.all(sandbox.replicas.map((replica) => replica.kill()));
  await sleep(random() * 4000);
  await restartEnded(sandbox.replicas);
};

const killPod: Fault = async (stage, random) => {
  const { pid } = await victim(stage, ALL_EVENT_TYPES, random);
  stage.sandbox.nodes.signal(pid, 'SIGKILL');
};

/** For longer than its session, so that another takes its partitions before it wakes. */
const freezePod: Fault = async (stage, random) => {
  const { pid, labels } = await victim(stage, ['view', 'order', 'order'], random);
  if (!['view', 'order'].includes(labels[EVENT_TYPE_LABEL] ?? '')) return;
  stage.sandbox.nodes.signal(pid, 'SIGSTOP');
  await sleep(7000 + random() * 5000);
  stage.sandbox.nodes.signal(pid, 'SIGCONT');
};

const deletePod: Fault = async (stage, random) => {
  const { pod } = await victim(stage, ALL_EVENT_TYPES, random);
  await eventually(() => stage.sandbox.api.delete(pathOf(stage, '/api/v1', `pods/${pod}`)), PATIENT);
};

const killBroker: Fault = async ({ sandbox }, random) => {
  const broker = pick(sandbox.kafka.brokers, random);
  await broker.kill();
  await sleep(random() * 5000);
  await broker.start();
};

const restartApiServer: Fault = async ({ sandbox, outages }, random) => {
  const from = Date.now();
  await sandbox.controlPlane.restartApiServer(() => sleep(random() * 3000));
  outages.push({ from, to: Date.now() });
};

/** The node of a Global pod is cut off. Its processes run on, or it is switched off, or that pod is frozen. */
const silenceNode: Fault = async (stage, random) => {
  const { nodes } = stage.sandbox;
  const { node, pid } = await victim(stage, ['login', 'audit', 'ledger', 'ledger'], random);
  const manner = pick(['runs on', 'off', 'frozen'], random);
  const silence: Silence = { node, from: Date.now() };
  stage.silences.push(silence);
  nodes.silence(node);
  if (manner === 'frozen') nodes.signal(pid, 'SIGSTOP');
  if (manner === 'off') await nodes.powerOff(node);
  const isMarked = async () => (await stage.sandbox.api.get<Node>(`/api/v1/nodes/${node}`))?.spec?.taints?.length;
  // The node controller's watches back off further with each restart of the API server meanwhile.
  await waitFor(`${node} to be marked silent`, isMarked, { timeoutMs: 300_000 });
  await sleep(5000 + random() * 7000);
  nodes.signal(pid, 'SIGCONT');
  // The node reports its pods as soon as it connects. Being accepted again can take much longer.
  silence.to = Date.now();
  await eventually(() => nodes.resume(node), PATIENT);
};

const scaleByHand: Fault = async (stage, random) => {
  const [eventType, replicas] = [pick(ALL_EVENT_TYPES, random), pick([0, 2, 3], random)];
  // A plain Deployment is not asked to survive this.
  const label = `${EVENT_TYPE_LABEL}=${stage.plain ? 'view' : eventType}`;
  const command = ['scale', '-n', stage.namespace, 'statefulsets,deployments', '-l', label, `--replicas=${replicas}`];
  await eventually(() => stage.sandbox.kubectl(command), PATIENT);
};

const editSpec: Fault = async (stage, random) => {
  const { knobs } = stage;
  const edits: Partial<Knobs>[] = [
    { version: knobs.version + 1 },
    { minReplicas: (knobs.minReplicas % 3) + 1 },
    { replicationFactor: 5 - knobs.replicationFactor },
    { paused: true },
  ];
  Object.assign(knobs, { paused: false }, pick(edits, random));
  await applyManifests(stage);
};

export const faults = {
  killOperator,
  killPod,
  freezePod,
  deletePod,
  killBroker,
  restartApiServer,
  silenceNode,
  scaleByHand,
  editSpec,
};
