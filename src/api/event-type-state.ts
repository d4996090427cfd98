/**
 * The parts of status that record what each event type reads and where its group stands. The operator compares them
 * with the spec and the broker to detect an edit, or an outside change, that would lose or reorder records.
 */
import { z } from 'zod';
import { storedReason, time } from './fields.ts';
import { ORDERINGS } from './names.ts';
import { offsetMoveSchema } from './offset-request.ts';
import type { ReasonOf } from './reasons/index.ts';
import { topicOffsetsSchema } from './topic-offsets.ts';

const inputSchema = z.object({
  cluster: z.string().describe('The id of the cluster.'),
  group: z.string().describe('The consumer group.'),
  topics: z.array(z.string()).describe('The topics that the pods read.'),
  ordering: z.enum(ORDERINGS).describe('The ordering that the pods keep.'),
  key: z.string().optional().describe('The key of a Global event type.'),
  accepts: z
    .array(z.string())
    .optional()
    .describe('The values of the `event-type` header that the event type handles.'),
});

const handOverSchema = z.object({
  to: z.string().describe('A digest of what the spec now asks the event type to read.'),
  startTime: time().describe('When the operator saw the edit.'),
  marks: z.array(topicOffsetsSchema).describe('The end offsets of the topics when the operator saw the edit.'),
  connection: z
    .string()
    .optional()
    .describe('During a change of cluster, the connection settings of the old cluster, as JSON.'),
  oldKeyWaits: z
    .boolean()
    .optional()
    .describe('During a change of key or ordering, whether records with the old key were unread.'),
});

const retiredSchema = topicOffsetsSchema.extend({
  group: z.string().describe('The consumer group that read the topic.'),
  key: z.string().optional().describe('After a change of key, the old key. Only records with this key are watched.'),
  until: time().describe('When the operator stops watching the topic for late records.'),
});

const startSchema = topicOffsetsSchema.extend({
  unset: z
    .boolean()
    .optional()
    .describe('True if the group had no offsets on the topic. Any later offset that appears would then skip records.'),
  formerGroup: z
    .string()
    .optional()
    .describe('The group that read the topic before. The records that it has committed need not be read again.'),
});

const clearedSchema = z.object({
  topic: z.string().describe('The name of the topic.'),
  partition: z.int().describe('The number of the partition.'),
  offset: z.int().describe('The records that were deleted below this offset have already been counted.'),
});

export const eventTypeStateFields = {
  reads: inputSchema
    .optional()
    .describe('What the pods of the event type read. It differs from the spec during a hand-over.'),
  handOver: handOverSchema
    .optional()
    .describe('Present while a change of what the event type reads is under way or blocked.'),
  startAt: z
    .array(startSchema)
    .optional()
    .describe(
      'The offsets of the first records that must be read after a hand-over. `startFrom: Latest` starts there. The field is present until the new workload is created.',
    ),
  retired: z
    .array(retiredSchema)
    .optional()
    .describe('The topics and keys that the event type used to read, where no more records should arrive.'),
  stoppedAt: z
    .array(topicOffsetsSchema)
    .optional()
    .describe("The group's offsets when its pods stopped. The field is present while the event type has no pods."),
  movedBy: z
    .string()
    .optional()
    .describe("The id of the incident that was raised because someone moved the stopped group's offsets forward."),
  rewindTime: time().optional().describe("When someone last moved the stopped group's offsets back."),
  acceptedRewindTime: time()
    .optional()
    .describe('When the offsets were last moved back by a replay that a person had allowed to cross a growth.'),
  offsetMove: offsetMoveSchema.optional().describe('The last replay or skip, or the one that is under way.'),
  cleared: z
    .array(clearedSchema)
    .optional()
    .describe('The partitions in which unread records were deleted, and how far that loss has been counted.'),
};

export const incidentSchema = z.object({
  id: z
    .string()
    .describe('The id to put in the annotation `orderedconsumers.io/accept-data-loss` to accept the incident.'),
  reason: storedReason<ReasonOf<'Stalled'>>().describe('The kind of incident, in one word.'),
  eventType: z.string().describe('The event type that was affected.'),
  records: z.int().describe('An upper bound on the number of records that were affected.'),
  message: z.string().describe('What happened.'),
  time: time().describe('When the affected records were last counted.'),
});

export const eventTypeStateSchema = z.object(eventTypeStateFields);

export type EventTypeInput = z.output<typeof inputSchema>;
export type TopicOffsets = z.output<typeof topicOffsetsSchema>;
export type StartOffsets = z.output<typeof startSchema>;
export type HandOverStatus = z.output<typeof handOverSchema>;
export type RetiredInput = z.output<typeof retiredSchema>;
export type CountedDeletion = z.output<typeof clearedSchema>;
export type EventTypeState = z.output<typeof eventTypeStateSchema>;
export type Incident = z.output<typeof incidentSchema>;
