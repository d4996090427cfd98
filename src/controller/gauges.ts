/**
 * Registers the Prometheus gauges of resources and event types. Each gauge is computed at the time of the scrape, so a
 * series disappears together with its resource, and a figure that is unknown has no series.
 */
import { milliseconds } from '../api/duration.ts';
import type { Resource } from '../api/resource.ts';
import type { Recommendation } from '../model/recommendation.ts';
import { scalingOf } from '../plan/size.ts';
import type { Scaler } from '../scaling/scaler.ts';
import type { OperatorMetrics } from '../telemetry/metrics.ts';
import type { ControllerContext } from './context.ts';

const EVENT_TYPE_LABELS = ['namespace', 'name', 'event_type'] as const;

const labelsOf = ({ metadata: { namespace, name } }: Resource) => ({ namespace, name });

/** These gauges show the latest lag sample. */
function registerSampledGauges(metrics: OperatorMetrics, { sampler }: ControllerContext): void {
  const gauge = (
    name: string,
    help: string,
    figure: (recommendation: Recommendation, scaler: Scaler) => number | undefined,
  ) =>
    metrics.gauge(name, help, EVENT_TYPE_LABELS, function* () {
      for (const { resource, eventType, recommendation, scaler } of sampler.trackers()) {
        const value = recommendation && figure(recommendation, scaler);
        if (value !== undefined) yield { labels: { ...labelsOf(resource), event_type: eventType.name }, value };
      }
    });

  gauge('ocg_lag_records', 'Records that the group has not committed.', ({ lag }) => lag);
  gauge('ocg_lag_seconds', 'How long the oldest uncommitted record has waited.', ({ lagSeconds }) => lagSeconds);
  gauge('ocg_arrival_rate', 'Records that arrive in a second.', (_, { rates }) => rates.arrival);
  gauge('ocg_processing_rate', 'Records that are committed in a second.', (_, { rates }) => rates.processing);
  gauge('ocg_pod_capacity', 'Records that one pod can process in a second.', ({ capacity }) => capacity);
  gauge(
    'ocg_partition_skew',
    'The arrival rate of the busiest partition, divided by that of the average partition.',
    (_, { rates }) => rates.skew,
  );
}

/** These gauges show what is stored in the spec and the status of the cached resources. */
function registerStoredGauges(metrics: OperatorMetrics, { cache }: ControllerContext): void {
  const replicaGauge = (name: string, help: string, figure: 'replicas' | 'readyReplicas') =>
    metrics.gauge(name, help, EVENT_TYPE_LABELS, () =>
      cache.resources.list().flatMap((resource) =>
        (resource.status.eventTypes ?? []).map((eventType) => ({
          labels: { ...labelsOf(resource), event_type: eventType.name },
          value: eventType[figure],
        })),
      ),
    );

  replicaGauge('ocg_replicas', 'Pods that the workload asks for.', 'replicas');
  replicaGauge('ocg_ready_replicas', 'Pods that are ready.', 'readyReplicas');
  metrics.gauge('ocg_target_lag_seconds', 'How long a record may wait.', EVENT_TYPE_LABELS, () =>
    cache.resources.list().flatMap((resource) =>
      resource.spec.eventTypes
        .filter(({ paused }) => !paused)
        .map((eventType) => ({
          labels: { ...labelsOf(resource), event_type: eventType.name },
          value: milliseconds(scalingOf(eventType).targetLag) / 1000,
        })),
    ),
  );
  metrics.gauge('ocg_state', '1 for the reason that an event type has.', [...EVENT_TYPE_LABELS, 'reason'], () =>
    cache.resources.list().flatMap((resource) =>
      (resource.status.eventTypes ?? []).map(({ name, reason }) => ({
        labels: { ...labelsOf(resource), event_type: name, reason },
        value: 1,
      })),
    ),
  );
  metrics.gauge(
    'ocg_condition',
    '1 for the status that a condition has.',
    ['namespace', 'name', 'type', 'status', 'reason'],
    () =>
      cache.resources.list().flatMap((resource) =>
        (resource.status.conditions ?? []).map(({ type, status, reason }) => ({
          labels: { ...labelsOf(resource), type, status, reason },
          value: 1,
        })),
      ),
  );
}

export function registerGauges(metrics: OperatorMetrics, context: ControllerContext): void {
  registerSampledGauges(metrics, context);
  registerStoredGauges(metrics, context);
}
