/** Stores what this process remembers of each resource from one reconcile to the next. */
import QuickLRU from 'quick-lru';
import type { Observation } from '../model/observation.ts';
import type { AppliedWorkload, MemberProcesses, ReconcileState } from '../model/reconcile-state.ts';
import { idleGroups, namespacedGroupsWrittenBy, timersAfter, topicsStoredAsCreated } from '../plan/next-state.ts';
import type { Plan } from '../plan/plan.ts';

/** These limits only bound the memory that deleted resources can leave behind. */
const MAX_REMEMBERED_CLAIMS = 10_000;
const MAX_REMEMBERED_GRANTS = 100_000;

/** The planner only reads the state. The code that carries out actions also records in it what it has written. */
export interface MutableReconcileState extends ReconcileState {
  applied: Map<string, AppliedWorkload>;
  createdTopics: Map<string, string>;
  offsetRenewals: Map<string, { mark: string; renewAt: number }>;
  configWrites: Map<string, { count: number; at: number }>;
}

export class ReconcileStates {
  readonly #byResource = new Map<string, MutableReconcileState>();
  /**
   * For each claim, the pod process to which each group member belongs. An entry outlives its resource, so that a resource
   * which replaces the deleted one recognises the member that was left behind.
   */
  readonly #memberProcesses = new QuickLRU<string, MemberProcesses>({ maxSize: MAX_REMEMBERED_CLAIMS });
  /** The namespaces and groups for which this process has written a workload, as `namespacedGroupOf` names them. */
  readonly #grants = new QuickLRU<string, true>({ maxSize: MAX_REMEMBERED_GRANTS });

  of(key: string): MutableReconcileState {
    const state = this.#byResource.get(key) ?? {
      applied: new Map(),
      timerStarts: new Map(),
      offsetRenewals: new Map(),
      configWrites: new Map(),
      createdTopics: new Map(),
      trustedClaims: this.#grants,
      memberProcesses: this.#memberProcesses,
    };
    this.#byResource.set(key, state);
    return state;
  }

  /** Remembers what a plan has found, and forgets what has lapsed. Call this before the plan is carried out. */
  update(key: string, observed: Observation, planned: Plan): void {
    const state = this.of(key);
    state.timerStarts = timersAfter(observed, planned);
    for (const [claim, processes] of planned.memberProcesses) {
      if (processes.size > 0) this.#memberProcesses.set(claim, processes);
      else this.#memberProcesses.delete(claim);
    }
    for (const grant of namespacedGroupsWrittenBy(planned)) this.#grants.set(grant, true);
    for (const topic of topicsStoredAsCreated(observed)) state.createdTopics.delete(topic);
    const idle = idleGroups(observed);
    for (const groupId of state.offsetRenewals.keys()) {
      if (!idle.includes(groupId)) state.offsetRenewals.delete(groupId);
    }
  }

  forget(key: string): void {
    this.#byResource.delete(key);
  }
}
