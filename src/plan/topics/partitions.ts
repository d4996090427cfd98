/** More partitions move keys, so a key's new records overtake its old ones. */
import { topicsOf } from '../../api/resource.ts';
import type { GrowthStatus } from '../../api/status.ts';
import { normal, warning, type Step } from '../action.ts';
import { breaksOrder, fromBroker, leaderless, stalled, waiting, type Checked, type Finding } from '../finding.ts';
import { beginGrowth } from '../growth/begin.ts';
import { readersOf } from '../growth/readers.ts';
import { counted } from '../wording.ts';
import { isSettled, type Subject } from './subject.ts';

const eventTypesOn = ({ observed, broker, topic }: Subject) =>
  readersOf(observed, broker.cluster.id, topic.name).map((it) => it.eventType);

/** Nobody knows what reads an output topic, so that is taken to need order. Another resource can only add to the need. */
function needsOrder(subject: Subject): boolean {
  const isOutput = !subject.observed.resource.spec.eventTypes.some((it) => topicsOf(it).includes(subject.topic.name));
  return isOutput || eventTypesOn(subject).some(({ ordering }) => ordering !== 'None');
}

function wasWritten({ topic, actual: { bounds } }: Subject): Checked<boolean> {
  if (!bounds.known) return { finding: fromBroker(bounds.problem) };
  if (bounds.value.some((it) => it && it.end > 0)) return { value: true };
  return bounds.value.includes(undefined) ? { finding: leaderless(topic.name) } : { value: false };
}

/** Whether growing to `wanted` would move keys that need their order, or why it is refused. */
export function movesKeys(subject: Subject, wanted: number): Checked<boolean> {
  const { name, growth } = subject.topic;
  const count = subject.actual.partitions.length;
  const refused = (why: string) => ({
    finding: stalled('GrowthRefused', `topic "${name}" has ${counted(count, 'partition')}, and ${why}`),
  });

  if (subject.actual.unpartitioned)
    return refused('it was made without partitions, so it cannot get more: remove partitions, or use a new topic');
  const keyless = eventTypesOn(subject).find(({ ordering, key }) => ordering === 'Global' && key === undefined);
  if (keyless) return refused(`Global event type "${keyless.name}" reads it without a key: set partitions to ${count}`);
  const moves = needsOrder(subject) ? wasWritten(subject) : { value: false };
  return moves.value && growth === 'Refuse'
    ? refused(
        `${wanted} would reorder its keys: set partitions to ${count}, or set growth to ${subject.broker.growths ? 'Ordered or ' : ''}Unordered`,
      )
    : moves;
}

/** With `growth`, an ordered growth has begun, and status must record it. */
type PartitionStep = Step & { growth?: GrowthStatus };

function grow(subject: Subject, wanted: number): PartitionStep {
  const { name } = subject.topic;
  const count = subject.actual.partitions.length;
  const reorders = movesKeys(subject, wanted);
  if (reorders.finding) return reorders;

  const finding = waiting('ChangingTopic', `adding partitions to topic "${name}" once its replicas are in sync`);
  if (!isSettled(subject)) return { finding };
  if (reorders.value && subject.topic.growth === 'Ordered') return beginGrowth(subject, wanted);
  const message = `Grew topic "${name}" from ${count} to ${wanted} partitions`;
  const note = reorders.value
    ? warning('TopicGrown', `${message}; the new records of a key may overtake its old ones`)
    : normal('TopicGrown', message);
  return { actions: [{ do: 'Grow', topic: name, partitions: wanted, note }], finding };
}

/** The count that the spec last agreed with, or that the topic had when it was found. */
export function acceptedPartitions({ topic, actual, stored }: Subject): number {
  const count = actual.partitions.length;
  return [undefined, count].includes(topic.partitions) || stored?.growth?.to === count
    ? count
    : (stored?.acceptedPartitions ?? count);
}

export function addedByOthers(subject: Subject): Finding | undefined {
  const [accepted, count] = [acceptedPartitions(subject), subject.actual.partitions.length];
  if (accepted >= count || !needsOrder(subject)) return undefined;
  const message = `someone grew topic "${subject.topic.name}" from ${accepted} to ${count} partitions, so the new records of a key may overtake its old ones: check what was processed since, then set partitions to ${count}`;
  return breaksOrder(stalled('PartitionsAdded', message));
}

export function partition(subject: Subject): PartitionStep {
  const { name, partitions: wanted } = subject.topic;
  const count = subject.actual.partitions.length;
  if (wanted === undefined || wanted === count || subject.stored?.growth) return {};
  const growth = wanted > count ? grow(subject, wanted) : undefined;
  const addition = addedByOthers(subject);
  if (growth?.actions || (growth?.growth && !addition)) return growth;
  const excess = `topic "${name}" has ${count} partitions, not ${wanted}, and a broker cannot remove any: set partitions to ${count}`;
  return { finding: addition ?? growth?.finding ?? stalled('TooManyPartitions', excess) };
}
