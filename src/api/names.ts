/** The names that users, selectors and stored objects depend on. */
export const API_GROUP = 'orderedconsumers.io';
export const VERSION = 'v1alpha1';
export const API_VERSION = `${API_GROUP}/${VERSION}`;
export const KIND = 'OrderedConsumerGroup';
export const PLURAL = 'orderedconsumergroups';

export const GROUP_LABEL = `${API_GROUP}/group`;
export const EVENT_TYPE_LABEL = `${API_GROUP}/event-type`;

/** On workloads and pods: the cluster, consumer group and topics that they read. */
export const CLAIM_ANNOTATION = `${API_GROUP}/reads`;
/** On pods: a digest of their template and client files, so that a change to either replaces them. */
export const REVISION_ANNOTATION = `${API_GROUP}/revision`;
/** On workloads: the size that the operator chose, which tells its own scaling from anyone else's. */
export const REPLICAS_ANNOTATION = `${API_GROUP}/replicas`;
/** On workloads: why it chose that size. */
export const SIZE_REASON_ANNOTATION = `${API_GROUP}/size-reason`;
/** On workloads and pods: the ConfigMap of client files that they mount. */
export const FILES_ANNOTATION = `${API_GROUP}/files`;
/** On a ConfigMap of client files: a Secret of the same name completes them. */
export const HAS_SECRET_ANNOTATION = `${API_GROUP}/has-secret`;
/** On a ConfigMap without an owner: a user's workload that the operator has left at zero, as JSON. */
export const ASLEEP_ANNOTATION = `${API_GROUP}/asleep`;
/** On a ConfigMap without an owner: it holds what status knows that must outlive the resource. */
export const CHECKPOINT_LABEL = `${API_GROUP}/checkpoint`;
/** On that ConfigMap: since when its resource has been gone. */
export const ORPHANED_ANNOTATION = `${API_GROUP}/orphaned`;
/** On a pod template: which container is the consumer. */
export const DEFAULT_CONTAINER_ANNOTATION = 'kubectl.kubernetes.io/default-container';
/** Set by a person on a resource: the ids of the harm that they accept. */
export const DATA_LOSS_ANNOTATION = `${API_GROUP}/accept-data-loss`;

/** On a record: its event type, for topics that several share. */
export const EVENT_TYPE_HEADER = 'event-type';

/** The strongest first. */
export const ORDERINGS = ['Global', 'PerKey', 'None'] as const;
