/** What a broker tells about itself, as plain data. `brokers/` produces it; `plan/` and `scaling/` decide on it. */

import type { ORDERINGS } from '../api/names.ts';

/** The spec's own type would bring Kubernetes' types into the library's package. */
type Ordering = (typeof ORDERINGS)[number];

/** Why a broker gave no answer, or said no. The message states the fact and the cure, and holds no secret. */
export interface BrokerProblem {
  /**
   * `Unreachable`: no connection or no answer in time. `Denied`: authentication or an ACL. `Refused`: the request
   * itself is wrong, so sending it again changes nothing. `Unavailable`: a passing state, such as a leader election.
   */
  kind: 'Unreachable' | 'Denied' | 'Refused' | 'Unavailable';
  message: string;
}

export type Answer<T> = { known: true; value: T } | { known: false; problem: BrokerProblem };

export interface ClusterFacts {
  id: string;
  /** The id depends on the rights of who asks, so one that is known for this address is the better. */
  idVaries?: boolean;
  /** Those that are alive and can hold a replica. */
  brokers: { id: number; rack?: string }[];
  /** Why `brokers` is empty, if they may not be counted. */
  hidden?: BrokerProblem;
}

export interface PartitionFacts {
  /** Absent while the partition has no leader. */
  leader?: number;
  replicas: number[];
  inSync: number[];
}

export interface TopicFacts {
  /** Changes when the topic is deleted and created again. Empty if that cannot be told. */
  id: string;
  /** Indexed by partition number. */
  partitions: PartitionFacts[];
  /** It counts as one partition, and can never have more. */
  unpartitioned?: boolean;
  /** Where a topic keeps records for each of its groups: those, with the order that each kept when it last had members. */
  groups?: { id: string; keeps: Ordering | undefined; attached: boolean }[];
}

export interface ConfigEntry {
  value: string;
  /** Set on the topic, not inherited from the broker. */
  overridden: boolean;
}

export type TopicConfig = Record<string, ConfigEntry>;

/** A null removes the topic's own value. */
export type ConfigChanges = Record<string, string | null>;

/** Where a partition's replicas should be. The first is its preferred leader. */
export interface ReplicaAssignment {
  index: number;
  replicas: number[];
}

/** A live broker that limits replication traffic. */
export interface ThrottledBroker {
  broker: number;
  /** The limit is the whole cluster's, not its own. */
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
  /** The oldest offset that retention has left. */
  start: number;
  /** The high watermark: where a `read_uncommitted` reader stops. */
  end: number;
  /** The last stable offset: where a `read_committed` reader stops. */
  stable: number;
}

/** Indexed by partition number. A partition whose leader gave no answer is `undefined`. */
export type TopicOffsetRanges = (PartitionOffsets | undefined)[];

/** What a consumer would get from some offset up to `to`. Markers, aborted records and gaps are not counted. */
export interface BatchScan {
  to: number;
  records: number;
  /** `time` is the record's own timestamp, in milliseconds. */
  first?: { offset: number; time?: number } | undefined;
  /** What the batches that were looked at take on disk. */
  bytesPerOffset?: number;
}

/** The newest records of a partition. */
export interface PartitionSample {
  /** About how many records the whole partition holds. */
  held: number;
  /** The time of the last of them. */
  newest: number;
  records: { key: Buffer | null; offset?: number; eventType?: string | undefined }[];
  /** Compaction has removed records from among these. */
  thinned: boolean;
  /** Where a batch goes to one consumer whole: how many hold several keys. */
  mixedBatches?: number;
}

/** Topic, then partition number. A partition with no committed offset is `undefined`. */
export type GroupOffsets = Map<string, (number | undefined)[]>;

export interface GroupMember {
  id: string;
  /** `group.instance.id`, for a static member. */
  instanceId?: string;
  clientId: string;
  host: string;
  /** Where a member has several connections: the other addresses that they come from, such as those of proxies. */
  otherHosts?: string[];
  /** The topics that it subscribes to or holds partitions of. Empty while a rebalance hides them. */
  topics: string[];
  /** The strongest order that its way of attaching allows, where there are several. */
  keeps?: Ordering | undefined;
  assignment: { topic: string; partitions: number[] }[];
}

/** A group that the broker does not know has no members. */
export interface GroupFacts {
  rebalancing: boolean;
  /** It exists only by commits from outside: the operator's, or those of a consumer that uses `assign()`. */
  neverJoined?: boolean;
  /** Whether its assignor deals out the partitions of all topics together. Absent while it has none. */
  spreads?: boolean;
  members: GroupMember[];
}

/** A topic that gains partitions. */
export interface Growth {
  topic: string;
  from: number;
  to: number;
  /** Those that must be held back. */
  groups: string[];
  /** For a rehearsal: a shorter hold would run out before they could be stopped. */
  leastMs?: number;
}

export interface BarrierFacts {
  /** The broker has shown that it would allow the growth and the hold. */
  rehearsed: boolean;
  /** Present until the hold is released or runs out. `offsets` has its place in each new partition, once it is in all. */
  open?: { since: number; until: number; offsets: number[] | undefined };
}

/** What a broker without topic ids gives as one. */
export const noTopicId = 'A'.repeat(22);
