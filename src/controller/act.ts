/** Carries out the tasks of a plan. Tasks run concurrently, and the actions of each task run in order until one fails. */
import { keyOf, type Resource } from '../api/resource.ts';
import type { Action, Task } from '../model/action.ts';
import type { Finding } from '../model/finding.ts';
import type { ActionFailure } from '../plan/status.ts';
import { findingOfFailedWrite, isLostRace, outdatesPlan } from './action-results.ts';
import type { ControllerContext } from './context.ts';
import { writeBroker } from './write-broker.ts';
import { writeChild } from './write-child.ts';

export interface ActResult {
  /** The plan is out of date, because something was written or an object had changed since it was observed. */
  stale: boolean;
  failures: ActionFailure[];
}

/** Resolves to a finding if something prevents the action, and rejects if a server refuses it. */
async function perform(context: ControllerContext, resource: Resource, action: Action): Promise<Finding | undefined> {
  if ('observed' in action || 'child' in action) return writeChild(context, resource, action);
  switch (action.do) {
    case 'ScaleTarget':
      await context.targets.scale(action.namespace, action.ref, action.replicas);
      break;
    case 'ScaleTargetUpFromZero':
      await context.targets.scaleUpFromZero(action.namespace, action.ref);
      break;
    default:
      await writeBroker(context, resource, action);
  }
  return undefined;
}

/** Logs an action that has succeeded, and records its Kubernetes event if it has one. */
function announce({ log, events }: ControllerContext, resource: Resource, task: Task, action: Action): void {
  const fields = { resource: keyOf(resource), eventType: task.eventType, action: action.do };
  const event = action.event;
  if (event) {
    log.info(event.message, fields);
    events.record(resource, event);
  } else {
    log.debug('wrote', fields);
  }
}

async function runTask(context: ControllerContext, resource: Resource, task: Task): Promise<ActResult> {
  let stale = false;
  const failed = (finding: Finding) => ({ stale, failures: [{ eventType: task.eventType, finding }] });
  try {
    for (const action of task.actions) {
      const obstacle = await perform(context, resource, action);
      if (obstacle) return failed(obstacle);
      if (outdatesPlan(action)) stale = true;
      announce(context, resource, task, action);
    }
    return { stale, failures: [] };
  } catch (error) {
    if (isLostRace(error)) return { stale: true, failures: [] };
    const finding = findingOfFailedWrite(error);
    if (!finding) throw error;
    return failed(finding);
  }
}

export async function act(context: ControllerContext, resource: Resource, tasks: Task[]): Promise<ActResult> {
  // An error is thrown only after every task has ended. Otherwise the next reconcile could overlap with a task of this one.
  const settled = await Promise.allSettled(tasks.map((task) => runTask(context, resource, task)));
  const results = settled.map((result) => {
    if (result.status === 'rejected') throw result.reason;
    return result.value;
  });
  return { stale: results.some(({ stale }) => stale), failures: results.flatMap(({ failures }) => failures) };
}
