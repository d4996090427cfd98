/** One seed: numbered records, faults, and the verdict. */
import { randomUUID } from 'node:crypto';
import { sum } from 'd3-array';
import type { Sandbox } from '../sandbox/sandbox.ts';
import { processedBy } from '../sandbox/traffic.ts';
import { waitFor } from '../sandbox/wait.ts';
import { checkFailovers, type Roll } from './check-failover.ts';
import { usurpations } from './check-leaders.ts';
import { checkOrder, overlaps, rewinds, type Checkpoint, type Numbered } from './check-order.ts';
import { dropStandby, restartEnded, TAKE_OVER_WITHIN_S, type Ending } from './leaders.ts';
import { inexact, readOutputs } from './outputs.ts';
import { inflict } from './schedule.ts';
import {
  ALL_EVENT_TYPES,
  applyManifests,
  EVENT_TYPE_LABEL,
  EVENT_TYPES,
  resourcePath,
  RESOURCES,
  topicOf,
  type Stage,
} from './stage.ts';
import { timelineOf } from './timeline.ts';
import { callRolls, committedNow, readCommits, sendNumbered } from './witnesses.ts';

const SETTLE_WITHIN_S = 60;
const USERS = Array.from({ length: 12 }, (_, index) => `user-${index}`);

export interface Verdict {
  acknowledged: number;
  lost: number;
  /** Processed before their predecessor. */
  early: number;
  replayed: number;
  /** Replayed from before the last commit. */
  rewound: number;
  /** Outputs of transactions that are missing, doubled or out of order. */
  inexact: number;
  globalProcesses: number;
  /** Pairs of Global pods that were alive together, and failovers that came before the broker dropped the member. */
  together: number;
  failovers: number;
  /** Writes by a replica of the operator that did not hold the Lease. */
  usurped: number;
  /** The slowest take-over after a clean stop, and after a kill or a freeze, with the API server up. */
  afterStopSeconds: number;
  afterKillSeconds: number;
  /** From the end of the last fault until all is ready, ordered and processed. */
  settledSeconds: number;
}

export const holds = (it: Verdict) =>
  it.lost + it.early + it.rewound + it.inexact + it.together + it.usurped === 0 &&
  it.settledSeconds <= SETTLE_WITHIN_S &&
  it.afterStopSeconds <= TAKE_OVER_WITHIN_S.stop &&
  it.afterKillSeconds <= TAKE_OVER_WITHIN_S.kill;

function slowestTakeOver({ takeOvers, outages }: Stage, ...endings: Ending[]): number {
  const timed = takeOvers.filter(
    ({ ending, from, seconds }) =>
      endings.includes(ending) && !outages.some((outage) => outage.from < from + seconds * 1000 && outage.to > from),
  );
  return Math.max(0, ...timed.map(({ seconds }) => Number(seconds.toFixed(1))));
}

interface Stored {
  metadata: { generation: number };
  status: { observedGeneration: number; conditions: { type: string; status: string }[] };
}

async function isReady(stage: Stage): Promise<boolean> {
  const resources = await Promise.all(
    RESOURCES.map((name) => stage.sandbox.api.get<Stored>(resourcePath(stage, name))),
  );
  const truths = (it: Stored) => it.status.conditions.filter(({ status }) => status === 'True').map(({ type }) => type);
  return resources.every(
    (it) => it?.status.observedGeneration === it?.metadata.generation && it && truths(it).join() === 'Ready,Ordered',
  );
}

function ordersOf({ sandbox, namespace }: Stage, sent: Numbered[][]) {
  return EVENT_TYPES.map((eventType, index) => {
    const processed = processedBy(sandbox.nodes, namespace, eventType).map(({ value, pid }) => ({
      ...(JSON.parse(value) as Numbered),
      pid,
    }));
    return checkOrder(sent[index] ?? [], processed);
  });
}

