/** Faults aimed at the leading replica of the operator. */
import type { Operator } from '../sandbox/operator.ts';
import type { Sandbox } from '../sandbox/sandbox.ts';
import { eventually, PATIENT, waitFor } from '../sandbox/wait.ts';

export type Ending = 'stop' | 'kill' | 'freeze';
export const TAKE_OVER_WITHIN_S: Record<Ending, number> = { stop: 3, kill: 20, freeze: 20 };

/** As a kubelet would. */
export async function restartEnded(replicas: Operator[]): Promise<void> {
  for (const replica of replicas) {
    await eventually(() => (replica.pid === undefined ? replica.start({ standby: true }) : undefined), PATIENT);
  }
}

/** Ends the leader, and gives the seconds until the other replica serves resources. Both run again afterwards. */
export async function depose({ replicas }: Sandbox, ending: Ending): Promise<number> {
  const findLeader = async () => {
    await restartEnded(replicas);
    const leads = await Promise.all(replicas.map((replica) => replica.leads()));
    return replicas[leads.indexOf(true)];
  };
  const leader = await waitFor('a leader', findLeader, PATIENT);
  const began = performance.now();
  leader.signal(({ stop: 'SIGTERM', kill: 'SIGKILL', freeze: 'SIGSTOP' } as const)[ending]);
  await waitFor('the other replica to lead', () => replicas.find((it) => it !== leader)?.leads(), PATIENT);
  const seconds = (performance.now() - began) / 1000;

  leader.signal('SIGCONT');
  await waitFor('the old leader to exit', () => leader.pid === undefined, PATIENT);
  await restartEnded(replicas);
  return seconds;
}

/** Leaves the first replica alone and leading. */
export async function dropStandby({ replicas: [first, ...others] }: Sandbox): Promise<void> {
  for (const replica of others) await replica.stop();
  if (!first) return;
  await restartEnded([first]);
  await waitFor('the first replica to lead', first.leads, PATIENT);
}
