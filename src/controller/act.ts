import { keyOf, type Resource } from '../api/resource.ts';
import { BrokerError } from '../brokers/broker.ts';
import { KubeError } from '../kube/client.ts';
import { configMaps } from '../kube/kinds.ts';
import type { Action, Task } from '../plan/action.ts';
import { fromBroker, stalled, waiting, type Finding } from '../plan/finding.ts';
import type { Failure } from '../plan/status.ts';
import { mustSleepOn, sleeperIn } from '../plan/sleep-note.ts';
import { withoutValues } from '../plan/wording.ts';
import type { Context } from './context.ts';
import { writeBroker } from './write-broker.ts';
import { writeChild } from './write-child.ts';

export interface Outcome {
  /** Something was written, or had changed under us, so the plan is out of date. */
  stale: boolean;
  failures: Failure[];
}

async function perform(context: Context, resource: Resource, action: Action): Promise<Finding | undefined> {
  if ('observed' in action || 'child' in action) return writeChild(context, resource, action);
  if (action.do === 'ScaleTarget') await context.targets.scale(action.namespace, action.ref, action.replicas);
  else if (action.do === 'Wake') await context.targets.wake(action.namespace, action.ref);
  else await writeBroker(context.connections.of(resource), context.memories.of(keyOf(resource)), resource, action);
  return undefined;
}

const raced = (error: unknown) => error instanceof KubeError && (error.status === 409 || error.status === 404);

function findingOf(error: unknown): Finding {
  if (error instanceof BrokerError) return fromBroker(error);
  if (!(error instanceof KubeError)) throw error;
  const refused = [400, 403, 413, 422].includes(error.status) || error.message.includes('typed patch object');
  const message = withoutValues(error.message);
  return refused
    ? stalled('WorkloadRefused', `the API server refuses: ${message}`)
    : waiting('ApiUnavailable', message);
}

async function run(context: Context, resource: Resource, task: Task): Promise<Outcome> {
  let stale = false;
  const failed = (finding: Finding) => ({ stale, failures: [{ eventType: task.eventType, finding }] });
  try {
    for (const action of task.actions) {
      const obstacle = await perform(context, resource, action);
      if (obstacle) return failed(obstacle);
      // These change nothing that a plan waits for.
      stale ||= action.do !== 'KeepOffsets' && !('trial' in action) && !('optional' in action);
      const about = { resource: keyOf(resource), eventType: task.eventType, action: action.do };
      context.log[action.note ? 'info' : 'debug'](action.note?.message ?? 'wrote', about);
      if (action.note) context.events.record(resource, action.note);
    }
    return { stale, failures: [] };
  } catch (error) {
    return raced(error) ? { stale: true, failures: [] } : failed(findingOf(error));
  }
}

export async function act(context: Context, resource: Resource, tasks: Task[]): Promise<Outcome> {
  // Every task ends before an error is passed on, or the next reconcile would run beside it.
  const results = await Promise.allSettled(tasks.map((task) => run(context, resource, task)));
  const outcomes = results.map((result) => {
    if (result.status === 'rejected') throw result.reason;
    return result.value;
  });
  return { stale: outcomes.some(({ stale }) => stale), failures: outcomes.flatMap(({ failures }) => failures) };
}

/** For a resource that has gone. Resolves to false while a workload must sleep on. */
export async function wakeWhatItLeft({ world, targets, kube, log }: Context, key: string): Promise<boolean> {
  const notes = world.sleepNotesOf(key);
  const due = notes.filter((note) => !mustSleepOn(note, world.resources.list()));
  for (const note of due) {
    const ref = sleeperIn(note);
    if (ref) await targets.wake(note.metadata.namespace ?? '', ref);
    await kube.delete(configMaps, note.metadata, { uid: note.metadata.uid });
    log.info('released a workload that a deleted resource had left at zero', { resource: key, workload: ref?.name });
  }
  return due.length === notes.length;
}
