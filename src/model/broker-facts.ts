/**
 * What a broker reports about its cluster, topics and groups, as plain data. The code in `drivers/` produces it, and
 * `plan/` and `scaling/` base their decisions on it.
 */
// Importing this from spec.ts would bring Kubernetes' types into the client library's package.
import type { Ordering } from '../api/names.ts';

/** Why a request to a broker failed. The message states the fact and the cure, and contains no secret. */
export interface BrokerProblem {
  /**
   * - `Unreachable`: there was no connection, or no answer in time.
   * - `Denied`: authentication failed, or an ACL forbids the request.
   * - `Refused`: the request itself is wrong, so a retry cannot help.
   * - `Unavailable`: the cluster is in a temporary state, such as a leader election.
   */
  kind: 'Unreachable' | 'Denied' | 'Refused' | 'Unavailable';
  message: string;
}

/** The result of a read from a broker, or the reason why it failed. */
export type Answer<T> = { known: true; value: T } | { known: false; problem: BrokerProblem };

export interface ClusterFacts {
  id: string;
  /** True if the id depends on the caller's rights. An id that is already known for this address is then preferred. */
  idVaries?: boolean;
  /** The live nodes that can store a replica: brokers on Kafka, and bookies on Pulsar. */
  brokers: { id: number; rack?: string }[];
  /** Present if the caller lacks the right to list those nodes. `brokers` is then empty. */
  hidden?: BrokerProblem;
}

export interface PartitionFacts {
  /** Absent while the partition has no leader. */
  leader?: number;
  replicas: number[];
  inSync: number[];
}

export interface TopicFacts {
  /** The id changes when the topic is deleted and created again. It is empty if the driver cannot detect that. */
  id: string;
  /** Indexed by partition number. */
  partitions: PartitionFacts[];
  /** True for a non-partitioned Pulsar topic, which counts as one partition and can never have more. */
  unpartitioned?: boolean;
  /**
   * On Pulsar, the topic's subscriptions. Each has the strongest ordering that its type allowed when it last had
   * consumers, and says whether any consumer is attached now.
   */
  groups?: { id: string; strongestOrdering: Ordering | undefined; attached: boolean }[];
}

export interface ConfigEntry {
  value: string;
  /** True if the value is set on the topic rather than inherited from the broker. */
  overridden: boolean;
}

export type TopicConfig = Record<string, ConfigEntry>;

/** New values by config key. A `null` removes the topic's own value, so that it inherits the broker's. */
export type ConfigChanges = Record<string, string | null>;

/** The brokers that should store a partition. The first replica is the preferred leader. */
export interface ReplicaAssignment {
  index: number;
  replicas: number[];
}

/** A live broker that limits replication traffic. */
export interface ThrottledBroker {
  broker: number;
  /** True if the limit is the cluster-wide default rather than the broker's own setting. */
  inherited: boolean;
}

export interface NewTopic {
  name: string;
  partitions: number;
  unpartitioned?: boolean;
  replicationFactor: number;
  config: Record<string, string>;
}

export interface PartitionOffsets {
  /** The log start offset: the oldest offset that retention has not deleted. */
  start: number;
  /** The high watermark: where a `read_uncommitted` reader stops. */
  end: number;
  /** The last stable offset: where a `read_committed` reader stops. */
  stable: number;
}

/** Indexed by partition number. A partition whose leader gave no answer is `undefined`. */
export type TopicOffsetRanges = (PartitionOffsets | undefined)[];

/**
 * Counts the records that a consumer would receive from a given offset up to `to`. Transaction markers, aborted records
 * and gaps are not counted.
 */
export interface BatchScan {
  to: number;
  records: number;
  /** The first such record. `time` is its own timestamp, in milliseconds. */
  first?: { offset: number; time?: number } | undefined;
  /** The average size on disk of one offset, in the batches that were scanned. */
  bytesPerOffset?: number;
}

/** The newest records of a partition. */
export interface PartitionSample {
  /** The approximate number of records in the whole partition. */
  totalRecords: number;
  /** The timestamp of the newest record. */
  newest: number;
  records: { key: Buffer | null; offset?: number; eventType?: string | undefined }[];
  /** True if compaction has removed records from the sampled range. */
  hasCompactionGaps: boolean;
  /** How many batches contain several keys. It is set for brokers that deliver a whole batch to one consumer. */
  mixedBatches?: number;
}

/** Committed offsets by topic, indexed by partition number. A partition without a committed offset is `undefined`. */
export type GroupOffsets = Map<string, (number | undefined)[]>;

export interface GroupMember {
  id: string;
  /** `group.instance.id`, for a static member. */
  instanceId?: string;
  clientId: string;
  host: string;
  /** If the member has several connections, the other addresses that they come from, such as those of proxies. */
  otherHosts?: string[];
  /**
   * The topics that the member subscribes to or is assigned partitions of. It is empty while a rebalance hides them.
   */
  topics: string[];
  /** On Pulsar, the strongest ordering that the member's subscription type allows. */
  strongestOrdering?: Ordering | undefined;
  assignment: { topic: string; partitions: number[] }[];
}

/** A consumer group. A group that the broker does not know is reported as having no members. */
export interface GroupFacts {
  rebalancing: boolean;
  /** True if the group exists only through commits by non-members: the operator, or a consumer that uses `assign()`. */
  neverJoined?: boolean;
  /**
   * Whether the group's assignor balances the partitions of all topics together, rather than topic by topic. It is
   * absent while the group has no assignor.
   */
  assignsAcrossTopics?: boolean;
  members: GroupMember[];
}

/** An increase of a topic's partition count. */
export interface Growth {
  topic: string;
  from: number;
  to: number;
  /** The groups that must finish the old partitions before they read the new ones. */
  groups: string[];
  /** For a dry run, the shortest useful barrier. A shorter one would expire before the consumers could be stopped. */
  minDurationMs?: number;
}

export interface BarrierFacts {
  /** True if a dry run has shown that the broker would allow the growth and the barrier. */
  rehearsed: boolean;
  /**
   * Present until the barrier is released or expires. `offsets` gives its offset in each new partition, once it has
   * been written to all of them.
   */
  open?: { since: number; until: number; offsets: number[] | undefined };
}

/** The id that a broker without topic ids reports for every topic: the zero UUID, in Kafka's base64 form. */
export const noTopicId = 'A'.repeat(22);
