import type {
  Answer,
  ClusterFacts,
  GroupFacts,
  GroupOffsets,
  TopicBounds,
  TopicConfig,
  TopicFacts,
} from '../api/facts.ts';
import type { Child, Pod, Workload } from '../api/kubernetes.ts';
import type { Resource } from '../api/resource.ts';
import type { Advice } from '../scaling/advice.ts';
import type { Checked } from './finding.ts';

export interface TopicView extends TopicFacts {
  /** Read for managed topics only. */
  config?: Answer<TopicConfig>;
  bounds: Answer<TopicBounds>;
}

export interface GroupView extends GroupFacts {
  committed: GroupOffsets;
}

export interface BrokerView {
  cluster: ClusterFacts;
  /** Every topic that the spec names. One that does not exist is known, and `undefined`. */
  topics: Map<string, Answer<TopicView | undefined>>;
  /** Every group that the spec names. */
  groups: Map<string, Answer<GroupView>>;
}

/** What this process last applied to a workload. After a restart it applies each once more, which changes nothing. */
export interface Applied {
  revision: string;
  generation: number | undefined;
}

/** All that a plan depends on. */
export interface Observation {
  now: number;
  resource: Resource;
  broker: Checked<BrokerView>;
  /** The objects whose controller reference holds the resource's UID. */
  children: Child[];
  /** The pods that carry the resource's label. */
  pods: Pod[];
  /** Workloads and pods in any namespace, ours included, that claim a group id that the spec names. */
  claimants: (Workload | Pod)[];
  /** By workload UID. */
  applied: ReadonlyMap<string, Applied>;
  /** When each finding that must last to count was first made. */
  suspected: ReadonlyMap<string, number>;
  /** By event type. Absent while its lag is unknown. */
  advice: ReadonlyMap<string, Advice>;
}
