/** What applying a resource would lead to, once the operator has made all its passes. */
import type { Workload } from '../../api/kubernetes.ts';
import { topicNames, type Resource } from '../../api/resource.ts';
import type { Action } from '../action.ts';
import { blueprint } from '../children/workload.ts';
import { claimFor } from '../claim.ts';
import { planWorkload } from '../event-type.ts';
import type { Finding } from '../finding.ts';
import { ROUTINE } from '../news.ts';
import type { Observation } from '../observation.ts';
import { situationOf } from '../situation.ts';
import { staysOn } from '../topics/subject.ts';
import { planTopic } from '../topics/topic.ts';
import { toOrder, toPods, toTopic, type Change } from './change.ts';
import { previewPods } from './pods.ts';
import { previewTopic } from './topics.ts';

export interface Preview {
  changes: Change[];
  /** What would stall it, and what it would wait for beyond a routine rollout. */
  findings: Finding[];
  /** What would be sent, for the broker and the API server to try. */
  actions: Action[];
  workloads: Workload[];
}

/** These tell of the pods that run now, which the change may well cure. */
const OF_PRESENT_PODS = new Set(['PodsRefused', 'CrashLoop', 'Unschedulable', 'PodCannotStart', 'WaitingForTopic']);

function dropped({ spec }: Resource, before: Resource | undefined): Change[] {
  const gone = (was: { name: string }[] = [], is: { name: string }[]) =>
    was.filter(({ name }) => !is.some((it) => it.name === name));
  return [
    ...gone(before?.spec.topics, spec.topics).map(({ name }) => toTopic(`stop managing "${name}"; it stays as it is`)),
    ...gone(before?.spec.eventTypes, spec.eventTypes).map(({ name }) =>
      toPods(`remove the pods of "${name}"; its offsets stay`),
    ),
  ];
}

export function preview(observed: Observation, before: Resource | undefined): Preview {
  const { resource } = observed;
  const broker = observed.broker.value;
  const plans = broker ? topicNames(resource.spec).map((name) => planTopic(observed, broker, name)) : [];
  const topics = plans.map((it) => ({ name: it.status.name, ...previewTopic(it) }));

  const views = new Map(broker?.topics);
  for (const { name, after } of topics) if (after) views.set(name, { known: true, value: after });
  const later: Observation = broker ? { ...observed, broker: { value: { ...broker, topics: views } } } : observed;

  const eventTypes = resource.spec.eventTypes.map((eventType) => {
    const situation = situationOf(later, eventType);
    // A fault of the template shows even while the topic or the broker is missing.
    const unusable = blueprint(later, eventType, claimFor(resource, eventType, '')).finding;
    const findings = [...planWorkload(situation).map(({ finding }) => finding), unusable];
    return {
      findings,
      ...previewPods(
        situation,
        before?.spec.eventTypes.find(({ name }) => name === eventType.name),
      ),
    };
  });

  const findings = [
    observed.broker.finding,
    ...plans.flatMap(({ steps }) => steps.map(({ finding }) => finding)),
    ...eventTypes.flatMap((it) => it.findings),
  ].filter((it) => it !== undefined);
  const worthTelling = findings.filter(({ reason }) => !ROUTINE.has(reason) && !OF_PRESENT_PODS.has(reason));
  const moves = before?.status.clusterId !== undefined && broker && !staysOn(resource, broker.cluster.id);
  return {
    changes: [
      ...topics.flatMap(({ changes }) => changes),
      ...eventTypes.flatMap(({ changes }) => changes),
      ...dropped(resource, before),
      ...(moves ? [toOrder('this is another cluster: records that wait on the old one are not read')] : []),
    ],
    findings: worthTelling.filter((it, at) => worthTelling.findIndex(({ message }) => message === it.message) === at),
    actions: topics.flatMap(({ actions }) => actions),
    workloads: eventTypes.flatMap(({ workload }) => workload ?? []),
  };
}
