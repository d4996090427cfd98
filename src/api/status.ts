/**
 * The schema of the resource's status. Besides reporting to users, status stores what the operator must remember across
 * restarts.
 */
import { z } from 'zod';
import { eventTypeStateFields, incidentSchema } from './event-type-state.ts';
import { storedReason, time } from './fields.ts';
import { growthSchema, historySchema } from './growth-history.ts';
import { learnedSchema } from './learned-values.ts';
import { offsetPreviewSchema } from './offset-request.ts';
import { producerFaultSchema } from './producer-faults.ts';
import type { ConditionReason, EventTypeReason } from './reasons/index.ts';

const keyedBy = (key: string) => ({ 'x-kubernetes-list-type': 'map', 'x-kubernetes-list-map-keys': [key] });
const optionalInt = (description: string) => z.int().optional().describe(description);

const condition = z.object({
  type: z.enum(['Ready', 'Reconciling', 'Stalled', 'Ordered']).describe('Which condition this is.'),
  status: z.enum(['True', 'False', 'Unknown']).describe('Whether the condition is true.'),
  reason: storedReason<ConditionReason>().describe('The cause, in one word.'),
  message: z.string().describe('The cause and, if there is one, the cure.'),
  observedGeneration: z.int().describe('The generation of the resource that the condition describes.'),
  lastTransitionTime: time().describe('When `status` last changed.'),
});

const topic = z.object({
  name: z.string().describe('The name of the topic.'),
  partitions: optionalInt('The number of partitions that the topic has.'),
  replicationFactor: optionalInt("The number of replicas of the topic's least replicated partition."),
  id: z
    .string()
    .optional()
    .describe("The broker's id for the topic. The id of a deleted topic stays here until the loss is accepted."),
  createdId: z
    .string()
    .optional()
    .describe(
      "The id of the topic, if this resource created it. The resource may then reduce the topic's retention without a login.",
    ),
  acceptedPartitions: optionalInt(
    'The partition count that last agreed with the spec, or that the topic had when the operator first found it.',
  ),
  reportedPartitions: optionalInt(
    'A partition count that someone else gave the topic. Setting `partitions` to this count accepts it.',
  ),
  groups: z.array(z.string()).optional().describe('On Pulsar, the subscriptions of current and former event types.'),
  leftBehind: z
    .array(z.string())
    .optional()
    .describe('The subscriptions in `groups` that nothing reads any more. Their backlog grows until they are deleted.'),
  contestedUntil: time()
    .optional()
    .describe(
      "The operator does not change the topic's config until this time, because another controller keeps reverting it.",
    ),
  growth: growthSchema.optional().describe('The progress of an ordered growth, while one is under way.'),
  history: historySchema
    .optional()
    .describe("The increases of the topic's partition count. It is present once the topic has begun to grow."),
  throttledBrokers: z
    .array(z.int())
    .optional()
    .describe(
      'During a change of replication factor, the brokers whose replication throttle the operator must remove afterwards.',
    ),
});

const eventType = z.object({
  name: z.string().describe('The name of the event type.'),
  groupId: z.string().describe("The event type's consumer group."),
  workload: z.string().optional().describe("The event type's workload, in the form `Deployment/name`."),
  replicas: z.int().describe('The number of pods that the workload asks for.'),
  sizeReason: z.string().optional().describe('Why that number of pods was chosen, as of the time when it was chosen.'),
  readyReplicas: z.int().describe('The number of pods that are ready.'),
  lag: optionalInt('The number of records that the group has not committed yet.'),
  lagSeconds: optionalInt(
    'How many seconds the oldest uncommitted record has waited. It is absent while the event type is paused.',
  ),
  capacity: z
    .number()
    .optional()
    .describe('How many records one pod can process per second. Until that has been measured, this is a lower bound.'),
  learned: learnedSchema
    .optional()
    .describe('What the scaler has learned, kept so that it survives a restart of the operator.'),
  partition: optionalInt(
    "For a Global event type, the partition that contains its records, according to the Java client's partitioner.",
  ),
  reason: storedReason<EventTypeReason>().describe('The state of the event type, in one word.'),
  message: z.string().describe('The state of the event type, in a sentence.'),
  offsetPreview: offsetPreviewSchema
    .optional()
    .describe('The answer to a request for a replay or a skip, while the resource has that request.'),
  ...eventTypeStateFields,
});

export const statusSchema = z.object({
  observedGeneration: z.int().default(-1).describe('The generation of the resource that this status describes.'),
  conditions: z
    .array(condition)
    .meta(keyedBy('type'))
    .optional()
    .describe(
      '`Ready` means that everything is as declared. `Reconciling` means that the operator is working or waiting. `Stalled` means that a person must act. `Ordered` means that no record is known to be lost or out of order.',
    ),
  firstSeenTime: time()
    .optional()
    .describe(
      'When the operator first reconciled the resource. It decides which is the older of two resources that were created in the same second.',
    ),
  clusterId: z.string().optional().describe('The id of the cluster that was last reached.'),
  servers: z
    .string()
    .optional()
    .describe(
      'The address at which that cluster was reached. If a different cluster appears at this address, data has been lost.',
    ),
  connection: z
    .string()
    .optional()
    .describe('The `kafka` or `pulsar` settings with which that cluster was reached, as JSON.'),
  pods: z.string().optional().describe('The ready and desired pods of all event types together, in the form `3/4`.'),
  lag: optionalInt('The lag of all event types together.'),
  lagUpdateTime: time().optional().describe('When the lag figures last changed. They change at most twice a minute.'),
  topics: z.array(topic).meta(keyedBy('name')).optional().describe('The topics that are managed or read.'),
  eventTypes: z.array(eventType).meta(keyedBy('name')).optional().describe('The state of each event type.'),
  incidents: z
    .array(incidentSchema)
    .optional()
    .describe('Losses or reorderings of records. Each stays reported until a person accepts it.'),
  producerFaults: z
    .array(producerFaultSchema)
    .optional()
    .describe('What samples of the newest records show to be wrong with producers. Each entry clears by itself.'),
  accepted: z
    .array(z.string())
    .optional()
    .describe('The ids that were accepted most recently. They are kept here so that the annotation can be changed.'),
});

export type Status = z.output<typeof statusSchema>;
export type Condition = z.output<typeof condition>;
export type TopicStatus = z.output<typeof topic>;
export type EventTypeStatus = z.output<typeof eventType>;

export const storedEventType = ({ eventTypes }: Status, name: string) => eventTypes?.find((it) => it.name === name);
