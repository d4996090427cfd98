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
import { followGrowth, noteAddition } from '../growth/follow.ts';
import { historyOf, passingProblem } from '../growth/history.ts';
import { reviewAddition } from './added-partitions.ts';
import { unlessConfigConflict } from './config-conflict.ts';
import { declaredConfig } from './config.ts';
import { create } from './create.ts';
import { groupsOn } from './left-behind.ts';
import { hasCreated, unlessForeign } from './ownership.ts';
import { partition } from './partitions.ts';
import { unlessItDeletes } from './retention.ts';
import { replicationOf, staysOn, storedTopic, type TopicContext } from './topic-context.ts';

const RETRY_MS = 5000;

export interface TopicPlan {
  steps: Step[];
  status: TopicStatus;
  /** When to plan again though nothing has changed. */
  reviewAt?: number;
  /** Present if the topic exists, and the resource may change it. */
  subject?: TopicContext | undefined;
}

/** While a topic cannot be seen its figures are absent, but what status remembers of it stays. */
export function remembered(name: string, stored: TopicStatus | undefined): TopicStatus {
  return { name, ...stored, partitions: undefined, replicationFactor: undefined };
}

/** Status keeps the id of a lost topic until a person has taken note. */
function lossOf(resource: Resource, { name, id }: TopicStatus, actual: TopicView | undefined): Finding | undefined {
  const isUsed = topicNames(resource.spec).includes(name);
  if (!isUsed || !id || id === actual?.id || isAccepted(resource, id)) return undefined;
  const message = `topic "${name}" was deleted, and its records and offsets are lost: restore what you can, then run ${acceptCommand(resource, id)}`;
  return breaksOrder(stalled('DataLost', message));
}

/** The API server cannot know two ways to write a name for the same. */
const listedTwice = ({ spec }: Resource, name: string) =>
  spec.topics.filter((it) => it.name === name).length > 1
    ? stalled('InvalidSpec', `topic "${name}" is listed twice: remove one`)
    : undefined;

const refusalOf = (observed: Observation, broker: BrokerView, topic: TopicSpec) =>
  topicConflict(observed, broker.cluster.id, topic.name) ??
  listedTwice(observed.resource, topic.name) ??
  declaredConfig(topic).finding;

function maintain(subject: TopicContext, addition: Finding | undefined): TopicPlan {
  const { observed, topic } = subject;
  const { throttledBrokers, ...replication } = observed.driver.replicate(subject);
  const partitioning = partition(subject, addition);
  // New partitions copy the replica count of the old, so they wait for that to settle.
  const held = replication.finding?.kind === 'Waiting';
  const configuring = observed.driver
    .configure(subject)
    .map((step) => unlessItDeletes(subject, unlessForeign(subject, step)));
  const { steps, contestedUntil } = unlessConfigConflict(observed, topic.name, [
    held ? { finding: partitioning.finding } : partitioning,
    unlessForeign(subject, replication),
    ...configuring,
  ]);
  const truceEndsAt = contestedUntil === undefined ? Infinity : Date.parse(contestedUntil) + 1000;
  return {
    steps,
    subject,
    status: { name: topic.name, throttledBrokers, contestedUntil },
    reviewAt: Math.min(truceEndsAt, ...configuring.map(({ reviewAt = Infinity }) => reviewAt)),
  };
}

function planMissing(observed: Observation, broker: BrokerView, memory: TopicStatus): Step {
  const { resource, driver } = observed;
  const { name, acceptedPartitions } = memory;
  const topic = resource.spec.topics.find((listed) => listed.name === name);
  if (!topic) {
    const missing = waiting('TopicMissing', `topic "${name}" does not exist: create it, or list it under topics`);
    return topicNames(resource.spec).includes(name) ? { finding: missing } : {};
  }
  const finding = refusalOf(observed, broker, topic);
  if (finding) return { finding };
  const formerCount = sharesPartitions(driver) && acceptedPartitions === 1 ? undefined : acceptedPartitions;
  const again = { ...topic, partitions: topic.partitions ?? formerCount };
  return create(observed, broker.cluster, again, declaredConfig(topic).value ?? {});
}

function planUpkeep(followed: GrowthContext, stored: TopicStatus, addition: Finding | undefined): TopicPlan {
  const { observed, broker, name, actual } = followed;
  const topic = observed.resource.spec.topics.find((listed) => listed.name === name);
  if (!topic) return { steps: [], status: { name, throttledBrokers: undefined, contestedUntil: undefined } };
  const finding = refusalOf(observed, broker, topic);
  if (finding) return { steps: [{ finding }], status: { name } };
  const declared = declaredConfig(topic).value ?? {};
  return maintain({ observed, broker, topic, declared, actual, stored, followed }, addition);
}

/** A growth that has begun is seen through, whatever has become of the spec. */
function planExisting(observed: Observation, broker: BrokerView, memory: TopicStatus, actual: TopicView): TopicPlan {
  const { name } = memory;
  const isSameTopic = memory.id === actual.id || memory.id === '';
  const stored = isSameTopic ? memory : { name, throttledBrokers: memory.throttledBrokers };
  const count = actual.partitions.length;

  const known = { observed, broker, name, actual, ...historyOf(observed, name) };
  const noted = noteAddition(known, stored.acceptedPartitions ?? count);
  const followed = { ...known, history: noted?.history ?? known.history };
  const { finding: addition, ...counts } = reviewAddition(followed, stored);
  const upkeep = planUpkeep(followed, stored, addition);

  const { growth, ...history } = followed.history ?? {};
  const isOver = growth?.phase === 'Failed' && !topicNames(observed.resource.spec).includes(name);
  const { reviewAt = Infinity, ...growing } = isOver ? {} : followGrowth(followed);
  return {
    ...upkeep,
    steps: [growing, { finding: addition, actions: noted && [noted.action] }, ...upkeep.steps],
    reviewAt: Math.min(
      reviewAt,
      upkeep.reviewAt ?? Infinity,
      passingProblem(known) ? observed.now + RETRY_MS : Infinity,
    ),
    status: {
      ...upkeep.status,
      ...counts,
      createdId: hasCreated(observed, name, actual) ? actual.id : undefined,
      partitions: count,
      replicationFactor: replicationOf(actual),
      growth: isOver ? undefined : growth,
      history: 'serial' in history ? history : undefined,
    },
  };
}

export function planTopic(observed: Observation, broker: BrokerView, name: string): TopicPlan {
  const { resource } = observed;
  const memory = remembered(name, staysOn(resource, broker.cluster.id) ? storedTopic(resource, name) : undefined);
  const answer = broker.topics.get(name);
  if (answer?.known === false) return { steps: [{ finding: findingOfFailedRead(answer.problem) }], status: memory };

  const actual = answer?.value;
  if (!actual && memory.id === noTopicId) {
    // Its successor will have the same id, so the loss is stored under one of its own before the topic is made again.
    const lost = { ...memory, id: occurrenceId(name, observed.now) };
    return { steps: [{ finding: lossOf(resource, lost, undefined) }], status: lost };
  }
  const loss = lossOf(resource, memory, actual);
  const planned: TopicPlan = actual
    ? planExisting(observed, broker, memory, actual)
    : {
        steps: [planMissing(observed, broker, memory)],
        status: { name, growth: undefined, history: undefined, createdId: undefined },
      };
  return {
    ...planned,
    steps: [{ finding: loss }, ...planned.steps],
    status: {
      ...memory,
      ...planned.status,
      ...groupsOn(observed, broker, name, actual),
      id: loss ? memory.id : actual?.id,
    },
  };
}
