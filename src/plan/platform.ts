import type { TopicFacts } from '../api/facts.ts';
import type { Resource } from '../api/resource.ts';
import type { Credentials } from '../api/security.ts';
import type { EventTypeSpec, Spec, TopicSpec } from '../api/spec.ts';
import type { TopicStatus } from '../api/status.ts';
import type { Step } from './action.ts';
import type { Checked, Finding } from './finding.ts';
import type { Settings } from './settings.ts';
import type { Subject } from './topics/subject.ts';

/** What a pod's client needs, by file name. */
export interface ClientSetup {
  /** They hold no secret. */
  open: Record<string, string>;
  /** Where credentials are needed: the complete files, which pods mount instead. */
  complete?: Record<string, string> | undefined;
}

/** A `file` is one of the complete client files, and reaches the pod from their Secret. */
export type Variables = Record<string, string | { file: string }>;

export type ReplicationStep = Step & Pick<TopicStatus, 'throttledBrokers'>;

/** When a topic deletes a record that has not been read. A limit that it does not have is `Infinity`. */
export interface Retention {
  ms: number;
  /** For each partition. */
  bytes: number;
  /** It deletes a record once a later one has the same key. */
  compacts: boolean;
}

/** What a kind of broker can do, and its own part of each decision. All of it is pure. */
export interface Platform {
  /** Consumers share a topic whatever its partitions, so those neither limit the pods nor need to be declared. */
  sharesPartitions: boolean;
  /** A group's position is a number for each partition, which expires while it is idle. */
  hasOffsets: boolean;
  /** A group can be given a position while it has members. */
  positionsWhileRunning: boolean;
  /** A topic keeps whatever some group has not read. */
  keepsRecordsForGroups: boolean;
  /** A dead member stays in its group until it is evicted or times out. */
  keepsDeadMembers: boolean;
  /** What holds a replica. */
  store: string;

  /** Whether consumers stop at an open transaction. */
  readsCommitted(spec: Spec): boolean;
  /** Where a key lands, if all clients agree on that. */
  partitionOf(key: string, partitions: number): number | undefined;
  /** Beside those that every pod gets. */
  variables(resource: Resource, eventType: EventTypeSpec): Variables;
  clientSetup(resource: Resource, eventType: EventTypeSpec, credentials: Checked<Credentials>): Checked<ClientSetup>;

  /** The keys that a plan for this topic looks at, beside the declared ones. */
  configKeys: string[];
  isCompacted(config: Settings): boolean;
  /** The keys that `retentionOf` looks at. */
  retentionKeys: string[];
  retentionOf(config: Settings): Retention;
  /** For a new topic that declares no count, where that depends on how many stores are alive. */
  defaultReplicas?(stores: number, declared: Settings): number | undefined;
  /** The profile's config for a new topic. */
  topicDefaults(spec: Spec, replicas: number): Settings;
  /** How many stores a topic needs. */
  storesFor(declared: Settings, replicas: number): number;
  /** A fault in the declared config that the broker would accept. */
  faultOf(topic: TopicSpec, declared: Settings, replicas: number): Finding | undefined;
  /** Whether `replicate` needs to know which replicas are moving. */
  involvesMoves(topic: TopicSpec, actual: TopicFacts, stored: TopicStatus | undefined): boolean;
  replicate(subject: Subject): ReplicationStep;
  configure(subject: Subject): Step[];
  /** The config that those two lead to in the end. */
  finalConfig(subject: Subject): Settings;
}
