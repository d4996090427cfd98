import type { Tenancy } from '../api/tenancy.ts';
import type { KubeClient } from '../kube/client.ts';
import type { EventRecorder } from '../kube/events.ts';
import type { Logger } from '../telemetry/log.ts';
import type { ClusterCache } from './cluster-cache.ts';
import type { Connections } from './connections.ts';
import type { LagSampler } from './lag/sampler.ts';
import type { Poller } from './poller.ts';
import type { ReconcileStates } from './reconcile-states.ts';
import type { SecretReader } from './secrets.ts';
import type { ScaleTargets } from './targets.ts';

/** What a reconcile works with. Nothing in it needs to outlive the process. */
export interface ControllerContext {
  kube: KubeClient;
  cache: ClusterCache;
  secrets: SecretReader;
  targets: ScaleTargets;
  connections: Connections;
  poller: Poller;
  sampler: LagSampler;
  states: ReconcileStates;
  events: EventRecorder;
  log: Logger;
  throttleRate: number;
  tenancy: Tenancy;
  /** The time, in milliseconds since 1970. */
  now: () => number;
}
