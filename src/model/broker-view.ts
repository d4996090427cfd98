import type {
  Answer,
  BarrierFacts,
  ClusterFacts,
  GroupFacts,
  GroupMember,
  GroupOffsets,
  ThrottledBroker,
  TopicConfig,
  TopicFacts,
  TopicOffsetRanges,
} from './broker-facts.ts';

export interface TopicView extends TopicFacts {
  /** For a topic that is only read, this has just the keys that say what it retains. */
  config?: Answer<TopicConfig>;
  bounds: Answer<TopicOffsetRanges>;
}

export interface GroupView extends GroupFacts {
  committed: GroupOffsets;
}

export interface Reassignments {
  /** The topics with a reassignment under way. */
  topics: string[];
  throttled: ThrottledBroker[];
}

export interface GrowthView {
  barrier: BarrierFacts;
  groups: {
    id: string;
    members: GroupMember[];
    /** By partition of the topic. */
    committed: (number | undefined)[];
    /** By old partition, once status has the marks: no record waits for the group below this offset. */
    nextOffsets: number[];
  }[];
}

export interface BrokerView {
  cluster: ClusterFacts;
  /** Every topic that the spec names. One that does not exist is known, and `undefined`. */
  topics: Map<string, Answer<TopicView | undefined>>;
  /** Every group that the spec names. */
  groups: Map<string, Answer<GroupView>>;
  /** Read only where a topic involves moves. */
  reassignments?: Answer<Reassignments>;
  /** By topic, for those that grow in order or are to. Absent where the broker cannot hold consumers. */
  growths?: Map<string, Answer<GrowthView>> | undefined;
}
