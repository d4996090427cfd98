/**
 * Lists the kinds of broker, and reads a spec's connection settings whichever kind it uses. Each kind has a field of
 * the same name in the spec, and a resource sets exactly one of those fields.
 */
import type { z } from 'zod';
import type { Security } from '../security.ts';
import { kafkaField } from './kafka.ts';
import { pulsarField } from './pulsar.ts';

const declaredFields = { kafka: kafkaField, pulsar: pulsarField };

export type BrokerKind = keyof typeof declaredFields;

type ClusterSettings = { [Kind in BrokerKind]: NonNullable<z.output<(typeof declaredFields)[Kind]['schema']>> };

/** The part of a spec that identifies the cluster. */
export type ClusterSpec = { [Kind in BrokerKind]?: ClusterSettings[Kind] | undefined };

interface BrokerField<Settings> {
  schema: z.ZodType;
  /** Returns the cluster's address, or names the Secret that contains it. The result is stored in status. */
  addressOf(settings: Settings): string;
  /** Normalises the name of a topic that can be written in several ways. */
  canonicalTopicName(name: string): string;
}

const fields: { [Kind in BrokerKind]: BrokerField<ClusterSettings[Kind]> } = declaredFields;

export const BROKER_KINDS = Object.keys(fields) as BrokerKind[];

export const clusterSchemas = Object.fromEntries(BROKER_KINDS.map((kind) => [kind, fields[kind].schema])) as {
  [Kind in BrokerKind]: (typeof declaredFields)[Kind]['schema'];
};

/** There is no default kind, because the API server admits no resource without a broker. */
export function brokerKindOf(spec: ClusterSpec): BrokerKind {
  const kind = BROKER_KINDS.find((it) => spec[it] !== undefined);
  if (!kind) throw new Error(`the spec names no broker: set ${BROKER_KINDS.join(' or ')}`);
  return kind;
}

/** Returns only the broker field of a spec. */
export function clusterSpecOf(spec: ClusterSpec): ClusterSpec {
  const kind = brokerKindOf(spec);
  return { [kind]: spec[kind] };
}

/** Returns a copy of `spec` that points at the cluster of `other`. */
export function onClusterOf<Spec extends ClusterSpec>(spec: Spec, other: ClusterSpec): Spec {
  return { ...spec, [brokerKindOf(spec)]: undefined, ...clusterSpecOf(other) };
}

function addressIn<Kind extends BrokerKind>(kind: Kind, spec: Pick<ClusterSpec, Kind>): string {
  return fields[kind].addressOf(spec[kind] as ClusterSettings[Kind]);
}

/** Returns the cluster's address, or names the Secret that contains it. */
export const addressOf = (spec: ClusterSpec) => addressIn(brokerKindOf(spec), spec);

export const canonicalTopicName = (kind: BrokerKind, name: string) => fields[kind].canonicalTopicName(name);

/** Returns the security settings, together with the name of their parent field so that messages can cite it. */
export function securityOf(spec: ClusterSpec): Security & { field: BrokerKind } {
  const field = brokerKindOf(spec);
  return { ...spec[field], field };
}
