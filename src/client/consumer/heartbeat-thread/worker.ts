/**
 * The entry point of the heartbeat thread, which `thread.ts` starts by its path. It loads the Kafka protocol only when
 * the first heartbeat is needed, so that it takes little memory until then.
 */
import { setTimeout as sleep } from 'node:timers/promises';
import { parentPort, workerData } from 'node:worker_threads';
import type { ClientConnectionOptions, PodConnectionConfig } from '../../connection.ts';
import type { MemberIdentity } from '../membership.ts';
import { monotonicMs, SharedTimes } from './shared-times.ts';

export interface WorkerData {
  times: SharedArrayBuffer;
  /** If the main thread is blocked for longer, the process counts as hung and its session is allowed to expire. */
  maxBlockMs: number;
  options: Omit<ClientConnectionOptions, 'log'>;
  pod: PodConnectionConfig;
}

/** The main thread counts as blocked once it has missed several of its ticks. */
const BLOCKED_AFTER_MS = 1000;
const HEARTBEAT_INTERVAL_MS = 500;

const { times: buffer, maxBlockMs, options, pod } = workerData as WorkerData;
const times = new SharedTimes(buffer);
const member: { identity?: MemberIdentity | undefined } = {};
let sendHeartbeat: ((identity: MemberIdentity) => Promise<boolean>) | undefined;

parentPort?.on('message', (identity: MemberIdentity | undefined) => {
  member.identity = identity;
});

for (;;) {
  await sleep(HEARTBEAT_INTERVAL_MS);
  const blockedMs = monotonicMs() - times.get('tickedAt');
  const { identity } = member;
  if (!identity || blockedMs < BLOCKED_AFTER_MS || blockedMs > maxBlockMs) continue;

  sendHeartbeat ??= (await import('./sender.ts')).heartbeatSender(options, pod);
  const sentAt = monotonicMs();
  const sentAtWallClock = Date.now();
  if (!(await sendHeartbeat(identity))) continue;
  times.set('lastContactAt', sentAt);
  times.set('lastContactWallClock', sentAtWallClock);
}
