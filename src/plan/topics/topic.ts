/**
 * Plans one topic: reports its loss, creates it if it is missing, and keeps its partitions, replicas and config as
 * declared.
 */
import { topicNames, type Resource } from '../../api/resource.ts';
import type { TopicSpec } from '../../api/spec.ts';
import type { TopicStatus } from '../../api/status.ts';
import type { Step } from '../../model/action.ts';
import { noTopicId } from '../../model/broker-facts.ts';
import { sharesPartitions } from '../../model/broker-model.ts';
import type { BrokerView, TopicView } from '../../model/broker-view.ts';
import { breaksOrder, findingOfFailedRead, stalled, waiting, type Finding } from '../../model/finding.ts';
import type { Observation } from '../../model/observation.ts';
import { acceptCommand, isAccepted, occurrenceId } from '../acceptance.ts';
import { topicConflict } from '../conflicts.ts';
import type { GrowthContext } from '../growth/context.ts';
import { historyOf, historyProblemOf } from '../growth/history.ts';
import { planGrowth, recordAddedPartitions } from '../growth/record.ts';
import { checkAddedPartitions } from './added-partitions.ts';
import { blockIfConfigConflict } from './config-conflict.ts';
import { declaredConfig } from './config.ts';
import { planTopicCreation } from './create.ts';
import { subscriptionStatusOf } from './left-behind.ts';
import { blockIfNotOwned, hasCreated } from './ownership.ts';
import { planPartitions } from './partitions.ts';
import { blockIfDeletesUnread } from './retention.ts';
import { isSameCluster, replicationOf, storedTopic, type TopicContext } from './topic-context.ts';

/** How soon to plan again after the topic's growth history could not be read. */
const RETRY_MS = 5000;
/** A time in status has lost its milliseconds, so the real time may be up to this much later. */
const TIMESTAMP_PRECISION_MS = 1000;

export interface TopicPlan {
  steps: Step[];
  status: TopicStatus;
  /** When to plan again even if nothing has changed. */
  requeueAt?: number;
  /** Present if the topic exists, and the resource may change it. */
  context?: TopicContext | undefined;
}

type TopicPlanOptions = Pick<TopicContext, 'isPreview'>;

/**
 * The status of a topic that cannot be seen. Its partition and replica counts are absent, but all else in status stays.
 */
export function rememberedStatus(name: string, stored: TopicStatus | undefined): TopicStatus {
  return { name, ...stored, partitions: undefined, replicationFactor: undefined };
}

/** Reports a topic that was deleted. Status keeps the id of the lost topic until a person has accepted the loss. */
function topicLost(resource: Resource, { name, id }: TopicStatus, actual: TopicView | undefined): Finding | undefined {
  const isUsed = topicNames(resource.spec).includes(name);
  if (!isUsed || !id || id === actual?.id || isAccepted(resource, id)) return undefined;
  const message = `topic "${name}" was deleted, and its records and offsets are lost: restore what you can, then run ${acceptCommand(resource, id)}`;
  return breaksOrder(stalled('DataLost', message));
}

/** The API server rejects equal names, but cannot know that two spellings mean the same topic. */
const listedTwice = ({ spec }: Resource, name: string) =>
  spec.topics.filter((it) => it.name === name).length > 1
    ? stalled('InvalidSpec', `topic "${name}" is listed twice: remove one`)
    : undefined;

/** Why the resource may neither create nor change the topic, if it may not. */
function refusalOf(observed: Observation, broker: BrokerView, topic: TopicSpec): Finding | undefined {
  const conflict = topicConflict(observed, broker.cluster.id, topic.name);
  if (conflict) return conflict;
  return listedTwice(observed.resource, topic.name) ?? declaredConfig(topic).finding;
}

function planChanges(context: TopicContext, addedByOthers: Finding | undefined): TopicPlan {
  const { observed, topic } = context;
  const { throttledBrokers, ...replication } = observed.driver.replicate(context);
  const partitioning = planPartitions(context, addedByOthers);
  // New partitions copy the replica count of the old ones, so they are postponed until that has settled.
  const isReplicating = replication.finding?.kind === 'Waiting';
  const configuring = observed.driver
    .configure(context)
    .map((step) => blockIfDeletesUnread(context, blockIfNotOwned(context, step)));
  const { steps, contestedUntil } = blockIfConfigConflict(observed, topic.name, [
    isReplicating ? { finding: partitioning.finding } : partitioning,
    blockIfNotOwned(context, replication),
    ...configuring,
  ]);
  const backoffEndsAt = contestedUntil === undefined ? Infinity : Date.parse(contestedUntil) + TIMESTAMP_PRECISION_MS;
  return {
    steps,
    context,
    status: { name: topic.name, throttledBrokers, contestedUntil },
    requeueAt: Math.min(backoffEndsAt, ...configuring.map(({ requeueAt = Infinity }) => requeueAt)),
  };
}

