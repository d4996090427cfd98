/** Builds the `ControllerContext` of one operator process. Its edges are fakes over a `World`, and the rest is real. */
import { groupIdOf, topicsOf } from '../../../src/api/resource.ts';
import { Tenancy } from '../../../src/api/tenancy.ts';
import { ReconcileStates } from '../../../src/controller/reconcile-states.ts';
import { SecretReader } from '../../../src/controller/secrets.ts';
import { ScaleTargets } from '../../../src/controller/targets.ts';
import { childrenOf } from '../../../src/observe/related-objects.ts';
import { eventTypeOf } from '../../../src/plan/children/naming.ts';
import { chosenReplicas } from '../../../src/plan/children/workload.ts';
import { adminClientOver } from './admin-client.ts';
import { StaleCache } from './cache.ts';
import { kubeClientOver } from './kube-client.ts';

const ignore = () => undefined;
export const SILENT_LOG = { debug: ignore, info: ignore, warn: ignore, error: ignore, child: () => SILENT_LOG };

const TRUSTS_ALL = new Tenancy({ trusted: ['*'], addresses: '', addressesByNamespace: {} });
const IDLE = { replicas: 0, why: 'idle', state: { reason: 'KeepingUp', message: '' }, lag: 0, lagSeconds: 0 };

/** Recommends what the test has set, and otherwise one pod while records wait and none while they do not. */
function scriptedSampler(world, cache) {
  function recommend(resource, eventType) {
    const workload = childrenOf(cache, resource).find((it) => it.spec && eventTypeOf(it) === eventType.name);
    const groupId = groupIdOf(resource, eventType);
    const recordsWait = topicsOf(eventType).some((topic) => world.kafka.backlog({ groupId, topic }).records > 0);
    return { ...IDLE, from: workload && chosenReplicas(workload), replicas: recordsWait ? 1 : 0 };
  }
  return {
    track: ignore,
    forget: ignore,
    offsetFindingsFor: () => new Map(),
    recommendationsFor: (resource) =>
      world.recommendations ?? new Map(resource.spec.eventTypes.map((it) => [it.name, recommend(resource, it)])),
  };
}

/** `send(write, perform)` queues a write, and resolves to the result of `perform` once the world has let it happen. */
export function contextOver(world, send) {
  const kube = kubeClientOver(world.kube, send);
  const cache = new StaleCache(world.kube);
  const connect = ({ spec }) => adminClientOver(world.kafka, spec, send);
  const recordedEvents = [];
  return {
    kube,
    cache,
    secrets: new SecretReader(kube),
    targets: new ScaleTargets(kube),
    connections: {
      acquire: connect,
      of: connect,
      borrow: (resource, _credentials, use) => use(connect(resource)),
      release: ignore,
    },
    poller: { watch: ignore, forget: ignore },
    sampler: scriptedSampler(world, cache),
    producers: { track: () => world.producerFaults, forget: ignore },
    states: new ReconcileStates(),
    events: { recorded: recordedEvents, record: (_resource, event) => recordedEvents.push(event) },
    log: SILENT_LOG,
    throttleRate: 1000,
    tenancy: TRUSTS_ALL,
    now: () => world.kafka.now,
  };
}
