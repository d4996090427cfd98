/**
 * A broker that asks for no login lets anyone change any topic, and is protected only by who can reach it. The operator can
 * reach it, so it must not make a topic keep less on behalf of a namespace that has not shown a right to that topic.
 */
import { AT_LEAST } from '../../api/pulsar.ts';
import { addressOf } from '../../api/resource.ts';
import { securityOf } from '../../api/security.ts';
import type { Action, Step } from '../action.ts';
import { fromBroker, stalled, type Finding } from '../finding.ts';
import type { Observation, TopicView } from '../observation.ts';
import type { Settings } from '../settings.ts';
import { valuesOf } from './config.ts';
import { storedTopic, type Subject } from './subject.ts';

/** Limits of time, size and copies, on Kafka, on the services that speak its protocol, and on Pulsar. */
const LIMIT = /retention|compaction\.lag|^min\.insync\.replicas$|^messageTTL$|^bookkeeper(Write|Ack)Quorum$/;
/** Switches, with the value that keeps more. */
const SAFE_VALUES = new Map([
  ['unclean.leader.election.enable', 'false'],
  ['remote.storage.enable', 'true'],
  ['remote.log.delete.on.disable', 'false'],
  ['remote.log.copy.disable', 'false'],
  ['redpanda.remote.write', 'true'],
  ['confluent.tier.enable', 'true'],
  ['write.caching', 'false'],
  ['deleteWhileInactive', 'false'],
]);

/** Java reads digits of any script, so a value that is no plain number is `NaN`, and is never taken for more. */
function limitOf(key: string, value: string): number {
  const number = /^[+-]?\d+$/.test(value) ? Number(value) : NaN;
  return number < 0 || (key === 'messageTTL' && number === 0) ? Infinity : number;
}

const policiesIn = (list: string) => new Set(list.match(/[^,\s]+/g));

function keepsLess(key: string, before: string | undefined, after: string): boolean {
  if (key === 'cleanup.policy') return !policiesIn(after).isSubsetOf(policiesIn(before ?? ''));
  if (SAFE_VALUES.has(key)) return after.toLowerCase() !== SAFE_VALUES.get(key);
  if (!LIMIT.test(key)) return false;
  // The operator's default retention on Pulsar is written only where the topic keeps less.
  if (key === 'retentionTimeInMinutes' && after.startsWith(AT_LEAST)) return false;
  const limit = limitOf(key, after);
  return limit !== Infinity && !(limit >= limitOf(key, before ?? '-1'));
}

/** The fields by which the action makes the topic keep less. */
function weakenedBy(action: Action, { actual }: Subject): string[] {
  if (action.do === 'Reassign') {
    const isFewer = ({ index, replicas }: (typeof action.assignments)[number]) =>
      replicas.length < (actual.partitions[index]?.replicas.length ?? 0);
    return action.assignments.some(isFewer) ? ['replicationFactor'] : [];
  }
  if (action.do !== 'Configure') return [];
  const present: Settings = actual.config?.known ? valuesOf(actual.config.value) : {};
  return Object.entries(action.changes).flatMap(([key, value]) =>
    keepsLess(key, present[key], value ?? '') ? key : [],
  );
}

/** `undefined` if the broker itself decides who may change the topic. */
function lackOfRight({ observed, topic }: Subject, fields: string[]): Finding | undefined {
  const { resource, inquiries } = observed;
  const { sasl, token, tls, admin } = securityOf(resource.spec);
  if (sasl ?? admin?.sasl) return undefined;
  // A broker that asks for no token or certificate accepts any.
  if (token ?? tls?.client ?? admin?.token ?? admin?.tls?.client) {
    const open = inquiries.ask({ ask: 'OpenToAll', topic: topic.name });
    if (!open.known) return fromBroker(open.problem);
    if (!open.value) return undefined;
  }
  const message = `changing ${fields.join(', ')} would make topic "${topic.name}" keep less, and neither a login nor its creation by this resource shows a right to that: undo the change, make it with the broker's own tools, or have namespace ${resource.metadata.namespace} added to the chart's trustedNamespaces`;
  return stalled('TopicNotOwned', message);
}

/** A tenant's own broker could claim the ids of another cluster and its topic, so this holds only at the same address. */
export function hasCreated({ resource, memory }: Observation, name: string, { id }: TopicView): boolean {
  const address = addressOf(resource.spec);
  const isRecorded = storedTopic(resource, name)?.createdId === id && resource.status.servers === address;
  return isRecorded || memory.created.get(name) === address;
}

/** Passes the step on, unless it would weaken a topic that may be another team's. */
export function unlessForeign(subject: Subject, step: Step): Step {
  const { observed, actual, topic } = subject;
  if (observed.isTrusted || hasCreated(observed, topic.name, actual)) return step;
  const fields = (step.actions ?? []).flatMap((action) => weakenedBy(action, subject));
  const finding = fields.length > 0 ? lackOfRight(subject, fields) : undefined;
  return finding ? { finding } : step;
}
