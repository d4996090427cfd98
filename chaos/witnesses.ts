/** What runs beside the faults: the producer, and the observers of the groups, which use kafkajs' public API. */
import { setTimeout as sleep } from 'node:timers/promises';
import type { Admin } from 'kafkajs';
import { kafkaClient } from '../sandbox/traffic.ts';
import { createProducer } from '../src/client/index.ts';
import type { Roll } from './check-failover.ts';
import type { Checkpoint, Numbered } from './check-order.ts';

const PAUSE_MS = 100;

/** Sends the next record of each stream with the library, and awaits none. Resolves to all, once each is acknowledged. */
export async function sendNumbered(
  bootstrapServers: string,
  topic: string,
  streams: string[],
  signal: AbortSignal,
): Promise<Numbered[]> {
  const ignore = () => undefined;
  const producer = createProducer({ bootstrapServers, topic, log: { info: ignore, warn: ignore, error: ignore } });
  const sends: Promise<Numbered | Error>[] = [];
  for (let number = 1; !signal.aborted; number++) {
    for (const record of streams.map((stream) => ({ stream, number })))
      sends.push(
        producer.send({ key: record.stream, value: JSON.stringify(record) }).then(
          () => record,
          (error: unknown) => error as Error,
        ),
      );
    await sleep(PAUSE_MS);
  }
  await producer.close();
  return (await Promise.all(sends)).map((outcome) => {
    if (outcome instanceof Error) throw outcome;
    return outcome;
  });
}

/** Asks again and again, and resolves to the answers. A question that fails leaves a gap. */
async function keepAsking<T>(
  bootstrap: string,
  everyMs: number,
  signal: AbortSignal,
  ask: (admin: Admin) => Promise<T>,
) {
  const answers: T[] = [];
  const newAdmin = () => kafkaClient(bootstrap).admin({ retry: { retries: 0 } });
  let admin = newAdmin();
  while (!signal.aborted) {
    try {
      answers.push(await ask(admin));
    } catch {
      await admin.disconnect();
      admin = newAdmin();
    }
    await sleep(everyMs);
  }
  await admin.disconnect();
  return answers;
}

/** For a classic group. */
export const callRolls = (bootstrap: string, groupId: string, signal: AbortSignal) =>
  keepAsking(bootstrap, PAUSE_MS, signal, async (admin): Promise<Roll> => {
    const at = Date.now();
    const { groups } = await admin.describeGroups([groupId]);
    return { at, members: groups.flatMap(({ members }) => members).length };
  });

async function offsetsOf(admin: Admin, groupId: string): Promise<number[]> {
  const offsets: number[] = [];
  const topics = await admin.fetchOffsets({ groupId });
  for (const { partition, offset } of topics.flatMap(({ partitions }) => partitions))
    offsets[partition] = Number(offset);
  return offsets;
}

export const readCommits = (bootstrap: string, groupId: string, signal: AbortSignal) =>
  keepAsking(bootstrap, 1000, signal, async (admin): Promise<Checkpoint> => ({
    offsets: await offsetsOf(admin, groupId),
    at: Date.now(),
  }));

export function committedNow(bootstrap: string, groupId: string): Promise<number[]> {
  const admin = kafkaClient(bootstrap).admin();
  return offsetsOf(admin, groupId).finally(() => admin.disconnect());
}
