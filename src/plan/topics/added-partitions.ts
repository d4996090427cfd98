/** Partitions that were added without a hold move keys. Every resource that reads the topic in order reports that. */
import { topicsOf } from '../../api/resource.ts';
import type { TopicStatus } from '../../api/status.ts';
import type { TopicView } from '../../model/broker-view.ts';
import { breaksOrder, findingOfFailedRead, stalled, type Finding } from '../../model/finding.ts';
import { acceptCommand, isAccepted, occurrenceId } from '../acceptance.ts';
import type { GrowthContext } from '../growth/context.ts';
import { movesRecordsOf } from '../growth/crossing.ts';
import { passingProblem } from '../growth/history.ts';
import { needsOrder } from '../growth/readers.ts';

export type Addition = { finding?: Finding } & Pick<TopicStatus, 'acceptedPartitions' | 'reportedPartitions'>;

/** It accepts the reordering that reaching this count has caused, however that came about. */
export const additionId = ({ id }: TopicView, count: number) => occurrenceId(id, count, 'partitions');

/** `stored` is what status says of this very topic. */
export function reviewAddition(followed: GrowthContext, stored: TopicStatus | undefined): Addition {
  const { observed, broker, name, actual, history } = followed;
  const { resource } = observed;
  const count = actual.partitions.length;
  const before = stored?.acceptedPartitions ?? count;
  const id = additionId(actual, count);
  const accepted = { acceptedPartitions: count, reportedPartitions: undefined };
  if (before >= count || isAccepted(resource, id)) return accepted;
  const problem = passingProblem(followed);
  if (problem) return { finding: findingOfFailedRead(problem), acceptedPartitions: before };

  const { partitions: declared, growth: manner } = resource.spec.topics.find((it) => it.name === name) ?? {};
  const { growth, boundary } = history ?? {};
  // An ordered growth speaks for itself while it lasts.
  if (growth?.to === count) return declared === count ? accepted : { acceptedPartitions: before };
  if (boundary?.to === count && boundary.from <= before && boundary.ordered) return accepted;

  const harmed = resource.spec.eventTypes.filter(
    (it) => topicsOf(it).includes(name) && movesRecordsOf(observed, it, before, count),
  );
  // `growth: Unordered` does not by itself allow a Global key to move.
  const wasAllowed = manner === 'Unordered' && harmed.every(({ key }) => key === undefined);
  if (declared === count && (wasAllowed || stored?.reportedPartitions === count)) return accepted;
  if (harmed.length === 0 && (declared === undefined || !needsOrder(observed, broker.cluster.id, name)))
    return accepted;

  const isCuredBySpec = declared !== undefined && declared !== count;
  const cure = isCuredBySpec ? `set partitions to ${count}` : `run ${acceptCommand(resource, id)}`;
  const message = `someone grew topic "${name}" from ${before} to ${count} partitions, so the new records of a key may overtake its old ones: check what was processed since, then ${cure}`;
  return {
    finding: breaksOrder(stalled('PartitionsAdded', message)),
    acceptedPartitions: before,
    reportedPartitions: isCuredBySpec ? count : undefined,
  };
}
