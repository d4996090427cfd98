import type { Child, FilesObject, Pod, Workload } from '../api/kubernetes.ts';
import type { Resource } from '../api/resource.ts';
import type { Credentials } from '../api/security.ts';
import type { BrokerView } from './broker-view.ts';
import type { Checked } from './finding.ts';
import { Inquiries } from './inquiries.ts';
import type { DeletedUnread } from './position.ts';
import type { Recommendation } from './recommendation.ts';
import type { ReconcileState } from './reconcile-state.ts';
import type { ScaleTarget } from './scale-target.ts';

/** What the lag sampler has seen of one event type between two plans. */
export interface OffsetFindings {
  /** Gaps that status has yet to count. */
  overtaken: DeletedUnread[];
  /** The offset below which a partition is known to have had only markers left for the group. */
  nextRecord(topic: string, partition: number): number | undefined;
}

/** All that is known of a resource and its surroundings at one moment. */
export interface ObservedState {
  now: number;
  /** As `recall` gives it. */
  resource: Resource;
  broker: Checked<BrokerView>;
  inquiries: Inquiries;
  /** The objects whose controller reference holds the resource's UID, and those that it may take back. */
  children: Child[];
  /** The pods that carry the resource's label. */
  pods: Pod[];
  /** By event type, for those with `scaleTargetRef`. */
  targets: ReadonlyMap<string, Checked<ScaleTarget>>;
  /** The ConfigMaps that say which of those were left at zero. */
  scaledToZeroMarkers: FilesObject[];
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
  memory: ReconcileState;
  /** By event type. Absent while its lag is unknown. */
  recommendations: ReadonlyMap<string, Recommendation>;
  /** By event type. */
  sampled: ReadonlyMap<string, OffsetFindings>;
}
