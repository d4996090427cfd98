/**
 * Detects a topic that cannot give a Global event type its order: one with several partitions when the event type has
 * no key, or a compacted one when it has a key.
 */
import type { EventTypeSpec } from '../api/spec.ts';
import { breaksOrder, stalled, type Finding } from '../model/finding.ts';
import type { Observation } from '../model/observation.ts';
import type { ObservedInput } from './event-type-context.ts';
import { retentionOf } from './topics/retention.ts';

export interface GlobalTopicProblem {
  finding: Finding;
  /** No workload is created for the event type. */
  refusesStart: boolean;
  /** A pod that already runs must stop too. */
  stopsPod: boolean;
}

export function globalTopicProblem(
  observed: Observation,
  eventType: EventTypeSpec,
  input: ObservedInput,
): GlobalTopicProblem | undefined {
  const [first] = input.topics;
  if (eventType.ordering !== 'Global' || !first) return undefined;
  const [topic, view] = first;
  const count = view.partitions.length;

  if (eventType.key === undefined && count > 1) {
    const message = `topic "${topic}" has ${count} partitions, but Global order needs 1: set key, or use a new topic`;
    const isDurable = observed.resource.spec.profile === 'Durable';
    return { finding: breaksOrder(stalled('GlobalNeedsKey', message)), refusesStart: isDurable, stopsPod: isDurable };
  }
  if (eventType.key !== undefined && retentionOf(observed, view)?.compacts) {
    // Stopping a pod that runs would only leave more to be compacted away.
    const message = `topic "${topic}" is compacted, which deletes all but the last of the records with its key: set cleanup.policy to delete, or use another topic`;
    return { finding: breaksOrder(stalled('GlobalKeyCompacted', message)), refusesStart: true, stopsPod: false };
  }
  return undefined;
}
