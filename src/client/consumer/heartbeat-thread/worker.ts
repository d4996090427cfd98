/** The heartbeat thread. It loads the protocol only when it is first needed, so that it takes little memory until then. */
import { setTimeout as sleep } from 'node:timers/promises';
import { parentPort, workerData } from 'node:worker_threads';
import type { ConnectionChoices, PodAccess } from '../../connection.ts';
import type { Identity } from '../membership.ts';
import { monotonicMs, SharedTimes } from './shared-times.ts';

export interface WorkerData {
  times: SharedArrayBuffer;
  /** After this, the process is taken for hung, and its session is left to end. */
  longestBlockMs: number;
  choices: Omit<ConnectionChoices, 'log'>;
  pod: PodAccess;
}

const BLOCKED_AFTER_MS = 1000;
const BEAT_EVERY_MS = 500;

const { times: buffer, longestBlockMs, choices, pod } = workerData as WorkerData;
const times = new SharedTimes(buffer);
const member: { identity?: Identity | undefined } = {};
let beat: ((identity: Identity) => Promise<boolean>) | undefined;

parentPort?.on('message', (identity: Identity | undefined) => (member.identity = identity));

for (;;) {
  await sleep(BEAT_EVERY_MS);
  const blockedMs = monotonicMs() - times.get('tickedAt');
  const { identity } = member;
  if (!identity || blockedMs < BLOCKED_AFTER_MS || blockedMs > longestBlockMs) continue;

  beat ??= (await import('./sender.ts')).heartbeatSender(choices, pod);
  const sentAt = monotonicMs();
  const sentOn = Date.now();
  if (!(await beat(identity))) continue;
  times.set('heardAt', sentAt);
  times.set('heardOn', sentOn);
}
