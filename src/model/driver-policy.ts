/** What the planner needs of a driver. It is the driver without its I/O. */
import type { Resource } from '../api/resource.ts';
import type { Credentials } from '../api/security.ts';
import type { EventTypeSpec, Spec, TopicSpec } from '../api/spec.ts';
import type { TopicStatus } from '../api/status.ts';
import type { Step } from './action.ts';
import type { TopicFacts } from './broker-facts.ts';
import type { BrokerModel } from './broker-model.ts';
import type { ConfigValues } from './config-values.ts';
import type { Checked, Finding } from './finding.ts';
import type { ManagedTopic } from './managed-topic.ts';

/** What a pod's client needs, by file name. */
export interface ClientSetup {
  /** They hold no secret. */
  open: Record<string, string>;
  /** Where credentials are needed: the complete files, which pods mount instead. */
  complete?: Record<string, string> | undefined;
}

/** A `file` is one of the complete client files, and reaches the pod from their Secret. */
export type EnvVariables = Record<string, string | { file: string }>;

export type ReplicationStep = Step & Pick<TopicStatus, 'throttledBrokers'>;

/** When a topic deletes a record that has not been read. A limit that it does not have is `Infinity`. */
export interface RetentionLimits {
  ms: number;
  /** For each partition. */
  bytes: number;
  /** It deletes a record once a later one has the same key. */
  compacts: boolean;
}

/** The part of each decision that is particular to a kind of broker. All of it is pure. */
export interface DriverPolicy<Model extends BrokerModel = BrokerModel> {
  model: Model;
  /** What holds a replica. */
  replicaHost: string;

  /** Whether consumers stop at an open transaction. */
  readsCommitted(spec: Spec): boolean;
  /** Where a key lands, if all clients agree on that. */
  partitionOf(key: string, partitions: number): number | undefined;
  /** Beside those that every pod gets. */
  variables(resource: Resource, eventType: EventTypeSpec): EnvVariables;
  clientSetup(resource: Resource, eventType: EventTypeSpec, credentials: Checked<Credentials>): Checked<ClientSetup>;

  /** The keys that a plan for this topic looks at, beside the declared ones. */
  configKeys: string[];
  isCompacted(config: ConfigValues): boolean;
  /** The keys that `retentionOf` looks at. */
  retentionKeys: string[];
  retentionOf(config: ConfigValues): RetentionLimits;
  /** The replication factor of a new topic that declares none. `undefined` means the usual one. */
  defaultReplicas(replicaHosts: number, declared: ConfigValues): number | undefined;
  /** The profile's config for a new topic. */
  topicDefaults(spec: Spec, replicas: number): ConfigValues;
  /** How many stores a topic needs. */
  replicaHostsFor(declared: ConfigValues, replicas: number): number;
  /** A fault in the declared config that the broker would accept. */
  faultOf(topic: TopicSpec, declared: ConfigValues, replicas: number): Finding | undefined;
  /** Whether `replicate` needs to know which replicas are moving. */
  needsReassignments(topic: TopicSpec, actual: TopicFacts, stored: TopicStatus | undefined): boolean;
  replicate(subject: ManagedTopic): ReplicationStep;
  configure(subject: ManagedTopic): Step[];
  /** The config that those two lead to in the end. */
  finalConfig(subject: ManagedTopic): ConfigValues;
}
