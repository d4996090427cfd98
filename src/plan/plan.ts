import { groupIdOf, topicNames } from '../api/resource.ts';
import type { EventTypeStatus, TopicStatus } from '../api/status.ts';
import { normal, type Task } from './action.ts';
import { eventTypeOf } from './children/naming.ts';
import { eventTypeStatus } from './event-type-status.ts';
import { planEventType } from './event-type.ts';
import { stalled, type Finding } from './finding.ts';
import type { Observation } from './observation.ts';
import { situationOf, type Situation } from './situation.ts';
import { Suspicions } from './suspicions.ts';
import { planTopic } from './topics.ts';

export interface Plan {
  tasks: Task[];
  findings: Finding[];
  topics: TopicStatus[];
  eventTypes: EventTypeStatus[];
  /** For the next observation. */
  suspected: Observation['suspected'];
  /** When to plan again though nothing has changed; Infinity for never. */
  reviewAt: number;
}

/** The children of event types that the spec no longer has. Their topics and offsets stay. */
function leftovers({ resource, children }: Observation): Task[] {
  const wanted = new Set(resource.spec.eventTypes.map(({ name }) => name));
  return children
    .filter((child) => !wanted.has(eventTypeOf(child) ?? '') && child.metadata.deletionTimestamp === undefined)
    .map((child) => {
      const message = `Deleted ${child.kind} ${child.metadata.name} of "${eventTypeOf(child) ?? ''}"; its topics and offsets stay`;
      const note = child.kind === 'ConfigMap' ? undefined : normal('WorkloadDeleted', message);
      return { actions: [{ do: 'Delete', observed: child, note }] };
    });
}

/** The API server compares the group ids that are written out, but cannot know the derived ones. */
function withOwnGroup(situation: Situation): Situation {
  const { resource } = situation.observed;
  const { groupId } = situation.eventType;
  const owner = resource.spec.eventTypes.find((it) => it.groupId === undefined && groupIdOf(resource, it) === groupId);
  if (!owner) return situation;
  const finding = stalled('InvalidSpec', `its groupId is that of event type "${owner.name}": give it its own`);
  return { ...situation, source: { finding } };
}

/** What to do next, and what stands between the world and the spec. Any prefix of any task is safe to stop after. */
export function plan(observed: Observation): Plan {
  const { resource, broker } = observed;
  const suspicions = new Suspicions(observed);
  const topics = broker.value
    ? topicNames(resource.spec).map((name) => planTopic(resource.spec, name, broker.value))
    : [];
  const eventTypes = resource.spec.eventTypes.map((eventType) => {
    const situation = withOwnGroup(situationOf(observed, eventType));
    const { actions, findings: all } = planEventType(situation);
    const findings = all.filter((finding) => suspicions.confirm(eventType.name, finding));
    const named = (it: Finding) => ({ ...it, message: `event type "${eventType.name}": ${it.message}` });
    return {
      task: { eventType: eventType.name, actions },
      // These only repeat what is said of the broker or the topic.
      findings: findings.filter((it) => it !== broker.finding && it.reason !== 'WaitingForTopic').map(named),
      status: eventTypeStatus(situation, findings[0]),
    };
  });
  const tasks = [
    ...leftovers(observed),
    ...topics.map(({ actions }) => ({ actions })),
    ...eventTypes.map((it) => it.task),
  ];
  return {
    tasks: tasks.filter(({ actions }) => actions.length > 0),
    findings: [...(broker.finding ? [broker.finding] : []), ...[...topics, ...eventTypes].flatMap((it) => it.findings)],
    topics: broker.value ? topics.map(({ status }) => status) : topicNames(resource.spec).map((name) => ({ name })),
    eventTypes: eventTypes.map(({ status }) => status),
    suspected: suspicions.since,
    reviewAt: suspicions.reviewAt,
  };
}
