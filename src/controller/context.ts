import type { KubeClient } from '../kube/client.ts';
import type { EventRecorder } from '../kube/events.ts';
import type { Applied, Observation } from '../plan/observation.ts';
import type { Logger } from '../telemetry/log.ts';
import type { BrokerWatch } from './broker-watch.ts';
import type { Connections } from './connections.ts';
import type { LagSampler } from './lag-sampler.ts';
import type { World } from './world.ts';

/** What a reconcile works with. Nothing in it needs to outlive the process. */
export interface Context {
  kube: KubeClient;
  world: World;
  connections: Connections;
  brokerWatch: BrokerWatch;
  sampler: LagSampler;
  events: EventRecorder;
  log: Logger;
  /** By resource, then by workload UID. */
  applied: Map<string, Map<string, Applied>>;
  /** By resource. */
  suspected: Map<string, Observation['suspected']>;
}
