/** Plays one round: a new resource, its changes under traffic, the way back to green, and the verdict. */
import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { findBlindSpots, findHarm } from './checker/check.ts';
import { REPORT_WITHIN_MS } from './checker/excuses.ts';
import type { Harm } from './checker/history.ts';
import { withAdmin } from './cluster.ts';
import { newEventType, type Feed, type Model } from './model.ts';
import { Person } from './person.ts';
import { Random } from './random.ts';
import { reportOf, summarize } from './report.ts';
import { PATIENCE_MS, Round, Stuck, type Environment } from './round.ts';
import { CHANGES, type RoundPlan } from './schedule.ts';

/** Longer than the 5 s poll of topics, so that the operator has seen the last change. */
const QUIET_MS = 6000;

export interface RoundResult {
  plan: RoundPlan;
  /** The changes that were made, which are fewer than planned if the round got stuck. */
  changes: number;
  acknowledged: number;
  harms: Harm[];
  /** Empty if the rule held. */
  failures: string[];
  report: string;
}

function initialModel(namespace: string, { clusters }: Environment, random: Random): Model {
  const cluster = random.pick(clusters);
  const feed = (name: string, partitions: number, eventType: Feed['eventTypes'][0]): Feed => {
    if (random.chance(0.3)) eventType.groupId = `${namespace}.${eventType.id}`;
    const topic = { name: `${namespace}.${name}.log`, partitions, replicationFactor: 1, producerRefresh: '5s' };
    return { name, topics: [{ ...topic, growth: 'Refuse', config: {} }], eventTypes: [eventType] };
  };
  const keyed = random.chance(0.7);
  const payments = feed('payments', keyed ? 3 : 1, newEventType('ledger', 'Global'));
  if (keyed) payments.key = 'key-0';
  return {
    namespace,
    cluster,
    bootstrapServers: cluster.bootstrap,
    profile: 'Durable',
    feeds: [payments, feed('visits', 2, newEventType('stats', 'PerKey'))],
    retired: [],
    version: 1,
    clientConfig: {},
  };
}

const unexcused = (harms: Harm[]) => harms.filter(({ excuse }) => excuse === undefined);

/** Waits until the resource is green and the consumers are idle. Unexcused harm gets time to be reported or mended. */
async function settle(round: Round): Promise<void> {
  const began = Date.now();
  let notGreenAt = began;
  for (;;) {
    await sleep(1500);
    const now = Date.now();
    const history = round.history(true);
    const handledAt = Math.max(began, history.events.findLast(({ kind }) => kind === 'handled')?.at ?? 0);
    if (!round.resource.green) notGreenAt = now;
    const quietMs = now - Math.max(handledAt, notGreenAt);
    if (quietMs > REPORT_WITHIN_MS) return;
    const mayBeDone = quietMs > 1000 && now - began > QUIET_MS;
    if (mayBeDone && unexcused(findHarm(history)).length === 0) return;
    if (now - handledAt > PATIENCE_MS || now - began > 3 * PATIENCE_MS) {
      throw new Stuck('the resource did not get back to green, although every cure was applied');
    }
  }
}

async function makeChanges(round: Round, { seed, number, kinds }: RoundPlan, onChange: () => void): Promise<void> {
  const { model } = round;
  await round.edit(() => {
    const feeds = model.feeds.map(({ topics, key, eventTypes: [{ name, ordering }] }) => {
      return `${name} (${ordering}, key ${key ?? 'none'}) on ${topics[0].partitions} partitions of ${topics[0].name}`;
    });
    return `create on the ${model.cluster.name} cluster: ${feeds.join(', ')}`;
  });
  await round.until('the new resource to be green', () => round.resource.green);
  const person = new Person(round, new Random(`person ${seed} ${number}`));
  round.every(300, () => person.look());

  let sending = true;
  for (const feed of model.feeds) round.every(700, async () => (sending ? round.trafficOf(feed).send(3) : undefined));
  await round.until('a first commit', () => round.history(false).events.some(({ kind }) => kind === 'committed'), 1000);
  for (const [index, kind] of kinds.entries()) {
    // Each change has a generator of its own, so that timing in one change cannot alter the choices of the next.
    const random = new Random(`change ${seed} ${number} ${index}`);
    const pauseMs = random.between(300, 3000);
    await CHANGES[kind](round, random.pick(model.feeds), random);
    onChange();
    await sleep(pauseMs);
  }
  await round.finishFollowUps();
  // Records must also flow through whatever the last changes lead to.
  for (const feed of model.feeds) await round.untilInForce(feed);
  await sleep(2000);
  sending = false;
}

async function cleanUp(round: Round): Promise<void> {
  const { sandbox, clusters } = round.environment;
  const { namespace } = round.model;
  await round.stop();
  await sandbox.api.delete(`/apis/apps/v1/namespaces/${namespace}/deployments`);
  await sandbox.api.delete(`/apis/apps/v1/namespaces/${namespace}/statefulsets`);
  for (const cluster of clusters) {
    await withAdmin(cluster, async (admin) => {
      const topics = (await admin.listTopics()).filter((topic) => topic.startsWith(`${namespace}.`));
      if (topics.length > 0) await admin.deleteTopics({ topics });
    });
  }
}

function describeError(error: unknown): string {
  if (error instanceof Stuck) return `stuck: ${error.message}`;
  return `the round could not be played: ${(error instanceof Error && error.stack) || String(error)}`;
}

export async function playRound(environment: Environment, plan: RoundPlan): Promise<RoundResult> {
  const namespace = `edits-${plan.seed}-${plan.number}-${randomUUID().slice(0, 4)}`;
  await environment.sandbox.api.create('/api/v1/namespaces', { metadata: { name: namespace } });
  const model = initialModel(namespace, environment, new Random(`model ${plan.seed} ${plan.number}`));
  const round = new Round(environment, model);
  let changes = 0;
  let settled = false;
  try {
    await makeChanges(round, plan, () => changes++);
    await settle(round);
    settled = true;
  } catch (error) {
    round.errors.push(error);
  }
  const history = round.history(settled);
  const harms = findHarm(history);
  const failures = [
    ...summarize(unexcused(harms)),
    ...round.errors.map(describeError),
    ...findBlindSpots(history).map((what) => `no witness saw ${what}`),
  ];
  const report = reportOf(round, history, unexcused(harms));
  await cleanUp(round).catch((error: unknown) => failures.push(describeError(error)));
  return { plan, changes, acknowledged: history.sent.length, harms, failures, report };
}
