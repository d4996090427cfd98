import { plan } from '../plan/plan.ts';
import { statusOf } from '../plan/status.ts';
import { act, wakeWhatItLeft } from './act.ts';
import { hasGaps } from './broker-view.ts';
import type { Context } from './context.ts';
import { forget, observe } from './observe.ts';
import { report } from './report.ts';

/** Enough for a new resource: its topics, its workloads, the pod of a Global one, and a last look. */
const MAX_PASSES = 5;
const RETRY_MS = 5000;
const CONFLICT_MS = 250;

/** Observes, plans and acts until nothing is left to do, then reports. Resolves to the delay until its next run. */
export async function reconcile(context: Context, key: string): Promise<number> {
  for (let pass = 1; ; pass++) {
    const resource = context.world.resource(key);
    if (!resource || resource.metadata.deletionTimestamp) {
      forget(context, key);
      return (await wakeWhatItLeft(context, key)) ? Infinity : RETRY_MS;
    }
    const observed = await observe(context, resource);
    const planned = plan(observed);
    context.memories.learn(key, observed, planned);
    const { stale, failures } = await act(context, resource, planned.tasks);
    if (stale && pass < MAX_PASSES) continue;

    if (!(await report(context, resource, statusOf(observed, planned, failures)))) return CONFLICT_MS;
    const unsettled = stale || failures.length > 0 || (observed.broker.value && hasGaps(observed.broker.value));
    return Math.min(unsettled ? RETRY_MS : Infinity, planned.reviewAt - observed.now);
  }
}
