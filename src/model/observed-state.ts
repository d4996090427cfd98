/** Everything that is read from Kubernetes, the broker and the operator's memory before a resource is planned. */
import type { Child, FilesObject, Pod, Workload } from '../api/kubernetes.ts';
import type { ProducerFault } from '../api/producer-faults.ts';
import type { Resource } from '../api/resource.ts';
import type { Credentials } from '../api/security.ts';
import type { BrokerView } from './broker-view.ts';
import type { Checked } from './finding.ts';
import type { Inquiries } from './inquiries.ts';
import type { DeletedUnread } from './position.ts';
import type { Recommendation } from './recommendation.ts';
import type { ReconcileState } from './reconcile-state.ts';
import type { ScaleTarget } from './scale-target.ts';

/** What the lag sampler has seen of one event type's offsets between two plans. These are facts, and not `Finding`s. */
export interface OffsetFindings {
  /** The ranges that were deleted before the group read them, and that status has not counted yet. */
  deletedUnread: DeletedUnread[];
  /**
   * Returns the offset of the first record that the group has not read, even if that record has since been deleted. Any
   * offsets between the group's commit and this one contained no record.
   */
  nextRecord(topic: string, partition: number): number | undefined;
}

/** What is known about a resource and its surroundings at one moment. */
export interface ObservedState {
  now: number;
  /** The resource with its event types as they run, and with its status restored from the checkpoint if it was lost. */
  resource: Resource;
  broker: Checked<BrokerView>;
  inquiries: Inquiries;
  /** The objects whose controller reference has the resource's UID, and the ownerless objects that it may adopt. */
  children: Child[];
  /** The pods that carry the resource's label. */
  pods: Pod[];
  /** The workloads that `scaleTargetRef` names, keyed by event type. */
  targets: ReadonlyMap<string, Checked<ScaleTarget>>;
  /** The ConfigMaps that record which of the users' workloads the operator has scaled to zero. */
  scaledToZeroMarkers: FilesObject[];
  /** The names of the HPAs that scale the resource's workloads or targets, keyed by `targetId`. */
  autoscalers: ReadonlyMap<string, string>;
  /**
   * The workloads and pods, in any namespace, whose annotation claims a consumer group that the spec names. The
   * resource's own are included, and those whose claim cannot be trusted are left out.
   */
  claimants: (Workload | Pod)[];
  /**
   * The resource's neighbours: the other resources, whatever their broker cluster, that may conflict with it. A
   * neighbour names one of its group ids, names a topic that it manages, manages a topic that it names, or scales one
   * of its targets.
   */
  relatedResources: Resource[];
  /**
   * For each unreachable node that runs one of those pods, the time since which it has been unreachable, keyed by node
   * name. It is `undefined` if the operator does not read Nodes.
   */
  silentNodes: ReadonlyMap<string, number> | undefined;
  /** True if the chart allows the resource's namespace to change any topic. */
  isTrusted: boolean;
  /** The credentials of the consumer pods, as opposed to the operator's. */
  credentials: Checked<Credentials>;
  /** The limit for copying replicas, in bytes per second, or 0 for no limit. */
  throttleRate: number;
  /** The image that new dispatchers get. It is the operator's own, and absent if the operator was not told of it. */
  dispatcherImage?: string | undefined;
  reconcileState: ReconcileState;
  /** The scaler's recommendations, keyed by event type. An event type has none while its lag is unknown. */
  recommendations: ReadonlyMap<string, Recommendation>;
  /** What the lag sampler has found, keyed by event type. */
  offsetFindings: ReadonlyMap<string, OffsetFindings>;
  /** What samples of the newest records show. It is absent where none can be taken, as in the plugin. */
  producerFaults?: ProducerFault[] | undefined;
}