function planMissing(observed: Observation, broker: BrokerView, remembered: TopicStatus): Step {
  const { resource, driver } = observed;
  const { name, acceptedPartitions } = remembered;
  const topic = resource.spec.topics.find((listed) => listed.name === name);
  if (!topic) {
    const missing = waiting('TopicMissing', `topic "${name}" does not exist: create it, or list it under topics`);
    return topicNames(resource.spec).includes(name) ? { finding: missing } : {};
  }
  const finding = refusalOf(observed, broker, topic);
  if (finding) return { finding };
  // A deleted topic is created again with its former count. On Pulsar, a count of 1 is taken to mean an unpartitioned
  // topic.
  const formerCount = sharesPartitions(driver) && acceptedPartitions === 1 ? undefined : acceptedPartitions;
  const withCount = { ...topic, partitions: topic.partitions ?? formerCount };
  return planTopicCreation(observed, broker.cluster, withCount, declaredConfig(topic).value ?? {});
}

/** Plans the changes to an existing topic if the resource manages it. A topic that it only reads is left alone. */
function planIfManaged(
  growthContext: GrowthContext,
  stored: TopicStatus,
  addedByOthers: Finding | undefined,
  { isPreview }: TopicPlanOptions,
): TopicPlan {
  const { observed, broker, name, actual } = growthContext;
  const topic = observed.resource.spec.topics.find((listed) => listed.name === name);
  if (!topic) return { steps: [], status: { name, throttledBrokers: undefined, contestedUntil: undefined } };
  const finding = refusalOf(observed, broker, topic);
  if (finding) return { steps: [{ finding }], status: { name } };
  const declared = declaredConfig(topic).value ?? {};
  return planChanges({ observed, broker, topic, declared, actual, stored, growthContext, isPreview }, addedByOthers);
}

function planExisting(
  observed: Observation,
  broker: BrokerView,
  remembered: TopicStatus,
  actual: TopicView,
  options: TopicPlanOptions,
): TopicPlan {
  const { name } = remembered;
  const isSameTopic = remembered.id === actual.id || remembered.id === '';
  const stored = isSameTopic ? remembered : { name, throttledBrokers: remembered.throttledBrokers };
  const count = actual.partitions.length;

  const known = { observed, broker, name, actual, ...historyOf(observed, name) };
  const recorded = recordAddedPartitions(known, stored.acceptedPartitions ?? count);
  const growthContext = { ...known, history: recorded?.history ?? known.history };
  const { finding: addedByOthers, ...counts } = checkAddedPartitions(growthContext, stored);
  const managed = planIfManaged(growthContext, stored, addedByOthers, options);

  // A growth that has begun is carried to its end, whatever has become of the spec. Only a failed one is dropped with
  // the topic.
  const { growth, ...history } = growthContext.history ?? {};
  const isDropped = growth?.phase === 'Failed' && !topicNames(observed.resource.spec).includes(name);
  const { requeueAt = Infinity, ...growthStep } = isDropped ? {} : planGrowth(growthContext);
  const retryAt = historyProblemOf(known) ? observed.now + RETRY_MS : Infinity;
  return {
    ...managed,
    steps: [growthStep, { finding: addedByOthers, actions: recorded && [recorded.action] }, ...managed.steps],
    requeueAt: Math.min(requeueAt, managed.requeueAt ?? Infinity, retryAt),
    status: {
      ...managed.status,
      ...counts,
      createdId: hasCreated(observed, name, actual) ? actual.id : undefined,
      partitions: count,
      replicationFactor: replicationOf(actual),
      growth: isDropped ? undefined : growth,
      history: 'serial' in history ? history : undefined,
    },
  };
}

export function planTopic(
  observed: Observation,
  broker: BrokerView,
  name: string,
  options: TopicPlanOptions = {},
): TopicPlan {
  const { resource } = observed;
  const stored = isSameCluster(resource, broker.cluster.id) ? storedTopic(resource, name) : undefined;
  const remembered = rememberedStatus(name, stored);
  const answer = broker.topics.get(name);
  if (answer?.known === false) return { steps: [{ finding: findingOfFailedRead(answer.problem) }], status: remembered };

  const actual = answer?.value;
  if (!actual && remembered.id === noTopicId) {
    // On a broker without topic ids, a new topic could not be told from the lost one. So the loss is stored under an id
    // of its own before the topic is created again.
    const lost = { ...remembered, id: occurrenceId(name, observed.now) };
    return { steps: [{ finding: topicLost(resource, lost, undefined) }], status: lost };
  }
  const loss = topicLost(resource, remembered, actual);
  const planned: TopicPlan = actual
    ? planExisting(observed, broker, remembered, actual, options)
    : {
        steps: [planMissing(observed, broker, remembered)],
        status: { name, growth: undefined, history: undefined, createdId: undefined },
      };
  return {
    ...planned,
    steps: [{ finding: loss }, ...planned.steps],
    status: {
      ...remembered,
      ...planned.status,
      ...subscriptionStatusOf(observed, broker, name, actual),
      id: loss ? remembered.id : actual?.id,
    },
  };
}
