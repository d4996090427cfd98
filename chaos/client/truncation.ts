/** An unclean election cuts the log below a consumer's position. Java's client goes through the same election. */
import { join } from 'node:path';
import { execa } from 'execa';
import { startKafka, type Kafka } from '../../sandbox/kafka.ts';
import { javaProgram } from '../../sandbox/programs/java.ts';
import { PATIENT, waitFor } from '../../sandbox/wait.ts';
import { heldConsumer, judge, sendValues, withAdmin, type ClientVerdict } from './common.ts';

/** By topic: how many records are written after the election, for each that it has cut off. */
const LATER = { longer: 2, shorter: 0.2, restarted: 2 };
const TOPICS = Object.keys(LATER) as (keyof typeof LATER)[];
/** The controllers have no quorum for a moment, and that must not end a session. */
const PATIENT_SESSION = { sessionTimeoutMs: 45_000 };

const byTopic = async <T>(make: (topic: keyof typeof LATER) => Promise<T>) =>
  new Map(await Promise.all(TOPICS.map(async (topic) => [topic, await make(topic)] as const)));

async function untilInSync(bootstrap: string, replicas: number[]): Promise<void> {
  await withAdmin(bootstrap, async (admin) => {
    const partitions = (await admin.fetchTopicMetadata({ topics: TOPICS })).topics.flatMap((it) => it.partitions);
    const isAsWanted = partitions.every(({ isr, leader }) => leader === replicas[0] && isr.length === replicas.length);
    if (!isAsWanted) throw new Error(`the in-sync replicas are not yet ${replicas.join()}`);
  });
}

async function createTopics(bootstrap: string): Promise<void> {
  const topics = TOPICS.map((topic) => ({
    topic,
    replicaAssignment: [{ partition: 0, replicas: [1, 2] }],
    configEntries: [{ name: 'unclean.leader.election.enable', value: 'true' }],
  }));
  await withAdmin(bootstrap, (admin) => admin.createTopics({ topics, waitForLeaders: false }));
  await untilInSync(bootstrap, [1, 2]);
}

async function startJava({ classpath }: Kafka, bootstrap: string) {
  const program = join(import.meta.dirname, 'Reference.java');
  const args = ['-Xmx128m', '-XX:TieredStopAtLevel=1', '-cp', classpath, program, bootstrap, 'java', 'longer,shorter'];
  const child = execa(await javaProgram(), args, { reject: false, stderr: 'ignore', buffer: false });
  let output = '';
  child.stdout.on('data', (chunk) => (output += String(chunk)));
  const handled = (topic: string) =>
    Array.from(output.matchAll(new RegExp(`^${topic} (.*)\n`, 'gm')), ([, it = '']) => it);
  const untilHandled = (topic: string, value = '') =>
    waitFor(`Java to handle ${value}`, () => handled(topic).includes(value), PATIENT);
  return { handled, untilHandled, stop: () => child.kill() };
}

async function elect(kafka: Kafka, size: number, cleanUps: (() => unknown)[]): Promise<Record<string, ClientVerdict>> {
  const [leader, follower, third] = kafka.brokers;
  // The third broker holds none of the topics, and stays up.
  const bootstrap = `127.0.0.1:${third?.port ?? 0}`;
  await createTopics(bootstrap);
  const kept = await byTopic((topic) => sendValues(bootstrap, topic, 'kept', size));
  // The offsets topic is made at its first use, and needs all three brokers for that.
  await withAdmin(bootstrap, (admin) => admin.describeGroups(['java']));
  await follower?.stop();
  await untilInSync(bootstrap, [1]);
  const cut = await byTopic((topic) => sendValues(bootstrap, topic, 'cut', size));

  const consumerOf = (topic: string) => {
    const consumer = heldConsumer(bootstrap, topic, PATIENT_SESSION);
    cleanUps.push(() => consumer.stop());
    return consumer;
  };
  const [longer, shorter, before] = [consumerOf('longer'), consumerOf('shorter'), consumerOf('restarted')];
  const java = await startJava(kafka, bootstrap);
  cleanUps.push(java.stop);
  // Like ours, it has fetched all that will be cut off.
  for (const topic of ['longer', 'shorter'] as const) await java.untilHandled(topic, cut.get(topic)?.at(-1));
  before.open();
  await Promise.all([longer.untilHeld(), shorter.untilHeld(), before.untilHandled(cut.get('restarted')?.at(-1))]);
  await before.stop();

  await leader?.stop();
  await follower?.start();
  await untilInSync(bootstrap, [2]);
  const due = await byTopic(async (topic) => [
    ...(kept.get(topic) ?? []),
    ...(await sendValues(bootstrap, topic, 'later', Math.round(LATER[topic] * size))),
  ]);

  const verdicts: Record<string, ClientVerdict> = {};
  for (const [topic, consumer] of [
    ['longer', longer],
    ['shorter', shorter],
    ['restarted', consumerOf('restarted')],
  ] as const) {
    const values = due.get(topic) ?? [];
    consumer.open();
    await consumer.untilHandled(values.at(-1));
    verdicts[`truncation, ${topic}`] = judge(values, [
      ...(topic === 'restarted' ? before.handled : []),
      ...consumer.handled,
    ]);
    if (topic === 'restarted') continue;
    await java.untilHandled(topic, values.at(-1));
    verdicts[`truncation, ${topic}, Java`] = judge(values, java.handled(topic));
  }
  return verdicts;
}

/** `size` records are kept, and as many are cut off. */
export async function truncation(size: number): Promise<Record<string, ClientVerdict>> {
  const kafka = await startKafka({ brokers: 3, config: { 'unclean.leader.election.interval.ms': 1000 } });
  const cleanUps: (() => unknown)[] = [];
  try {
    return await elect(kafka, size, cleanUps);
  } finally {
    await Promise.allSettled(cleanUps.map((cleanUp) => cleanUp()));
    await kafka.stop();
  }
}
