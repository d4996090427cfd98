/**
 * Keeps one team from using the operator to weaken another team's topic. A broker that asks for no login lets anyone
 * change any topic, and is protected only by who can reach it. The operator can reach it, so it must not make a topic
 * keep less (for a shorter time, or in fewer copies) on behalf of a namespace that has not shown a right to that topic.
 */
import { addressOf, securityOf } from '../../api/brokers/index.ts';
import type { Action, Step } from '../../model/action.ts';
import type { TopicView } from '../../model/broker-view.ts';
import type { ConfigValues } from '../../model/config-values.ts';
import { findingOfBrokerProblem, stalled, type Finding } from '../../model/finding.ts';
import type { Observation } from '../../model/observation.ts';
import { valuesOf } from './config.ts';
import { storedTopic, type TopicContext } from './topic-context.ts';

/** The names of the fields by which the action makes the topic keep less. */
function weakenedFields(action: Action, { observed, actual }: TopicContext): string[] {
  if (action.do === 'Reassign') {
    const isFewer = ({ index, replicas }: (typeof action.assignments)[number]) =>
      replicas.length < (actual.partitions[index]?.replicas.length ?? 0);
    return action.assignments.some(isFewer) ? ['replicationFactor'] : [];
  }
  if (action.do !== 'Configure') return [];
  const current: ConfigValues = actual.config?.known ? valuesOf(actual.config.value) : {};
  return Object.entries(action.changes).flatMap(([key, value]) =>
    observed.driver.keepsLess(key, current[key], value ?? '') ? key : [],
  );
}

/** The finding that refuses the change, or `undefined` if the broker itself decides who may change the topic. */
function refusalWithoutLogin({ observed, topic }: TopicContext, fields: string[]): Finding | undefined {
  const { resource, inquiries } = observed;
  const { sasl, token, tls, admin } = securityOf(resource.spec);
  if (sasl ?? admin?.sasl) return undefined;
  // A broker that asks for no token or certificate accepts any, so having one proves nothing until the broker is asked.
  const hasTokenOrCertificate = [token, tls?.client, admin?.token, admin?.tls?.client].some(Boolean);
  if (hasTokenOrCertificate) {
    const openToAll = inquiries.ask({ ask: 'OpenToAll', topic: topic.name });
    if (!openToAll.known) return findingOfBrokerProblem(openToAll.problem);
    if (!openToAll.value) return undefined;
  }
  const message = `changing ${fields.join(', ')} would make topic "${topic.name}" keep less, and neither a login nor its creation by this resource shows a right to that: undo the change, make it with the broker's own tools, or have namespace ${resource.metadata.namespace} added to the chart's trustedNamespaces`;
  return stalled('TopicNotOwned', message);
}

/**
 * Whether this resource created the topic. That counts only at the same broker address, because a tenant's own broker
 * could report the ids of another cluster and its topic.
 */
export function hasCreated({ resource, reconcileState }: Observation, name: string, { id }: TopicView): boolean {
  const address = addressOf(resource.spec);
  const isRecorded = storedTopic(resource, name)?.createdId === id && resource.status.servers === address;
  return isRecorded || reconcileState.createdTopics.get(name) === address;
}

/** Returns the step, or a finding in its place if it would weaken a topic that may be another team's. */
export function blockIfNotOwned(context: TopicContext, step: Step): Step {
  const { observed, actual, topic } = context;
  if (observed.isTrusted || hasCreated(observed, topic.name, actual)) return step;
  const fields = (step.actions ?? []).flatMap((action) => weakenedFields(action, context));
  const finding = fields.length > 0 ? refusalWithoutLogin(context, fields) : undefined;
  return finding ? { finding } : step;
}
