/** More partitions move keys, so a key's new records overtake its old ones. */
import { normalEvent, warningEvent, type Step } from '../../model/action.ts';
import {
  findingOfBrokerProblem,
  leaderless,
  stalled,
  waiting,
  type Checked,
  type Finding,
} from '../../model/finding.ts';
import { counted } from '../../model/wording.ts';
import { acceptCommand, isAccepted } from '../acceptance.ts';
import { beginGrowth, movedGlobalKey } from '../growth/begin.ts';
import { needsOrder, readersOf } from '../growth/readers.ts';
import { additionId } from './added-partitions.ts';
import { isSettled, type TopicContext } from './topic-context.ts';

const eventTypesOn = ({ observed, broker, topic }: TopicContext) =>
  readersOf(observed, broker.cluster.id, topic.name).map((it) => it.eventType);

function wasWritten({ topic, actual: { bounds } }: TopicContext): Checked<boolean> {
  if (!bounds.known) return { finding: findingOfBrokerProblem(bounds.problem) };
  if (bounds.value.some((it) => it && it.end > 0)) return { value: true };
  return bounds.value.includes(undefined) ? { finding: leaderless(topic.name) } : { value: false };
}

/** Whether growing to `wanted` would move keys that need their order, or why it is refused. */
export function movesKeys(subject: TopicContext, wanted: number): Checked<boolean> {
  const { name, growth } = subject.topic;
  const count = subject.actual.partitions.length;
  const refused = (why: string) => ({
    finding: stalled('GrowthRefused', `topic "${name}" has ${counted(count, 'partition')}, and ${why}`),
  });

  if (subject.actual.unpartitioned)
    return refused('it was made without partitions, so it cannot get more: remove partitions, or use a new topic');
  const keyless = eventTypesOn(subject).find(({ ordering, key }) => ordering === 'Global' && key === undefined);
  if (keyless) return refused(`Global event type "${keyless.name}" reads it without a key: set partitions to ${count}`);
  const moves = needsOrder(subject.observed, subject.broker.cluster.id, name) ? wasWritten(subject) : { value: false };
  const movedKey = moves.value && growth === 'Unordered' ? movedGlobalKey(subject, name, wanted) : undefined;
  const { resource } = subject.observed;
  const id = additionId(subject.actual, wanted);
  if (movedKey !== undefined && !isAccepted(resource, id))
    return refused(`${movedKey}. To grow it anyway, run ${acceptCommand(resource, id)}`);
  return moves.value && growth === 'Refuse'
    ? refused(
        `${wanted} would reorder its keys: set partitions to ${count}, or set growth to ${subject.broker.growths ? 'Ordered or ' : ''}Unordered`,
      )
    : moves;
}

function grow(subject: TopicContext, wanted: number): Step {
  const { name } = subject.topic;
  const count = subject.actual.partitions.length;
  const reorders = movesKeys(subject, wanted);
  if (reorders.finding) return reorders;

  const finding = waiting('ChangingTopic', `adding partitions to topic "${name}" once its replicas are in sync`);
  if (!isSettled(subject)) return { finding };
  if (reorders.value && subject.topic.growth === 'Ordered') return beginGrowth(subject, wanted);
  // The growth is noted afterwards, for groups that come later, from the count that status has stored.
  if (subject.stored?.acceptedPartitions === undefined) return { finding };
  const message = `Grew topic "${name}" from ${count} to ${wanted} partitions`;
  const note = reorders.value
    ? warningEvent('TopicGrown', `${message}; the new records of a key may overtake its old ones`)
    : normalEvent('TopicGrown', message);
  return { actions: [{ do: 'Grow', topic: name, partitions: wanted, note }], finding };
}

/** `addition` is the report of partitions that someone else has added. */
export function partition(subject: TopicContext, addition: Finding | undefined): Step {
  const { name, partitions: wanted, growth } = subject.topic;
  const count = subject.actual.partitions.length;
  if (wanted === undefined || wanted === count || subject.followed.history?.growth) return {};
  if (addition && (wanted < count || growth === 'Ordered')) return {};
  if (wanted > count) return grow(subject, wanted);
  const excess = `topic "${name}" has ${count} partitions, not ${wanted}, and a broker cannot remove any: set partitions to ${count}`;
  return { finding: stalled('TooManyPartitions', excess) };
}
