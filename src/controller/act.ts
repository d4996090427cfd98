import { keyOf, type Resource } from '../api/resource.ts';
import { KubeError } from '../kube/client.ts';
import { configMaps } from '../kube/kinds.ts';
import type { Action, Task } from '../model/action.ts';
import { BrokerError } from '../model/broker-error.ts';
import { findingOfBrokerProblem, stalled, waiting, type Finding } from '../model/finding.ts';
import { withoutValues } from '../model/wording.ts';
import { scaledToZeroMarkersOf } from '../observe/related-objects.ts';
import { mustStayAtZero, targetOfMarker } from '../plan/scaled-to-zero-marker.ts';
import type { ActionFailure } from '../plan/status.ts';
import type { ControllerContext } from './context.ts';
import { writeBroker } from './write-broker.ts';
import { writeChild } from './write-child.ts';

export interface Outcome {
  /** Something was written, or had changed under us, so the plan is out of date. */
  stale: boolean;
  failures: ActionFailure[];
}

async function perform(context: ControllerContext, resource: Resource, action: Action): Promise<Finding | undefined> {
  if ('observed' in action || 'child' in action) return writeChild(context, resource, action);
  if (action.do === 'ScaleTarget') await context.targets.scale(action.namespace, action.ref, action.replicas);
  else if (action.do === 'Wake') await context.targets.wake(action.namespace, action.ref);
  else await writeBroker(context, resource, action);
  return undefined;
}

const raced = (error: unknown) => error instanceof KubeError && (error.status === 409 || error.status === 404);

function findingOf(error: unknown): Finding {
  if (error instanceof BrokerError) return findingOfBrokerProblem(error);
  if (!(error instanceof KubeError)) throw error;
  const refused = [400, 403, 413, 422].includes(error.status) || error.message.includes('typed patch object');
  const message = withoutValues(error.message);
  return refused
    ? stalled('WorkloadRefused', `the API server refuses: ${message}`)
    : waiting('ApiUnavailable', message);
}

async function run(context: ControllerContext, resource: Resource, task: Task): Promise<Outcome> {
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

export async function act(context: ControllerContext, resource: Resource, tasks: Task[]): Promise<Outcome> {
  // Every task ends before an error is passed on, or the next reconcile would run beside it.
  const results = await Promise.allSettled(tasks.map((task) => run(context, resource, task)));
  const outcomes = results.map((result) => {
    if (result.status === 'rejected') throw result.reason;
    return result.value;
  });
  return { stale: outcomes.some(({ stale }) => stale), failures: outcomes.flatMap(({ failures }) => failures) };
}

/** For a resource that has gone. Resolves to false while a workload must sleep on. */
export async function wakeWhatItLeft({ cache, targets, kube, log }: ControllerContext, key: string): Promise<boolean> {
  const notes = scaledToZeroMarkersOf(cache, key);
  const due = notes.filter((note) => !mustStayAtZero(note, cache.resources.list()));
  for (const note of due) {
    const ref = targetOfMarker(note);
    if (ref) await targets.wake(note.metadata.namespace ?? '', ref);
    await kube.delete(configMaps, note.metadata, { uid: note.metadata.uid });
    log.info('released a workload that a deleted resource had left at zero', { resource: key, workload: ref?.name });
  }
  return due.length === notes.length;
}
