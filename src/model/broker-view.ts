/** The snapshot of a broker's cluster, topics and groups that is read for one resource before each plan. */
import type { FailingRecord } from '../api/delivery-failure.ts';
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
  /** For a topic that the resource reads but does not manage, this has only the keys about retention. */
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
    /** The group's committed offsets, indexed by partition number. */
    committed: (number | undefined)[];
    /**
     * For each old partition, an offset below which the group has no record left to read. It is filled in once status
     * has the growth's `marks`.
     */
    nextOffsets: number[];
  }[];
}

export interface PlacedFailure extends FailingRecord {
  topic: string;
  partition: number;
}

export interface BrokerView {
  cluster: ClusterFacts;
  /**
   * Every topic that the spec names. For a topic that does not exist, the answer is known and its value is `undefined`.
   */
  topics: Map<string, Answer<TopicView | undefined>>;
  /** Every group that the spec names. */
  groups: Map<string, Answer<GroupView>>;
  /** This is read only if the driver's `needsReassignments` is true for one of the topics. */
  reassignments?: Answer<Reassignments>;
  /** The state of each topic that is growing in order or is about to. It is absent on brokers that have no barriers. */
  growths?: Map<string, Answer<GrowthView>> | undefined;
  /** For each event type with `delivery`, the first record of each partition that cannot be delivered. */
  failingRecords?: Map<string, PlacedFailure[]> | undefined;
}
