/** Topics on which a Global event type cannot have what it declares. */
import type { EventTypeSpec } from '../api/spec.ts';
import { breaksOrder, stalled, type Finding } from '../model/finding.ts';
import type { Observation } from '../model/observation.ts';
import type { Source } from './event-type-context.ts';
import { retentionOf } from './topics/retention.ts';

export interface InputFault {
  finding: Finding;
  /** No workload is made for it. */
  refusesStart: boolean;
  /** A pod that runs must stop too. */
  stopsPod: boolean;
}

export function faultOfInput(observed: Observation, eventType: EventTypeSpec, source: Source): InputFault | undefined {
  const [first] = source.topics;
  if (eventType.ordering !== 'Global' || !first) return undefined;
  const [topic, view] = first;
  const count = view.partitions.length;

  if (eventType.key === undefined && count > 1) {
    const message = `topic "${topic}" has ${count} partitions, but Global order needs 1: set key, or use a new topic`;
    const durable = observed.resource.spec.profile === 'Durable';
    return { finding: breaksOrder(stalled('GlobalNeedsKey', message)), refusesStart: durable, stopsPod: durable };
  }
  if (eventType.key !== undefined && retentionOf(observed, view)?.compacts) {
    // Stopping a pod that runs would only leave more to be compacted away.
    const message = `topic "${topic}" is compacted, which deletes all but the last of the records with its key: set cleanup.policy to delete, or use another topic`;
    return { finding: breaksOrder(stalled('GlobalKeyCompacted', message)), refusesStart: true, stopsPod: false };
  }
  return undefined;
}
