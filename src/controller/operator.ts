import type { Tenancy } from '../api/tenancy.ts';
import type { KubeClient } from '../kube/client.ts';
import { EventRecorder } from '../kube/events.ts';
import { WorkQueue } from '../kube/queue.ts';
import type { WriteGate } from '../model/write-gate.ts';
import type { Logger } from '../telemetry/log.ts';
import type { Metrics } from '../telemetry/metrics.ts';
import { ClusterCache, type WatchScope } from './cluster-cache.ts';
import { Connections } from './connections.ts';
import type { ControllerContext } from './context.ts';
import { registerGauges } from './gauges.ts';
import { LagSampler } from './lag/sampler.ts';
import { Poller } from './poller.ts';
import { ReconcileStates } from './reconcile-states.ts';
import { reconcile } from './reconcile.ts';
import { reportLag } from './report.ts';
import { SecretReader } from './secrets.ts';
import { ScaleTargets } from './targets.ts';

/** A reconcile mostly waits, and those that run together share broker requests. */
const CONCURRENCY = 32;

export interface Operator {
  ready(): boolean;
  /** Resolves once the reconciles under way have ended. Consumers run on as they are. */
  stop(): Promise<void>;
}

export interface Limits extends WatchScope {
  gate: WriteGate;
  tenancy: Tenancy;
  /** Bytes a second for copying replicas; 0 for no limit. */
  throttleRate: number;
}

export function startOperator(
  kube: KubeClient,
  log: Logger,
  metrics: Metrics,
  { gate, tenancy, throttleRate, ...scope }: Limits,
): Operator {
  const queue: WorkQueue = new WorkQueue({
    concurrency: CONCURRENCY,
    metrics,
    onError: (resource, error) => log.error('reconcile failed', { resource, error }),
    async work(key) {
      const again = await reconcile(context, key);
      if (again < Infinity) queue.addAfter(key, again);
    },
  });
  const lagQueue = new WorkQueue({
    concurrency: 4,
    onError: (resource, error) => log.warn('could not store lag', { resource, error }),
    work: (key) => reportLag(context, key),
  });
  const enqueue = (key: string) => queue.add(key);
  const cache = new ClusterCache(kube, scope, log, enqueue);
  const context: ControllerContext = {
    kube,
    cache,
    log,
    throttleRate,
    tenancy,
    now: Date.now,
    secrets: new SecretReader(kube),
    targets: new ScaleTargets(kube),
    connections: new Connections(tenancy, gate, log, metrics),
    poller: new Poller(enqueue, log, metrics),
    sampler: new LagSampler(cache, enqueue, (key) => lagQueue.add(key), log),
    events: new EventRecorder(kube, log),
    states: new ReconcileStates(),
  };
  registerGauges(metrics, context);

  let started = false;
  void cache.start().then(() => {
    started = true;
    queue.start();
    lagQueue.start();
    log.info('started');
  });

  return {
    ready: () => started,
    async stop() {
      context.sampler.stop();
      context.poller.stop();
      cache.stop();
      await Promise.all([queue.stop(), lagQueue.stop()]);
      await Promise.all([context.events.flush(), context.connections.close()]);
    },
  };
}
