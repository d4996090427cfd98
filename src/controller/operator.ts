/** Puts the controller together from its work queues, caches, poller and lag sampler, and starts it. Only the leader does this. */
import type { Tenancy } from '../api/tenancy.ts';
import type { KubeClient } from '../kube/client.ts';
import { EventRecorder } from '../kube/events.ts';
import { WorkQueue } from '../kube/queue.ts';
import type { WriteGate } from '../model/write-gate.ts';
import type { Logger } from '../telemetry/log.ts';
import type { OperatorMetrics } from '../telemetry/metrics.ts';
import { ClusterCache, type WatchScope } from './cluster-cache.ts';
import { AdminConnections } from './connections.ts';
import type { ControllerContext } from './context.ts';
import { registerGauges } from './gauges.ts';
import { LagSampler } from './lag/sampler.ts';
import { Poller } from './poller.ts';
import { ProducerSampler } from './producers/sampler.ts';
import { ReconcileStates } from './reconcile-states.ts';
import { reconcile } from './reconcile.ts';
import { reportLag } from './report.ts';
import { SecretReader } from './secrets.ts';
import { ScaleTargets } from './targets.ts';

/** This can be high, because a reconcile mostly waits, and concurrent reconciles share their broker requests. */
const RECONCILE_CONCURRENCY = 32;
/** Storing new lag figures is a single write of status, and is never urgent. */
const LAG_REPORT_CONCURRENCY = 4;

export interface RunningOperator {
  /** Whether the caches have synced, so that resources are being reconciled. */
  ready(): boolean;
  /** Resolves once the reconciles under way have ended. The consumers' pods keep running. */
  stop(): Promise<void>;
}

export interface OperatorOptions extends WatchScope {
  /** Lets writes through only while this process is the leader. */
  gate: WriteGate;
  tenancy: Tenancy;
  /** The bytes per second at which replicas may be copied, or 0 for no limit. */
  throttleRate: number;
  /** Whether records are sampled to check their producers. */
  checksProducers: boolean;
  dispatcherImage: string | undefined;
}

export function startOperator(
  kube: KubeClient,
  log: Logger,
  metrics: OperatorMetrics,
  { gate, tenancy, throttleRate, dispatcherImage, checksProducers, ...scope }: OperatorOptions,
): RunningOperator {
  const queue: WorkQueue = new WorkQueue({
    concurrency: RECONCILE_CONCURRENCY,
    metrics,
    onError: (resource, error) => log.error('reconcile failed', { resource, error }),
    async work(key) {
      const requeueAfterMs = await reconcile(context, key);
      if (requeueAfterMs < Infinity) queue.addAfter(key, requeueAfterMs);
    },
  });
  const lagQueue = new WorkQueue({
    concurrency: LAG_REPORT_CONCURRENCY,
    onError: (resource, error) => log.warn('could not store lag', { resource, error }),
    work: (key) => reportLag(context, key),
  });
  const enqueue = (key: string, isUrgent = false) => (isUrgent ? queue.addUrgently(key) : queue.add(key));
  const cache = new ClusterCache(kube, scope, log, enqueue);
  const sampler = new LagSampler(cache, enqueue, (key) => lagQueue.add(key), log);
  const context: ControllerContext = {
    kube,
    cache,
    log,
    throttleRate,
    dispatcherImage,
    tenancy,
    now: Date.now,
    secrets: new SecretReader(kube),
    targets: new ScaleTargets(kube),
    connections: new AdminConnections(tenancy, gate, log, metrics),
    poller: new Poller(enqueue, log, metrics),
    sampler,
    producers: new ProducerSampler({ isEnabled: checksProducers, lag: sampler, enqueue, log, now: Date.now }),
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
      context.producers.stop();
      context.poller.stop();
      cache.stop();
      await Promise.all([queue.stop(), lagQueue.stop()]);
      await Promise.all([context.events.flush(), context.connections.close()]);
    },
  };
}
