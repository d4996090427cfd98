/** Decides whether a topic can grow in order, before anything is stopped or changed. */
import { keyOf, topicsOf } from '../../api/resource.ts';
import { storedEventType } from '../../api/status.ts';
import type { Step } from '../../model/action.ts';
import type { DriverPolicy } from '../../model/driver-policy.ts';
import { findingOfBrokerProblem, stalled, waiting, type Finding } from '../../model/finding.ts';
import { counted } from '../../model/wording.ts';
import { isExternal } from '../size.ts';
import { declaredConfig, valuesOf } from '../topics/config.ts';
import type { TopicContext } from '../topics/topic-context.ts';
import { RENEW_AT } from './continue.ts';
import { movesRecordsOf } from './crossing.ts';
import { saveStep } from './follow.ts';
import { readersOf, type TopicReader } from './readers.ts';

const MULTIPLES_TRIED = 8;
/** Under these reasons no pod starts until a person acts. */
const HOLDS_START = ['CrossesGrowth', 'OffsetsMoved', 'OffsetsLost', 'HandOverBlocked'];

function faultOfReader(driver: DriverPolicy, { resource, eventType }: TopicReader): string | undefined {
  const who = `event type "${eventType.name}" of ${keyOf(resource)}`;
  if (eventType.scaleTargetRef)
    return `${who} has a workload of its own, which the operator cannot be sure to stop: give it a template`;
  if (isExternal(eventType))
    return `an autoscaler could start ${who} while it must be stopped: remove that, and set scaling.mode to Lag`;
  if (!eventType.readCommitted)
    return `only a read_committed consumer can be held back: once ${who} is one, set its readCommitted to true`;
  if (!driver.readsCommitted(resource.spec))
    return `the client files of ${who} say read_uncommitted: set isolation.level to read_committed in its clientConfig`;
  if (eventType.ordering === 'Global' && eventType.key === undefined) return `${who} is Global without a key: set one`;
  const { reason = '' } = storedEventType(resource.status, eventType.name) ?? {};
  if (HOLDS_START.includes(reason))
    return `${who} is held by ${reason}, and would never finish the old partitions: cure that first`;
  return eventType.paused ? `${who} is paused, and would never finish the old partitions: resume it` : undefined;
}

const graceOf = ({ resource, eventType }: TopicReader) =>
  eventType.template?.spec?.terminationGracePeriodSeconds ??
  resource.spec.template?.spec?.terminationGracePeriodSeconds ??
  30;

function faultOfTopic(subject: TopicContext, name: string, count: number, wanted: number): string | undefined {
  const { observed, broker } = subject;
  const topic = observed.resource.spec.topics.find((it) => it.name === name);
  if (topic?.partitions !== wanted || topic.growth !== 'Ordered')
    return `topic "${name}" is read with it, and may be joined by key: grow both here, to the same count and with growth: Ordered`;
  if (wanted % count !== 0)
    return `keys would move between old partitions: set partitions to a multiple of ${count}, such as ${count * Math.ceil(wanted / count)}`;

  const actual = broker.topics.get(name);
  const config = actual?.known && actual.value?.config?.known ? actual.value.config.value : {};
  if ([valuesOf(config), declaredConfig(topic).value ?? {}].some((it) => observed.driver.isCompacted(it)))
    return `topic "${name}" is compacted, so a moved key's stale value would stay in its old partition: copy it to a new topic`;

  const readers = readersOf(observed, broker.cluster.id, name);
  if (readers.length === 0)
    return 'no event type reads it, so nobody can be waited for: use growth: Unordered once its readers have caught up';
  return readers.map((it) => faultOfReader(observed.driver, it)).find(Boolean) ?? movedGlobalKey(subject, name, wanted);
}

