/** Describes what applying a resource would do to one topic, and what the topic would look like afterwards. */
import type { FindingReason } from '../../api/reasons/index.ts';
import { storedEventType } from '../../api/status.ts';
import type { Action } from '../../model/action.ts';
import type { NewTopic } from '../../model/broker-facts.ts';
import type { TopicView } from '../../model/broker-view.ts';
import { counted } from '../../model/wording.ts';
import { obstacleToGrowth } from '../growth/begin.ts';
import { readersOf } from '../growth/readers.ts';
import { differingConfig } from '../topics/config.ts';
import { growthMovesKeys } from '../topics/partitions.ts';
import { replicationOf, type TopicContext } from '../topics/topic-context.ts';
import type { TopicPlan } from '../topics/topic.ts';
import { orderChange, podsChange, topicChange, type PreviewedChange } from './change.ts';

interface TopicPreview {
  changes: PreviewedChange[];
  actions: Action[];
  after?: TopicView;
}

/** While a topic's plan has one of these reasons, its config stays as it is. */
const BLOCKS_CONFIG = new Set<FindingReason>(['RecordsAtRisk', 'GlobalKeyCompacted']);

/** A view of the topic with `count` partitions. Those that `existing` does not have are empty. */
function withPartitions(count: number, existing?: TopicView): TopicView {
  const padded = <T>(known: T[] = [], empty: T) => Array.from({ length: count }, (_, index) => known[index] ?? empty);
  const bounds = existing?.bounds.known ? existing.bounds.value : [];
  return {
    id: existing?.id ?? '',
    partitions: padded(existing?.partitions, { replicas: [], inSync: [] }),
    bounds: { known: true, value: padded(bounds, { start: 0, end: 0, stable: 0 }) },
  };
}

function describeCreation({ name, partitions, replicationFactor, config }: NewTopic): PreviewedChange {
  const size = `${counted(partitions, 'partition')} and ${counted(replicationFactor, 'replica')}`;
  const settings = Object.entries(config).map(([key, value]) => `${key}=${value}`);
  return topicChange(`create "${name}" with ${size} (${settings.join(', ')})`);
}

function describeConfig(context: TopicContext): PreviewedChange[] {
  const { observed, topic, actual } = context;
  if (!actual.config?.known) return [];
  const config = actual.config.value;
  const changes = differingConfig(config, observed.driver.finalConfig(context));
  return Object.entries(changes).map(([key, value]) =>
    topicChange(`change ${key} of "${topic.name}" from ${config[key]?.value || 'unset'} to ${value || 'unset'}`),
  );
}

function describeReplication({ topic, actual }: TopicContext): PreviewedChange[] {
  const current = replicationOf(actual);
  const desired = topic.replicationFactor ?? current;
  if (desired === current) return [];
  return [topicChange(`move "${topic.name}" from ${current} to ${counted(desired, 'replica')}`)];
}

/** The longest lag of the topic's readers, as far as their status knows. */
function describeLag({ observed, broker, topic }: TopicContext): string {
  const lags = readersOf(observed, broker.cluster.id, topic.name).map(
    ({ resource, eventType }) => storedEventType(resource.status, eventType.name)?.lagSeconds,
  );
  return lags.every((seconds) => seconds !== undefined) ? `${Math.max(...lags)} s now` : 'not known now';
}

function describeGrowth(context: TopicContext): PreviewedChange[] {
  const { name, partitions: desired = 0, growth, producerRefresh } = context.topic;
  const count = context.actual.partitions.length;
  const movesKeys = desired > count ? growthMovesKeys(context, desired).value : undefined;
  if (movesKeys === undefined) return [];
  const grows = topicChange(`grow "${name}" from ${count} to ${desired} partitions, which cannot be undone`);
  if (!movesKeys) return [grows];
  if (growth === 'Unordered') {
    return [grows, orderChange(`keys of "${name}" move, so the new records of a key may overtake its old ones`)];
  }
  if (obstacleToGrowth(context, desired)) return [];
  const movedPercent = Math.round(100 * (1 - count / desired));
  return [
    grows,
    podsChange(
      `stop the readers of "${name}" while the partitions are added, and again if its barrier must be renewed`,
    ),
    orderChange(
      `${movedPercent}% of the keys of "${name}" move, in order: they wait ${producerRefresh} for producers, plus the consumers' lag (${describeLag(context)})`,
    ),
    orderChange(
      'this covers the groups of event types only, and a key that has several producers may be reordered, which is checked afterwards',
    ),
  ];
}

export function previewTopic({ steps, context }: TopicPlan): TopicPreview {
  const actions = steps.flatMap((step) => step.actions ?? []);
  if (!context) {
    const created = actions.find((action) => action.do === 'CreateTopic')?.topic;
    if (!created) return { changes: [], actions };
    return { changes: [describeCreation(created)], actions, after: withPartitions(created.partitions) };
  }

  const { topic, actual } = context;
  const growth = describeGrowth(context);
  const isConfigBlocked = steps.some(({ finding }) => finding && BLOCKS_CONFIG.has(finding.reason));
  const config = isConfigBlocked ? [] : describeConfig(context);
  const after = growth.length > 0 ? withPartitions(topic.partitions ?? 0, actual) : actual;
  return { changes: [...growth, ...config, ...describeReplication(context)], actions, after };
}
