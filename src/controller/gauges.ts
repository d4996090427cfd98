import { milliseconds } from '../api/duration.ts';
import type { Resource } from '../api/resource.ts';
import type { Recommendation } from '../model/recommendation.ts';
import { scalingOf } from '../plan/size.ts';
import type { Scaler } from '../scaling/scaler.ts';
import type { Metrics } from '../telemetry/metrics.ts';
import type { ControllerContext } from './context.ts';

const named = ({ metadata: { namespace, name } }: Resource) => ({ namespace, name });

/** Each is read at the scrape, so a series goes when its resource does, and an unknown figure has none. */
export function registerGauges(metrics: Metrics, { cache, sampler }: ControllerContext): void {
  const perEventType = ['namespace', 'name', 'event_type'] as const;
  const advised = (
    name: string,
    help: string,
    figure: (recommendation: Recommendation, scaler: Scaler) => number | undefined,
  ) =>
    metrics.gauge(name, help, perEventType, function* () {
      for (const { resource, eventType, recommendation, scaler } of sampler.trackers()) {
        const value = recommendation && figure(recommendation, scaler);
        if (value !== undefined) yield { labels: { ...named(resource), event_type: eventType.name }, value };
      }
    });
  const stored = (name: string, help: string, figure: 'replicas' | 'readyReplicas') =>
    metrics.gauge(name, help, perEventType, () =>
      cache.resources.list().flatMap((resource) =>
        (resource.status.eventTypes ?? []).map((it) => ({
          labels: { ...named(resource), event_type: it.name },
          value: it[figure],
        })),
      ),
    );

  advised('ocg_lag_records', 'Records that the group has not committed.', ({ lag }) => lag);
  advised('ocg_lag_seconds', 'How long the oldest of them has waited.', ({ lagSeconds }) => lagSeconds);
  advised('ocg_arrival_rate', 'Records that arrive in a second.', (_, { rates }) => rates.arrival);
  advised('ocg_processing_rate', 'Records that are committed in a second.', (_, { rates }) => rates.processing);
  advised('ocg_pod_capacity', 'Records that one pod can process in a second.', ({ capacity }) => capacity);
  advised('ocg_partition_skew', "The busiest partition's arrivals over the average's.", (_, { rates }) => rates.skew);
  stored('ocg_replicas', 'Pods that the workload asks for.', 'replicas');
  stored('ocg_ready_replicas', 'Pods that are ready.', 'readyReplicas');
  metrics.gauge('ocg_target_lag_seconds', 'How long a record may wait.', perEventType, () =>
    cache.resources.list().flatMap((resource) =>
      resource.spec.eventTypes
        .filter(({ paused }) => !paused)
        .map((it) => ({
          labels: { ...named(resource), event_type: it.name },
          value: milliseconds(scalingOf(it).targetLag) / 1000,
        })),
    ),
  );
  metrics.gauge('ocg_state', '1 for the reason that an event type has.', [...perEventType, 'reason'], () =>
    cache.resources.list().flatMap((resource) =>
      (resource.status.eventTypes ?? []).map(({ name, reason }) => ({
        labels: { ...named(resource), event_type: name, reason },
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
          labels: { ...named(resource), type, status, reason },
          value: 1,
        })),
      ),
  );
}
