/**
 * The API group, and the names of the labels, annotations and headers that the operator uses. Users, selectors and
 * stored objects depend on these values, so they must never change.
 */

export const API_GROUP = 'orderedconsumers.io';
export const VERSION = 'v1alpha1';
export const API_VERSION = `${API_GROUP}/${VERSION}`;
export const KIND = 'OrderedConsumerGroup';
export const PLURAL = 'orderedconsumergroups';

export const GROUP_LABEL = `${API_GROUP}/group`;
export const EVENT_TYPE_LABEL = `${API_GROUP}/event-type`;

/** Records, on a workload and its pods, the cluster, consumer group and topics that they read. */
export const CLAIM_ANNOTATION = `${API_GROUP}/reads`;
/** Puts a digest of the pod template and the client files on each pod, so that a change to either replaces the pods. */
export const REVISION_ANNOTATION = `${API_GROUP}/revision`;
/**
 * Records on a workload the replica count that the operator chose, so that it can tell when someone else has scaled it.
 */
export const REPLICAS_ANNOTATION = `${API_GROUP}/replicas`;
/** Records on a workload why the operator chose that replica count. */
export const SIZE_REASON_ANNOTATION = `${API_GROUP}/size-reason`;
/** Names, on a workload and its pods, the ConfigMap of client files that they mount. */
export const FILES_ANNOTATION = `${API_GROUP}/files`;
/**
 * Marks a ConfigMap of client files that has a Secret of the same name, which contains the files with their
 * credentials.
 */
export const HAS_SECRET_ANNOTATION = `${API_GROUP}/has-secret`;
/**
 * Identifies, as JSON, a user's workload that the operator has scaled to zero. It is set on a ConfigMap without an
 * owner.
 */
export const SCALED_TO_ZERO_ANNOTATION = `${API_GROUP}/asleep`;
/** Marks a checkpoint: a ConfigMap without an owner that keeps the parts of status that must outlive the resource. */
export const CHECKPOINT_LABEL = `${API_GROUP}/checkpoint`;
/** Records on a checkpoint since when its resource has been gone. */
export const ORPHANED_ANNOTATION = `${API_GROUP}/orphaned`;
/** Names, on a pod template, the container that is the consumer. */
export const DEFAULT_CONTAINER_ANNOTATION = 'kubectl.kubernetes.io/default-container';
/** A user sets this on a resource to accept the loss or reordering of records. It lists the ids of what is accepted. */
export const DATA_LOSS_ANNOTATION = `${API_GROUP}/accept-data-loss`;

/** The record header that gives a record's event type, for topics that several event types share. */
export const EVENT_TYPE_HEADER = 'event-type';

/** The orderings, from the strongest to the weakest. */
export const ORDERINGS = ['Global', 'PerKey', 'None'] as const;

export type Ordering = (typeof ORDERINGS)[number];

/** The plugin sets this on a resource to ask for a replay or a skip. `offset-request.ts` describes its value. */
export const OFFSET_REQUEST_ANNOTATION = `${API_GROUP}/offset-request`;

/** On a workload: the trial of a new pod template, or nothing once that is over. */
export const TRIAL_ANNOTATION = `${API_GROUP}/rollout-trial`;
/** On a workload: the revision of its pod template until a pod of that has stayed up, and then nothing. */
export const UNPROVED_REVISION_ANNOTATION = `${API_GROUP}/unproved-revision`;
/** On a Deployment whose spec has ever asked for the strategy `Recreate`: whether it still does. */
export const RECREATE_ANNOTATION = `${API_GROUP}/recreate`;
/** On a Deployment whose event type asks for a disruption budget: `Enforced` or `Lifted`. */
export const DISRUPTION_BUDGET_ANNOTATION = `${API_GROUP}/disruption-budget`;
