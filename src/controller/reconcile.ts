import type { Resource } from '../api/resource.ts';
import { KubeError } from '../kube/client.ts';
import { waiting } from '../model/finding.ts';
import { lacksOffsets } from '../observe/broker.ts';
import { withReplies } from '../observe/inquire.ts';
import { plan } from '../plan/plan.ts';
import { failedStatus, statusOf } from '../plan/status.ts';
import { act, wakeWhatItLeft } from './act.ts';
import { expireCheckpoint, saveCheckpoint } from './checkpoints.ts';
import type { ControllerContext } from './context.ts';
import { forget, inquiryConnectionsFor, observe } from './observe.ts';
import { report } from './report.ts';

/** Enough for a new resource: its topics, its workloads, the pod of a Global one, and a last look. */
const MAX_PASSES = 5;
const RETRY_MS = 5000;
const CONFLICT_MS = 250;

/** Observes, plans and acts until nothing is left to do, then reports. Resolves to the delay until its next run. */
async function converge(context: ControllerContext, key: string): Promise<number> {
  for (let pass = 1; ; pass++) {
    // The cache enqueues a namespace's resources once it has synced.
    if (!context.cache.hasSynced(key)) return Infinity;
    const resource = context.cache.resource(key);
    if (!resource || resource.metadata.deletionTimestamp) {
      forget(context, key);
      return (await wakeWhatItLeft(context, key)) ? expireCheckpoint(context, key) : RETRY_MS;
    }
    const observed = await observe(context, resource);
    const planned = await withReplies(observed, inquiryConnectionsFor(context, resource), () => plan(observed));
    context.states.update(key, observed, planned);
    const { stale, failures } = await act(context, resource, planned.tasks);
    if (stale && pass < MAX_PASSES) continue;

    const refusal = await saveCheckpoint(context, resource, statusOf(observed, planned, failures));
    if (refusal) failures.push({ finding: refusal });
    if (!(await report(context, resource, statusOf(observed, planned, failures)))) return CONFLICT_MS;
    const unsettled = stale || failures.length > 0 || (observed.broker.value && lacksOffsets(observed.broker.value));
    return Math.min(unsettled ? RETRY_MS : Infinity, planned.reviewAt - observed.now);
  }
}

/** The last status must not stand for a resource that the operator can no longer serve. */
async function reportFailure(context: ControllerContext, resource: Resource, error: unknown): Promise<void> {
  const cause = error instanceof KubeError ? `the API server answers ${error.status}` : 'an error stops it';
  const finding = waiting('ReconcileFailed', `the operator cannot serve this resource, since ${cause}: see its log`);
  // If this fails too, the first error is the one worth logging.
  await report(context, resource, failedStatus(resource, finding, context.now())).catch(() => undefined);
}

export async function reconcile(context: ControllerContext, key: string): Promise<number> {
  try {
    return await converge(context, key);
  } catch (error) {
    const resource = context.cache.resource(key);
    if (resource) await reportFailure(context, resource, error);
    throw error;
  }
}