/** A Global key usually has many producers, and each learns of new partitions in its own time. No hold can order that. */
export function movedGlobalKey({ observed, broker, actual }: TopicContext, topic: string, wanted: number) {
  const count = actual.partitions.length;
  const keyed = readersOf(observed, broker.cluster.id, topic).filter(({ eventType }) => eventType.key !== undefined);
  const movedBy = (to: number) => keyed.find(({ eventType }) => movesRecordsOf(observed, eventType, count, to));
  const moved = movedBy(wanted);
  if (!moved) return undefined;
  const multiples = Array.from({ length: MULTIPLES_TRIED }, (_, index) => count * (index + 2));
  const safe = multiples.find((to) => !movedBy(to));
  const cure =
    safe === undefined
      ? 'give it a topic of its own'
      : `${safe} partitions would not move it, or give it a topic of its own`;
  return `the key of Global event type "${moved.eventType.name}" of ${keyOf(moved.resource)} would move, and producers would write it to two partitions at once: ${cure}`;
}

/** The topic, and those that a PerKey event type reads with it and that are partitioned alike, or may be. */
function joinedWith({ observed, broker, topic, actual }: TopicContext): Set<string> {
  const readers = readersOf(observed, broker.cluster.id, topic.name).filter(
    ({ eventType }) => eventType.ordering === 'PerKey',
  );
  const isAlike = (name: string) => {
    const other = broker.topics.get(name);
    return !other?.known || other.value?.partitions.length === actual.partitions.length;
  };
  return new Set([topic.name, ...readers.flatMap(({ eventType }) => topicsOf(eventType)).filter(isAlike)]);
}

export function obstacleTo(subject: TopicContext, wanted: number): Finding | undefined {
  const { broker, topic, actual } = subject;
  const count = actual.partitions.length;
  const refused = (why: string) =>
    stalled(
      'GrowthRefused',
      `topic "${topic.name}" has ${counted(count, 'partition')}, and cannot grow in order: ${why}`,
    );

  if (!broker.growths) return refused('this broker has no means to hold consumers back: use a new topic');
  const fault = [...joinedWith(subject)].map((name) => faultOfTopic(subject, name, count, wanted)).find(Boolean);
  if (fault) return refused(fault);
  if (actual.config?.known === false) return findingOfBrokerProblem(actual.config.problem);
  if (subject.followed.problem) return findingOfBrokerProblem(subject.followed.problem);

  const view = broker.growths.get(topic.name);
  if (view?.known === false) return findingOfBrokerProblem(view.problem);
  const shared = view?.value.groups.find(({ members }) =>
    members.some(({ topics }) => topics.length > 0 && !topics.includes(topic.name)),
  );
  return (
    shared &&
    refused(`group "${shared.id}" has members on other topics, so it cannot be stopped: give those another group`)
  );
}

export function beginGrowth(subject: TopicContext, to: number): Step {
  const obstacle = obstacleTo(subject, to);
  if (obstacle) return { finding: obstacle };

  const [topic, from] = [subject.topic.name, subject.actual.partitions.length];
  const finding = waiting('Growing', `preparing to grow topic "${topic}" in order`);
  const { id: cluster } = subject.broker.cluster;
  const isArriving = ({ resource, eventType }: TopicReader) =>
    (storedEventType(resource.status, eventType.name)?.reads?.cluster ?? cluster) !== cluster;
  if (readersOf(subject.observed, cluster, topic).some(isArriving))
    return { finding: waiting('Growing', `topic "${topic}" grows once its readers have left their old cluster`) };
  const view = subject.broker.growths?.get(topic);
  if (!view?.known) return { finding };
  const groups = view.value.groups.map(({ id }) => id);
  const grace = Math.max(...readersOf(subject.observed, subject.broker.cluster.id, topic).map(graceOf));
  const leastMs = Math.round((1000 * grace) / (1 - RENEW_AT));
  if (!view.value.barrier.rehearsed)
    return { finding, actions: [{ do: 'Barrier', step: 'rehearse', growth: { topic, from, to, groups, leastMs } }] };
  const unready = [...joinedWith(subject)].some((name) => {
    const other = subject.broker.growths?.get(name);
    return !other?.known || !other.value.barrier.rehearsed;
  });
  if (unready) return { finding };
  return { finding, actions: [saveStep(subject.followed, { growth: { phase: 'Pausing', from, to, groups } })] };
}
