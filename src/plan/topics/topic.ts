import { DATA_LOSS_ANNOTATION } from '../../api/names.ts';
import { topicNames, type Resource } from '../../api/resource.ts';
import type { TopicStatus } from '../../api/status.ts';
import type { Step } from '../action.ts';
import { topicConflict } from '../conflicts.ts';
import { breaksOrder, stalled, unseen, waiting, type Finding } from '../finding.ts';
import { continueGrowth } from '../growth/continue.ts';
import type { BrokerView, Observation, TopicView } from '../observation.ts';
import { declaredConfig } from './config.ts';
import { withoutContest } from './contest.ts';
import { create } from './create.ts';
import { groupsOn } from './left-behind.ts';
import { acceptedPartitions, addedByOthers, partition } from './partitions.ts';
import { replicationOf, staysOn, storedTopic, type Subject } from './subject.ts';

export interface TopicPlan {
  steps: Step[];
  status: TopicStatus;
  /** When to plan again though nothing has changed. */
  reviewAt?: number;
  /** Present if the topic exists, and the resource may change it. */
  subject?: Subject | undefined;
}

/** While a topic cannot be seen its figures are absent, but what status remembers of it stays. */
export function remembered(name: string, stored: TopicStatus | undefined): TopicStatus {
  return { name, ...stored, partitions: undefined, replicationFactor: undefined };
}

/** Status keeps the id of a lost topic until a person has taken note. */
function lossOf({ metadata }: Resource, { name, id }: TopicStatus, actual: TopicView | undefined): Finding | undefined {
  const accepted = metadata.annotations?.[DATA_LOSS_ANNOTATION] ?? '';
  if (!id || id === actual?.id || accepted.includes(id)) return undefined;
  const command = `kubectl annotate --overwrite -n ${metadata.namespace} ocg ${metadata.name} ${DATA_LOSS_ANNOTATION}=${id}`;
  const message = `topic "${name}" was deleted, and its records and offsets are lost: restore what you can, then run ${command}`;
  return breaksOrder(stalled('DataLost', message));
}

/** The API server cannot know two ways to write a name for the same. */
const listedTwice = ({ spec }: Resource, name: string) =>
  spec.topics.filter((it) => it.name === name).length > 1
    ? stalled('InvalidSpec', `topic "${name}" is listed twice: remove one`)
    : undefined;

function maintain(
  subject: Subject,
): { steps: Step[] } & Pick<TopicStatus, 'throttledBrokers' | 'growth' | 'contestedUntil'> {
  const { platform } = subject.observed;
  const { throttledBrokers, ...replication } = platform.replicate(subject);
  const { growth, ...partitioning } = partition(subject);
  // New partitions copy the replica count of the old, so they wait for that to settle.
  const held = replication.finding?.kind === 'Waiting';
  return {
    ...withoutContest(subject.observed, subject.topic.name, [
      held ? { finding: partitioning.finding } : partitioning,
      replication,
      ...platform.configure(subject),
    ]),
    throttledBrokers,
    ...(growth && !held && { growth }),
  };
}

function planUpkeep(observed: Observation, broker: BrokerView, name: string): TopicPlan {
  const { resource } = observed;
  const memory = remembered(name, staysOn(resource, broker.cluster.id) ? storedTopic(resource, name) : undefined);
  const answer = broker.topics.get(name);
  if (answer?.known === false) return { steps: [{ finding: unseen(answer.problem) }], status: memory };
  const actual = answer?.value;
  const figures = actual && { partitions: actual.partitions.length, replicationFactor: replicationOf(actual) };

  const topic = resource.spec.topics.find((listed) => listed.name === name);
  if (!topic) {
    const missing = waiting('TopicMissing', `topic "${name}" does not exist: create it, or list it under topics`);
    return {
      steps: actual || !topicNames(resource.spec).includes(name) ? [] : [{ finding: missing }],
      status: { name, id: actual?.id, acceptedPartitions: figures?.partitions, ...figures },
    };
  }
  const loss = lossOf(resource, memory, actual);
  const status = { ...memory, id: loss ? memory.id : actual?.id, ...figures };
  const declared = declaredConfig(topic);
  const refusal = topicConflict(observed, broker.cluster.id, name) ?? listedTwice(resource, name) ?? declared.finding;
  if (!actual) {
    const again = {
      ...topic,
      partitions:
        topic.partitions ??
        (observed.platform.sharesPartitions && memory.acceptedPartitions === 1 ? undefined : memory.acceptedPartitions),
    };
    const creation = refusal ? { finding: refusal } : create(observed, broker.cluster, again, declared.value ?? {});
    return { steps: [{ finding: loss }, creation], status };
  }
  const stored =
    memory.id === actual.id || memory.id === '' ? memory : { name, throttledBrokers: memory.throttledBrokers };
  const subject = { observed, broker, topic, declared: declared.value ?? {}, actual, stored };
  const { steps, ...upkeep } = refusal
    ? { steps: [{ finding: refusal }, { finding: addedByOthers(subject) }] }
    : maintain(subject);
  return {
    steps: [{ finding: loss }, ...steps],
    status: { ...status, acceptedPartitions: acceptedPartitions(subject), ...upkeep },
    subject: refusal ? undefined : subject,
    reviewAt:
      'contestedUntil' in upkeep && upkeep.contestedUntil ? Date.parse(upkeep.contestedUntil) + 1000 : undefined,
  };
}

/** A growth that has begun is seen through, whatever has become of the spec. */
export function planTopic(observed: Observation, broker: BrokerView, name: string): TopicPlan {
  const upkeep = planUpkeep(observed, broker, name);
  const stored = storedTopic(observed.resource, name);
  const actual = broker.topics.get(name);
  if (actual?.known) upkeep.status = { ...upkeep.status, ...groupsOn(observed, broker, name, actual.value) };
  if (!stored?.growth || !actual?.known) return upkeep;
  if (!actual.value || actual.value.id !== stored.id)
    return { ...upkeep, status: { ...upkeep.status, growth: undefined } };

  const { growth, reviewAt, ...step } = continueGrowth({
    observed,
    broker,
    name,
    actual: actual.value,
    growth: stored.growth,
  });
  return { ...upkeep, steps: [step, ...upkeep.steps], status: { ...upkeep.status, growth }, reviewAt };
}
