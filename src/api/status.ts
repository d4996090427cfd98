import { z } from 'zod';
import { eventTypeStateFields, incidentSchema } from './event-type-state.ts';
import { storedReason, time } from './fields.ts';
import { growthSchema, historySchema } from './growth-history.ts';
import { learnedSchema } from './learned.ts';
import type { ConditionReason, EventTypeReason } from './reasons/index.ts';

const keyedBy = (key: string) => ({ 'x-kubernetes-list-type': 'map', 'x-kubernetes-list-map-keys': [key] });
const figure = (description: string) => z.int().optional().describe(description);

const condition = z.object({
  type: z.enum(['Ready', 'Reconciling', 'Stalled', 'Ordered']).describe('Which condition this is.'),
  status: z.enum(['True', 'False', 'Unknown']).describe('Whether it holds.'),
  reason: storedReason<ConditionReason>().describe('The cause, in one word.'),
  message: z.string().describe('The cause and, if there is one, the cure.'),
  observedGeneration: z.int().describe('The generation that it speaks of.'),
  lastTransitionTime: time().describe('When `status` last changed.'),
});

const topic = z.object({
  name: z.string().describe('The name of the topic.'),
  partitions: figure('The partitions that it has.'),
  replicationFactor: figure('The replicas of its least replicated partition.'),
  id: z.string().optional().describe("The broker's id for it. That of a lost topic stays until the loss is accepted."),
  createdId: z
    .string()
    .optional()
    .describe('Its id, if this resource created it, and so may make it keep less without a login.'),
  acceptedPartitions: figure('The count that the spec last agreed with, or that it had when it was found.'),
  reportedPartitions: figure('A count that someone else gave it, and that setting `partitions` accepts.'),
  groups: z.array(z.string()).optional().describe('On Pulsar: the subscriptions of present and former event types.'),
  leftBehind: z
    .array(z.string())
    .optional()
    .describe('Those of them that nothing reads any more. Their backlog grows until they are deleted.'),
  contestedUntil: time()
    .optional()
    .describe('Until when the operator leaves its config to another controller that keeps reverting it.'),
  growth: growthSchema.optional().describe('Present while the topic grows in order.'),
  history: historySchema.optional().describe('Present once the topic has begun to grow.'),
  throttledBrokers: z
    .array(z.int())
    .optional()
    .describe('Present during a change of replication: the brokers whose throttle the operator must lift after it.'),
});

const eventType = z.object({
  name: z.string().describe('The name of the event type.'),
  groupId: z.string().describe('Its consumer group.'),
  workload: z.string().optional().describe('Its workload, as `Deployment/name`.'),
  replicas: z.int().describe('The pods that its workload asks for.'),
  sizeReason: z.string().optional().describe('Why that number was chosen, at the time.'),
  readyReplicas: z.int().describe('The pods that are ready.'),
  lag: figure('Records that the group has not committed yet.'),
  lagSeconds: figure('How long the oldest of them has waited. Absent while paused.'),
  capacity: z
    .number()
    .optional()
    .describe('Records that one pod can process in a second: as measured, or else at least.'),
  learned: learnedSchema.optional().describe('What the scaler has learned, for the next run of the operator.'),
  partition: figure("For Global: the partition of its records, by the Java client's partitioner."),
  reason: storedReason<EventTypeReason>().describe('Its state, in one word.'),
  message: z.string().describe('Its state, in a sentence.'),
  ...eventTypeStateFields,
});

export const statusSchema = z.object({
  observedGeneration: z.int().default(-1).describe('The generation that this status speaks of.'),
  conditions: z
    .array(condition)
    .meta(keyedBy('type'))
    .optional()
    .describe(
      'Ready: all is as declared. Reconciling: the operator is working or waiting. Stalled: a person must act. Ordered: no record is known to be lost or out of order.',
    ),
  firstSeenTime: time()
    .optional()
    .describe('When the operator first served it. It ranks resources that were created in one second.'),
  clusterId: z.string().optional().describe('The id of the cluster that was last reached.'),
  servers: z.string().optional().describe('Where it was reached. Another cluster in its place means lost data.'),
  connection: z.string().optional().describe('The `kafka` or `pulsar` field that reached it, as JSON.'),
  pods: z.string().optional().describe('Ready and wanted pods over all event types, as `3/4`.'),
  lag: figure('The lag of all event types together.'),
  lagUpdateTime: time().optional().describe('When the lag figures last changed. They change at most twice a minute.'),
  topics: z.array(topic).meta(keyedBy('name')).optional().describe('The topics that are managed or read.'),
  eventTypes: z.array(eventType).meta(keyedBy('name')).optional().describe('The state of each event type.'),
  incidents: z.array(incidentSchema).optional().describe('Harm that stays reported until a person accepts it.'),
  accepted: z
    .array(z.string())
    .optional()
    .describe('The ids that were last accepted, so that the annotation may change.'),
});

export type Status = z.output<typeof statusSchema>;
export type Condition = z.output<typeof condition>;
export type TopicStatus = z.output<typeof topic>;
export type EventTypeStatus = z.output<typeof eventType>;

export const storedEventType = ({ eventTypes }: Status, name: string) => eventTypes?.find((it) => it.name === name);
