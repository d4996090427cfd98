/** The reconcile loop for one OrderedConsumerGroup: it observes, plans, acts, and reports the result in status. */
import type { Resource } from '../api/resource.ts';
import { KubeError } from '../kube/client.ts';
import { waiting } from '../model/finding.ts';
import type { Observation } from '../model/observation.ts';
import { lacksOffsets } from '../observe/broker.ts';
import { withReplies } from '../observe/inquire.ts';
import { plan, type Plan } from '../plan/plan.ts';
import { failedStatus, statusOf } from '../plan/status.ts';
import { act, type ActResult } from './act.ts';
import { expireCheckpoint, saveCheckpoint } from './checkpoints.ts';
import type { ControllerContext } from './context.ts';
import { forget, inquiryConnectionsFor, observe } from './observe.ts';
import { releaseTargetsOf } from './release-targets.ts';
import { report } from './report.ts';

/** This is enough for a new resource to get its topics, its workloads and a Global pod, and to be observed once more. */
const MAX_PASSES = 5;
/** The delay before another attempt at work that no watch or poll would bring up again. */
const RETRY_MS = 5000;
/** After a conflict on status, this gives the cache time to receive the newer resource. */
const CONFLICT_MS = 250;

/** A reconcile is repeated when the plan's next timer is due, and sooner if it has left work undone. */
function requeueDelay({ broker, now }: Observation, { requeueAt }: Plan, { stale, failures }: ActResult): number {
  const hasFailedRead = broker.value !== undefined && lacksOffsets(broker.value);
  const isUnfinished = stale || failures.length > 0 || hasFailedRead;
  return Math.min(isUnfinished ? RETRY_MS : Infinity, requeueAt - now);
}

/** Observes, plans and acts until nothing is left to do, and then reports. */
async function converge(context: ControllerContext, key: string): Promise<number> {
  for (let pass = 1; ; pass++) {
    // The cache enqueues a namespace's resources once it has synced.
    if (!context.cache.hasSynced(key)) return Infinity;
    const resource = context.cache.resource(key);
    if (!resource || resource.metadata.deletionTimestamp) {
      forget(context, key);
      const isReleased = await releaseTargetsOf(context, key);
      return isReleased ? expireCheckpoint(context, key) : RETRY_MS;
    }
    const observed = await observe(context, resource);
    const planned = await withReplies(observed, inquiryConnectionsFor(context, resource), () => plan(observed));
    context.states.update(key, observed, planned);
    const { stale, failures } = await act(context, resource, planned.tasks);
    if (stale && pass < MAX_PASSES) continue;

    const refusal = await saveCheckpoint(context, resource, statusOf(observed, planned, failures));
    if (refusal) failures.push({ finding: refusal });
    const isStored = await report(context, resource, statusOf(observed, planned, failures));
    return isStored ? requeueDelay(observed, planned, { stale, failures }) : CONFLICT_MS;
  }
}

/**
 * Replaces the conditions after an error. Otherwise a resource that the operator can no longer reconcile would go on
 * showing `Ready`.
 */
async function reportFailure(context: ControllerContext, resource: Resource, error: unknown): Promise<void> {
  const cause = error instanceof KubeError ? `the API server answers ${error.status}` : 'an error stops it';
  const finding = waiting('ReconcileFailed', `the operator cannot serve this resource, since ${cause}: see its log`);
  // If this fails too, the first error is the one worth logging.
  await report(context, resource, failedStatus(resource, finding, context.now())).catch(() => undefined);
}

/** Resolves to the milliseconds after which the resource must be reconciled again even if nothing changes, or to `Infinity`. */
export async function reconcile(context: ControllerContext, key: string): Promise<number> {
  try {
    return await converge(context, key);
  } catch (error) {
    const resource = context.cache.resource(key);
    if (resource) await reportFailure(context, resource, error);
    throw error;
  }
}
