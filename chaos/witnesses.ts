/** The producer and the observers of the groups, which run beside the faults through kafkajs' public API. */
import { setTimeout as sleep } from 'node:timers/promises';
import type { Admin } from 'kafkajs';
import { kafkaClient, produce } from '../sandbox/traffic.ts';
import { eventually } from '../sandbox/wait.ts';
import type { Roll } from './check-failover.ts';
import type { Checkpoint, Numbered } from './check-order.ts';

const PAUSE_MS = 100;

/** Sends the next record of each stream, and sends it again until it is acknowledged. Resolves to all that were. */
export async function sendNumbered(
  bootstrap: string,
  topic: string,
  streams: string[],
  signal: AbortSignal,
): Promise<Numbered[]> {
  const acknowledged: Numbered[] = [];
  for (let number = 1; !signal.aborted; number++) {
    const records = streams.map((stream) => ({ stream, number }));
    const messages = records.map((record) => ({ key: record.stream, value: JSON.stringify(record) }));
    await eventually(() => produce(bootstrap, topic, messages), { timeoutMs: 300_000 });
    acknowledged.push(...records);
    await sleep(PAUSE_MS);
  }
  return acknowledged;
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
    return { at, clients: groups.flatMap(({ members }) => members.map(({ clientId }) => clientId)) };
  });

export const readCommits = (bootstrap: string, groupId: string, signal: AbortSignal) =>
  keepAsking(bootstrap, 1000, signal, async (admin): Promise<Checkpoint> => {
    const offsets: number[] = [];
    const topics = await admin.fetchOffsets({ groupId });
    for (const { partition, offset } of topics.flatMap(({ partitions }) => partitions))
      offsets[partition] = Number(offset);
    return { at: Date.now(), offsets };
  });
