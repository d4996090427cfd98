import type { Files, Pod, Workload } from '../api/kubernetes.ts';
import { groupIdOf, topicsOf } from '../api/resource.ts';
import type { EventTypeSpec } from '../api/spec.ts';
import type { Advice } from '../scaling/advice.ts';
import { eventTypeOf } from './children/naming.ts';
import { claimFor, type Claim } from './claim.ts';
import { unseen, waiting, type Checked } from './finding.ts';
import type { GroupView, Observation, TopicView } from './observation.ts';

/** What the broker shows of one event type. */
export interface Source {
  claim: Claim;
  topics: Map<string, TopicView>;
  group: GroupView;
}

/** The part of an observation that concerns one event type. */
export interface Situation {
  observed: Observation;
  eventType: EventTypeSpec;
  source: Checked<Source>;
  workload: Workload | undefined;
  files: Files[];
  pods: Pod[];
  advice: Advice | undefined;
}

function sourceOf({ resource, broker }: Observation, eventType: EventTypeSpec): Checked<Source> {
  if (broker.finding) return broker;
  const topics = new Map<string, TopicView>();
  for (const name of topicsOf(eventType)) {
    const topic = broker.value.topics.get(name);
    if (topic?.known === false) return { finding: unseen(topic.problem) };
    if (!topic?.value) return { finding: waiting('WaitingForTopic', `waiting for topic "${name}"`) };
    topics.set(name, topic.value);
  }
  const group = broker.value.groups.get(groupIdOf(resource, eventType));
  if (!group) throw new Error(`the group of "${eventType.name}" was not observed`);
  if (!group.known) return { finding: unseen(group.problem) };
  return { value: { claim: claimFor(resource, eventType, broker.value.cluster.id), topics, group: group.value } };
}

export function situationOf(observed: Observation, eventType: EventTypeSpec): Situation {
  const children = observed.children.filter((child) => eventTypeOf(child) === eventType.name);
  return {
    observed,
    eventType,
    source: sourceOf(observed, eventType),
    workload: children.find((child) => child.kind !== 'ConfigMap'),
    files: children.filter((child) => child.kind === 'ConfigMap'),
    pods: observed.pods.filter((pod) => eventTypeOf(pod) === eventType.name),
    advice: observed.advice.get(eventType.name),
  };
}

export const partitionCounts = ({ topics }: Source) => [...topics.values()].map(({ partitions }) => partitions.length);
