/**
 * Brings a topic to the partition count in the spec. Adding partitions moves keys, so that a key's new records can
 * overtake its old ones. The topic's `growth` field says whether that is refused, allowed, or prevented by an ordered
 * growth.
 */
import { normalEvent, warningEvent, type Step } from '../../model/action.ts';
import {
  findingOfBrokerProblem,
  noLeaderFinding,
  stalled,
  waiting,
  type Checked,
  type Finding,
} from '../../model/finding.ts';
import { counted } from '../../model/wording.ts';
import { acceptCommand, isAccepted } from '../acceptance.ts';
import { beginGrowth, movedGlobalKey } from '../growth/begin.ts';
import { needsOrder, readersOf } from '../growth/readers.ts';
import { addedPartitionsId } from './added-partitions.ts';
import { isSettled, type TopicContext } from './topic-context.ts';

const eventTypesOn = ({ observed, broker, topic }: TopicContext) =>
  readersOf(observed, broker.cluster.id, topic.name).map((it) => it.eventType);

function wasWritten({ topic, actual: { bounds } }: TopicContext): Checked<boolean> {
  if (!bounds.known) return { finding: findingOfBrokerProblem(bounds.problem) };
  if (bounds.value.some((it) => it && it.end > 0)) return { value: true };
  return bounds.value.includes(undefined) ? { finding: noLeaderFinding(topic.name) } : { value: false };
}

/** Whether growing to `desired` partitions would move keys whose order matters, or why the growth is refused. */
export function growthMovesKeys(context: TopicContext, desired: number): Checked<boolean> {
  const { observed, broker, actual } = context;
  const { name, growth } = context.topic;
  const count = actual.partitions.length;
  const refused = (why: string) => ({
    finding: stalled('GrowthRefused', `topic "${name}" has ${counted(count, 'partition')}, and ${why}`),
  });

  if (actual.unpartitioned) {
    return refused('it was made without partitions, so it cannot get more: remove partitions, or use a new topic');
  }
  const keyless = eventTypesOn(context).find(({ ordering, key }) => ordering === 'Global' && key === undefined);
  if (keyless) return refused(`Global event type "${keyless.name}" reads it without a key: set partitions to ${count}`);
  if (!needsOrder(observed, broker.cluster.id, name)) return { value: false };
  const written = wasWritten(context);
  if (!written.value) return written;

  if (growth === 'Refuse') {
    const modes = broker.growths ? 'Ordered or Unordered' : 'Unordered';
    return refused(`${desired} would reorder its keys: set partitions to ${count}, or set growth to ${modes}`);
  }
  const movedKey = growth === 'Unordered' ? movedGlobalKey(context, name, desired) : undefined;
  const id = addedPartitionsId(actual, desired);
  if (movedKey !== undefined && !isAccepted(observed.resource, id)) {
    return refused(`${movedKey}. To grow it anyway, run ${acceptCommand(observed.resource, id)}`);
  }
  return { value: true };
}

function grow(context: TopicContext, desired: number): Step {
  const { name } = context.topic;
  const count = context.actual.partitions.length;
  const reorders = growthMovesKeys(context, desired);
  if (reorders.finding) return reorders;

  const finding = waiting('ChangingTopic', `adding partitions to topic "${name}" once its replicas are in sync`);
  if (!isSettled(context)) return { finding };
  if (reorders.value && context.topic.growth === 'Ordered') return beginGrowth(context, desired);
  // Status must have stored the old count first. The growth is recorded from that afterwards, for groups that come
  // later.
  if (context.stored?.acceptedPartitions === undefined) return { finding };
  const message = `Grew topic "${name}" from ${count} to ${desired} partitions`;
  const event = reorders.value
    ? warningEvent('TopicGrown', `${message}; the new records of a key may overtake its old ones`)
    : normalEvent('TopicGrown', message);
  return { actions: [{ do: 'Grow', topic: name, partitions: desired, event }], finding };
}

/** `addedByOthers` is the finding about partitions that someone else has added, if there is one. */
export function planPartitions(context: TopicContext, addedByOthers: Finding | undefined): Step {
  const { name, partitions: desired, growth } = context.topic;
  const count = context.actual.partitions.length;
  if (desired === undefined || desired === count || context.growthContext.history?.growth) return {};
  if (addedByOthers && (desired < count || growth === 'Ordered')) return {};
  if (desired > count) return grow(context, desired);
  const message = `topic "${name}" has ${count} partitions, not ${desired}, and a broker cannot remove any: set partitions to ${count}`;
  return { finding: stalled('TooManyPartitions', message) };
}
