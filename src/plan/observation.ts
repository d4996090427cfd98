import type {
  Answer,
  ClusterFacts,
  GroupFacts,
  GroupOffsets,
  HoldFacts,
  Member,
  Throttled,
  TopicBounds,
  TopicConfig,
  TopicFacts,
} from '../api/facts.ts';
import type { Child, Files, Pod, Workload } from '../api/kubernetes.ts';
import type { Resource } from '../api/resource.ts';
import type { Credentials } from '../api/security.ts';
import type { Advice } from '../scaling/advice.ts';
import type { Checked } from './finding.ts';
import type { Sightings } from './group/census.ts';
import type { Platform } from './platform.ts';
import type { Target } from './target.ts';
import type { Overtaking } from '../api/position.ts';
import type { Inquiries } from './inquiries.ts';

export interface TopicView extends TopicFacts {
  /** For a topic that is only read, this has just the keys that say what it retains. */
  config?: Answer<TopicConfig>;
  bounds: Answer<TopicBounds>;
}

export interface GroupView extends GroupFacts {
  committed: GroupOffsets;
}

export interface Moves {
  /** The topics with a reassignment under way. */
  topics: string[];
  throttled: Throttled[];
}

export interface GrowthView {
  hold: HoldFacts;
  groups: {
    id: string;
    members: Member[];
    /** By partition of the topic. */
    committed: (number | undefined)[];
    /** It has consumed the old partitions up to the marks in status. */
    drained: boolean;
  }[];
}

export interface BrokerView {
  cluster: ClusterFacts;
  /** Every topic that the spec names. One that does not exist is known, and `undefined`. */
  topics: Map<string, Answer<TopicView | undefined>>;
  /** Every group that the spec names. */
  groups: Map<string, Answer<GroupView>>;
  /** Read only where a topic involves moves. */
  moves?: Answer<Moves>;
  /** By topic, for those that grow in order or are to. Absent where the broker cannot hold consumers. */
  growths?: Map<string, Answer<GrowthView>> | undefined;
}

/** What this process last applied to a workload. After a restart it applies each once more, which changes nothing. */
export interface Applied {
  revision: string;
  generation: number | undefined;
}

/** What this process has learned. Losing it costs a write or some time, and never safety. */
export interface Memory {
  /** By workload UID. */
  applied: ReadonlyMap<string, Applied>;
  /** By event type: its timers. */
  since: ReadonlyMap<string, ReadonlyMap<string, number>>;
  /** By group id: the mark of the offsets that were last kept, and when they must be kept again. */
  kept: ReadonlyMap<string, { mark: string; renewAt: number }>;
  /** By `changeId`: how often a change of config was made, and when last. */
  configured: ReadonlyMap<string, { count: number; at: number }>;
  /** The topics that it has just created for the resource, each with the cluster's address, until status says so. */
  created: ReadonlyMap<string, string>;
  /** By `grantOf`: the groups on which it has written a workload. All resources share it. */
  grants: Pick<ReadonlySet<string>, 'has'>;
  /** By `sightingsKey`. All resources share it. */
  sightings: Pick<ReadonlyMap<string, Sightings>, 'get'>;
}

/** What the lag sampler has seen of one event type between two plans. */
export interface Sampled {
  /** Gaps that status has yet to count. */
  overtaken: Overtaking[];
  /** The offset below which a partition is known to have had only markers left for the group. */
  nextRecord(topic: string, partition: number): number | undefined;
}

/** All that a plan depends on. */
export interface Observation {
  now: number;
  /** As `recall` gives it. */
  resource: Resource;
  platform: Platform;
  broker: Checked<BrokerView>;
  inquiries: Inquiries;
  /** The objects whose controller reference holds the resource's UID, and those that it may take back. */
  children: Child[];
  /** The pods that carry the resource's label. */
  pods: Pod[];
  /** By event type, for those with `scaleTargetRef`. */
  targets: ReadonlyMap<string, Checked<Target>>;
  /** The ConfigMaps that say which of those were left at zero. */
  sleepNotes: Files[];
  /** By `targetId`: the name of an HPA that scales one of its workloads or targets. */
  autoscalers: ReadonlyMap<string, string>;
  /** Workloads and pods in any namespace, ours included, that claim a group id that the spec names, as far as they are `credible`. */
  claimants: (Workload | Pod)[];
  /** Other resources, on any cluster, that name one of its group ids, name a topic that it manages, manage one that it names, or scale one of its targets. */
  neighbours: Resource[];
  /** By name: since when each node of those pods has been silent, if it is. Absent if Nodes are not read. */
  silentNodes: ReadonlyMap<string, number> | undefined;
  /** The chart lets its namespace change any topic. */
  isTrusted: boolean;
  /** The pods' own. */
  credentials: Checked<Credentials>;
  /** Bytes a second for copying replicas; 0 for no limit. */
  throttleRate: number;
  memory: Memory;
  /** By event type. Absent while its lag is unknown. */
  advice: ReadonlyMap<string, Advice>;
  /** By event type. */
  sampled: ReadonlyMap<string, Sampled>;
}
