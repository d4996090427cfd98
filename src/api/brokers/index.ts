/** The kinds of broker. Each has a field of that name in the spec, and a resource sets exactly one of those fields. */
import type { z } from 'zod';
import type { Security } from '../security.ts';
import { kafkaField } from './kafka.ts';
import { pulsarField } from './pulsar.ts';

const declaredFields = { kafka: kafkaField, pulsar: pulsarField };

export type BrokerKind = keyof typeof declaredFields;

type ClusterSettings = { [Kind in BrokerKind]: NonNullable<z.output<(typeof declaredFields)[Kind]['schema']>> };

/** The part of a spec that says which cluster it means. */
export type ClusterSpec = { [Kind in BrokerKind]?: ClusterSettings[Kind] | undefined };

interface BrokerField<Settings> {
  schema: z.ZodType;
  /** Where the operator reaches the cluster, or which Secret says so. Status stores it. */
  addressOf(settings: Settings): string;
  /** Gives one name to a topic that can be written in several ways. */
  canonicalTopicName(name: string): string;
}

const fields: { [Kind in BrokerKind]: BrokerField<ClusterSettings[Kind]> } = declaredFields;

export const BROKER_KINDS = Object.keys(fields) as BrokerKind[];

export const clusterSchemas = Object.fromEntries(BROKER_KINDS.map((kind) => [kind, fields[kind].schema])) as {
  [Kind in BrokerKind]: (typeof declaredFields)[Kind]['schema'];
};

/** The API server admits no resource without a broker, so there is no default. */
export function brokerKindOf(spec: ClusterSpec): BrokerKind {
  const kind = BROKER_KINDS.find((it) => spec[it] !== undefined);
  if (!kind) throw new Error(`the spec names no broker: set ${BROKER_KINDS.join(' or ')}`);
  return kind;
}

/** The spec's one broker field, with the others left out. */
export function clusterSpecOf(spec: ClusterSpec): ClusterSpec {
  const kind = brokerKindOf(spec);
  return { [kind]: spec[kind] };
}

/** A copy of `spec` that means the cluster of `other`. */
export function onClusterOf<Spec extends ClusterSpec>(spec: Spec, other: ClusterSpec): Spec {
  return { ...spec, [brokerKindOf(spec)]: undefined, ...clusterSpecOf(other) };
}

function addressIn<Kind extends BrokerKind>(kind: Kind, spec: Pick<ClusterSpec, Kind>): string {
  return fields[kind].addressOf(spec[kind] as ClusterSettings[Kind]);
}

/** Where the operator reaches the cluster, or which Secret says so. */
export const addressOf = (spec: ClusterSpec) => addressIn(brokerKindOf(spec), spec);

export const canonicalTopicName = (kind: BrokerKind, name: string) => fields[kind].canonicalTopicName(name);

/** The security settings, with the name of the field that they are under, for messages. */
export function securityOf(spec: ClusterSpec): Security & { field: BrokerKind } {
  const field = brokerKindOf(spec);
  return { ...spec[field], field };
}
