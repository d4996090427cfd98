/** The producer and the observer of a group, which run beside the faults through kafkajs' public API. */
import { setTimeout as sleep } from 'node:timers/promises';
import { kafkaClient, produce } from '../sandbox/traffic.ts';
import { eventually } from '../sandbox/wait.ts';
import type { Roll } from './check-failover.ts';
import type { Numbered } from './check-order.ts';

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

/** Asks for the members of a classic group ten times a second. */
export async function callRolls(bootstrap: string, groupId: string, signal: AbortSignal): Promise<Roll[]> {
  const rolls: Roll[] = [];
  const newAdmin = () => kafkaClient(bootstrap).admin({ retry: { retries: 0 } });
  let admin = newAdmin();
  while (!signal.aborted) {
    const at = Date.now();
    try {
      const { groups } = await admin.describeGroups([groupId]);
      rolls.push({ at, clients: groups.flatMap(({ members }) => members.map(({ clientId }) => clientId)) });
    } catch {
      await admin.disconnect();
      admin = newAdmin();
    }
    await sleep(PAUSE_MS);
  }
  await admin.disconnect();
  return rolls;
}
