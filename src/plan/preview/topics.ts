/** What would happen to a topic, and what it would look like afterwards. */
import { storedEventType } from '../../api/status.ts';
import type { Action } from '../../model/action.ts';
import type { NewTopic } from '../../model/broker-facts.ts';
import type { TopicView } from '../../model/broker-view.ts';
import { counted } from '../../model/wording.ts';
import { obstacleTo } from '../growth/begin.ts';
import { readersOf } from '../growth/readers.ts';
import { differing } from '../topics/config.ts';
import { movesKeys } from '../topics/partitions.ts';
import { replicationOf, type TopicContext } from '../topics/topic-context.ts';
import type { TopicPlan } from '../topics/topic.ts';
import { toOrder, toPods, toTopic, type PreviewedChange } from './change.ts';

function withPartitions(count: number, present?: TopicView): TopicView {
  const each = <T>(known: T[] = [], fresh: T) => Array.from({ length: count }, (_, index) => known[index] ?? fresh);
  const bounds = present?.bounds.known ? present.bounds.value : [];
  return {
    id: present?.id ?? '',
    partitions: each(present?.partitions, { replicas: [], inSync: [] }),
    bounds: { known: true, value: each(bounds, { start: 0, end: 0, stable: 0 }) },
  };
}

function creating({ name, partitions, replicationFactor, config }: NewTopic): PreviewedChange {
  const settings = Object.entries(config).map(([key, value]) => `${key}=${value}`);
  return toTopic(
    `create "${name}" with ${counted(partitions, 'partition')} and ${counted(replicationFactor, 'replica')} (${settings.join(', ')})`,
  );
}

function upkeep(subject: TopicContext, configIsHeld: boolean): PreviewedChange[] {
  const { observed, topic, actual } = subject;
  const config = actual.config?.known ? actual.config.value : {};
  const [present, wanted] = [replicationOf(actual), observed.driver.finalConfig(subject)];
  const replicas = topic.replicationFactor ?? present;
  return [
    ...Object.entries(actual.config?.known && !configIsHeld ? differing(config, wanted) : {}).map(([key, value]) =>
      toTopic(`change ${key} of "${topic.name}" from ${config[key]?.value || 'unset'} to ${value || 'unset'}`),
    ),
    ...(replicas === present
      ? []
      : [toTopic(`move "${topic.name}" from ${present} to ${counted(replicas, 'replica')}`)]),
  ];
}

/** As far as status knows. */
function backlogOf({ observed, broker, topic }: TopicContext): string {
  const waits = readersOf(observed, broker.cluster.id, topic.name).map(
    ({ resource, eventType }) => storedEventType(resource.status, eventType.name)?.lagSeconds,
  );
  return waits.every((wait) => wait !== undefined) ? `${Math.max(...waits)} s now` : 'not known now';
}

function growth(subject: TopicContext): PreviewedChange[] {
  const { name, partitions: wanted = 0, growth: manner, producerRefresh } = subject.topic;
  const count = subject.actual.partitions.length;
  const moves = wanted > count ? movesKeys(subject, wanted).value : undefined;
  if (moves === undefined) return [];
  const grows = toTopic(`grow "${name}" from ${count} to ${wanted} partitions, which cannot be undone`);
  if (!moves) return [grows];
  if (manner === 'Unordered')
    return [grows, toOrder(`keys of "${name}" move, so the new records of a key may overtake its old ones`)];
  if (obstacleTo(subject, wanted)) return [];
  return [
    grows,
    toPods(`stop the readers of "${name}" while the partitions are added, and again if its hold must be renewed`),
    toOrder(
      `${Math.round(100 * (1 - count / wanted))}% of the keys of "${name}" move, in order: they wait ${producerRefresh} for producers, plus the consumers' lag (${backlogOf(subject)})`,
    ),
    toOrder(
      `this covers the groups of event types only, and a key that has several producers may be reordered, which is checked afterwards`,
    ),
  ];
}

export function previewTopic({ steps, subject }: TopicPlan): {
  changes: PreviewedChange[];
  actions: Action[];
  after?: TopicView;
} {
  const actions = steps.flatMap((step) => step.actions ?? []);
  const isHeld = steps.some(({ finding }) => ['RecordsAtRisk', 'GlobalKeyCompacted'].includes(finding?.reason ?? ''));
  const created = actions.find((action) => action.do === 'CreateTopic')?.topic;
  if (!subject)
    return {
      changes: created ? [creating(created)] : [],
      actions,
      after: created && withPartitions(created.partitions),
    };

  const { topic, actual } = subject;
  const grown = growth(subject);
  const after = grown.length > 0 ? withPartitions(topic.partitions ?? 0, actual) : actual;
  return { changes: [...grown, ...upkeep(subject, isHeld)], actions, after };
}