function judge(
  stage: Stage,
  sent: Numbered[][],
  rolls: Roll[],
  commits: Checkpoint[][],
  settledSeconds: number,
  say: (line: string) => void,
): Omit<Verdict, 'inexact'> {
  if (
    !rolls.some(({ members }) => members > 0) ||
    !commits.every((list) => list.some(({ offsets }) => offsets.some(Boolean)))
  ) {
    throw new Error('a witness saw nothing, so the run proves nothing');
  }
  const runsOf = (eventType: string) =>
    stage.sandbox.nodes
      .lifetimes()
      .filter(({ namespace, labels }) => namespace === stage.namespace && labels[EVENT_TYPE_LABEL] === eventType);
  const orders = ordersOf(stage, sent);
  const { allowed, premature } = checkFailovers(runsOf('ledger'), stage.silences, rolls);
  const together = [...overlaps(runsOf('login')), ...overlaps(runsOf('audit')), ...premature];
  for (const pair of together) timelineOf(pair, stage, rolls).forEach(say);
  return {
    acknowledged: sent.flat().length,
    lost: orders.flatMap(({ missing }) => missing).length,
    early: orders.flatMap(({ early }) => early).length,
    replayed: orders.reduce((sum, { replayed }) => sum + replayed, 0),
    rewound: EVENT_TYPES.flatMap((name, index) =>
      rewinds(processedBy(stage.sandbox.nodes, stage.namespace, name), runsOf(name), commits[index] ?? []),
    ).length,
    globalProcesses: ['login', 'ledger', 'audit'].flatMap(runsOf).length,
    together: together.length,
    failovers: allowed.length,
    usurped: usurpations(stage.sandbox.controlPlane.operatorWrites(), stage.began).length,
    afterStopSeconds: slowestTakeOver(stage, 'stop'),
    afterKillSeconds: slowestTakeOver(stage, 'kill', 'freeze'),
    settledSeconds,
  };
}

export interface ChaosOptions {
  seed: number;
  faults: number;
  plain?: boolean;
  say?: (line: string) => void;
}

export async function runChaos(
  sandbox: Sandbox,
  { seed, faults, plain = false, say = () => undefined }: ChaosOptions,
): Promise<Verdict> {
  const namespace = `chaos-${randomUUID().slice(0, 8)}`;
  const knobs = { version: 1, minReplicas: 2, replicationFactor: 3, paused: false };
  const stage: Stage = {
    sandbox,
    namespace,
    plain,
    knobs,
    began: Date.now(),
    silences: [],
    outages: [],
    takeOvers: [],
  };
  await sandbox.api.create('/api/v1/namespaces', { metadata: { name: namespace } });
  const [sending, watching] = [new AbortController(), new AbortController()];
  try {
    await restartEnded(sandbox.replicas);
    await applyManifests(stage);
    await waitFor('the resources to be ready', () => isReady(stage), { timeoutMs: 120_000 });
    const { bootstrap } = sandbox.kafka;
    const rolls = callRolls(bootstrap, topicOf(stage, 'ledger'), watching.signal);
    const commits = EVENT_TYPES.map((name) => readCommits(bootstrap, topicOf(stage, name), watching.signal));
    const senders = ALL_EVENT_TYPES.map((name) =>
      sendNumbered(
        bootstrap,
        topicOf(stage, name),
        name === 'view' || name === 'order' ? USERS : [name],
        sending.signal,
      ),
    );

    await inflict(stage, seed, faults, say);
    const healed = Date.now();
    sending.abort();
    knobs.paused = false;
    await applyManifests(stage);
    const sent = await Promise.all(senders);
    const orders = sent.at(-1) ?? [];
    const fulfilled = async () => sum(await committedNow(bootstrap, topicOf(stage, 'order'))) >= orders.length;
    const settled = async () =>
      (await isReady(stage)) &&
      (await fulfilled()) &&
      ordersOf(stage, sent).every(({ missing }) => missing.length === 0);
    // Waiting on past the limit tells a late record from a lost one.
    await waitFor('all to settle', settled, { timeoutMs: 2000 * SETTLE_WITHIN_S }).catch(async () => {
      say((await sandbox.kubectl(['get', '-n', namespace, '-o', 'wide', 'ocg,pods'])).stdout);
    });
    const settledSeconds = Math.ceil((Date.now() - healed) / 1000);
    watching.abort();
    const verdict = judge(stage, sent, await rolls, await Promise.all(commits), settledSeconds, say);
    return { ...verdict, inexact: inexact(orders, await readOutputs(sandbox.kafka, topicOf(stage, ''))) };
  } finally {
    sending.abort();
    watching.abort();
    await sandbox.kubectl(['delete', '-n', namespace, 'ocg,deployments', '--all']);
    await dropStandby(sandbox);
  }
}
