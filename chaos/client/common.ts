/** What the faults of the library share: numbered records, a consumer that can be held up, and the verdict. */
import type { Admin } from 'kafkajs';
import { kafkaClient, produce } from '../../sandbox/traffic.ts';
import { eventually, PATIENT, waitFor } from '../../sandbox/wait.ts';
import { consume, type ConsumerOptions } from '../../src/client/index.ts';

export interface ClientVerdict {
  /** The records that the log holds in the end. Only they are judged. */
  records: number;
  lost: number;
  repeated: number;
  reordered: number;
}

export const isSound = ({ records, lost, repeated, reordered }: ClientVerdict) =>
  records > 0 && lost + repeated + reordered === 0;

const ignore = () => undefined;
export const quiet = { info: ignore, warn: ignore, error: ignore };

export function judge(due: string[], handled: string[]): ClientVerdict {
  const places = new Map(due.map((value, index) => [value, index]));
  const all = handled.flatMap((value) => places.get(value) ?? []);
  const firsts = [...new Set(all)];
  const reordered = firsts.filter((place, at) => place < (firsts[at - 1] ?? -1)).length;
  return { records: due.length, lost: due.length - firsts.length, repeated: all.length - firsts.length, reordered };
}

export async function withAdmin<T>(bootstrap: string, use: (admin: Admin) => Promise<T>): Promise<T> {
  const attempt = async () => {
    const admin = kafkaClient(bootstrap).admin();
    try {
      await admin.connect();
      return await use(admin);
    } finally {
      await admin.disconnect();
    }
  };
  return eventually(attempt, PATIENT);
}

export async function createTopic(bootstrap: string, topic: string): Promise<void> {
  const topics = [{ topic, numPartitions: 1, replicationFactor: 1 }];
  await withAdmin(bootstrap, (admin) => admin.createTopics({ topics, waitForLeaders: false }));
}

/** They all have one key, so their order must hold. */
export async function sendValues(bootstrap: string, topic: string, prefix: string, count: number): Promise<string[]> {
  const values = Array.from({ length: count }, (_, index) => `${prefix}-${index}`);
  const messages = values.map((value) => ({ key: 'key', value }));
  await produce(bootstrap, topic, messages);
  return values;
}

/** It fetches, and then handles nothing until `open` is called. So it has a backlog in hand. */
export function heldConsumer(bootstrapServers: string, topic: string, options: ConsumerOptions = {}) {
  const gate = Promise.withResolvers<undefined>();
  const stopping = new AbortController();
  const handled: string[] = [];
  let isHeld = false;
  const handle = async ({ value }: { value: Buffer | null }) => {
    isHeld = true;
    await gate.promise;
    handled.push(String(value));
  };
  const usual = { bootstrapServers, topic, groupId: topic, log: quiet, handleSignals: false, signal: stopping.signal };
  const done = consume(handle, { ...usual, ...options });
  const open = () => gate.resolve(undefined);
  return {
    handled,
    open,
    untilHeld: () => Promise.race([done, waitFor('the first record', () => isHeld, PATIENT)]),
    /** A record that never comes is left to the verdict. */
    untilHandled: (value: string | undefined) =>
      Promise.race([done, waitFor('the last record', () => handled.includes(value ?? ''), PATIENT).catch(ignore)]),
    stop() {
      open();
      stopping.abort();
      return done;
    },
  };
}
