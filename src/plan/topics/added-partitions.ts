/**
 * Reports partitions that were added outside an ordered growth. That moves keys to other partitions, so every resource
 * that reads the topic in order reports it, until a person accepts it.
 */
import { topicsOf } from '../../api/resource.ts';
import type { TopicStatus } from '../../api/status.ts';
import type { TopicView } from '../../model/broker-view.ts';
import { breaksOrder, findingOfFailedRead, stalled, type Finding } from '../../model/finding.ts';
import { acceptCommand, isAccepted, occurrenceId } from '../acceptance.ts';
import type { GrowthContext } from '../growth/context.ts';
import { movesRecordsOf } from '../growth/crosses-growth.ts';
import { historyProblemOf } from '../growth/history.ts';
import { needsOrder } from '../growth/readers.ts';

export type AddedPartitions = { finding?: Finding } & Pick<TopicStatus, 'acceptedPartitions' | 'reportedPartitions'>;

/** The id that accepts the reordering from the topic's reaching this partition count, however it got there. */
export const addedPartitionsId = ({ id }: TopicView, count: number) => occurrenceId(id, count, 'partitions');

/** `stored` must be the status of this very topic, and not of a deleted one with the same name. */
export function checkAddedPartitions(context: GrowthContext, stored: TopicStatus | undefined): AddedPartitions {
  const { observed, broker, name, actual, history } = context;
  const { resource } = observed;
  const count = actual.partitions.length;
  const before = stored?.acceptedPartitions ?? count;
  const id = addedPartitionsId(actual, count);
  const accepted = { acceptedPartitions: count, reportedPartitions: undefined };
  if (before >= count || isAccepted(resource, id)) return accepted;
  const problem = historyProblemOf(context);
  if (problem) return { finding: findingOfFailedRead(problem), acceptedPartitions: before };

  const { partitions: declared, growth: growthMode } = resource.spec.topics.find((it) => it.name === name) ?? {};
  const { growth, boundary } = history ?? {};
  // An ordered growth that is under way has findings of its own.
  if (growth?.to === count) return declared === count ? accepted : { acceptedPartitions: before };
  if (boundary?.to === count && boundary.from <= before && boundary.ordered) return accepted;

  const affected = resource.spec.eventTypes.filter(
    (it) => topicsOf(it).includes(name) && movesRecordsOf(observed, it, before, count),
  );
  // `growth: Unordered` does not by itself allow a Global key to move.
  const wasAllowed = growthMode === 'Unordered' && affected.every(({ key }) => key === undefined);
  if (declared === count && (wasAllowed || stored?.reportedPartitions === count)) return accepted;
  if (affected.length === 0 && (declared === undefined || !needsOrder(observed, broker.cluster.id, name))) {
    return accepted;
  }

  const isCuredBySpec = declared !== undefined && declared !== count;
  const cure = isCuredBySpec ? `set partitions to ${count}` : `run ${acceptCommand(resource, id)}`;
  const message = `someone grew topic "${name}" from ${before} to ${count} partitions, so the new records of a key may overtake its old ones: check what was processed since, then ${cure}`;
  return {
    finding: breaksOrder(stalled('PartitionsAdded', message)),
    acceptedPartitions: before,
    reportedPartitions: isCuredBySpec ? count : undefined,
  };
}
