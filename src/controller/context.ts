import type { Tenancy } from '../api/tenancy.ts';
import type { KubeClient } from '../kube/client.ts';
import type { EventRecorder } from '../kube/events.ts';
import type { Logger } from '../telemetry/log.ts';
import type { Connections } from './connections.ts';
import type { LagSampler } from './lag/sampler.ts';
import type { Memories } from './memories.ts';
import type { Poller } from './poller.ts';
import type { SecretReader } from './secrets.ts';
import type { Targets } from './targets.ts';
import type { World } from './world.ts';

/** What a reconcile works with. Nothing in it needs to outlive the process. */
export interface Context {
  kube: KubeClient;
  world: World;
  secrets: SecretReader;
  targets: Targets;
  connections: Connections;
  poller: Poller;
  sampler: LagSampler;
  memories: Memories;
  events: EventRecorder;
  log: Logger;
  throttleRate: number;
  tenancy: Tenancy;
}
