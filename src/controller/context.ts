/** The clients, caches and settings that a reconcile works with. Tests replace those that do I/O. */
import type { Tenancy } from '../api/tenancy.ts';
import type { KubeClient } from '../kube/client.ts';
import type { EventRecorder } from '../kube/events.ts';
import type { Logger } from '../telemetry/log.ts';
import type { ClusterCache } from './cluster-cache.ts';
import type { AdminConnections } from './connections.ts';
import type { LagSampler } from './lag/sampler.ts';
import type { Poller } from './poller.ts';
import type { ProducerSampler } from './producers/sampler.ts';
import type { ReconcileStates } from './reconcile-states.ts';
import type { SecretReader } from './secrets.ts';
import type { ScaleTargets } from './targets.ts';

/** Nothing in the context needs to outlive the process. */
export interface ControllerContext {
  kube: KubeClient;
  cache: ClusterCache;
  secrets: SecretReader;
  targets: ScaleTargets;
  connections: AdminConnections;
  poller: Poller;
  sampler: LagSampler;
  producers: ProducerSampler;
  states: ReconcileStates;
  events: EventRecorder;
  log: Logger;
  /** The bytes per second at which replicas may be copied, or 0 for no limit. */
  throttleRate: number;
  dispatcherImage?: string | undefined;
  tenancy: Tenancy;
  /** The time, in milliseconds since 1970. */
  now: () => number;
}
