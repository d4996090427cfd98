/** The parts of status by which the operator can tell that an edit, or someone else, would harm an event type's records. */
import { z } from 'zod';
import { storedReason, time } from './fields.ts';
import { ORDERINGS } from './names.ts';
import type { ReasonOf } from './reasons/index.ts';

const inputSchema = z.object({
  cluster: z.string().describe('The id of the cluster.'),
  group: z.string().describe('The consumer group.'),
  topics: z.array(z.string()).describe('The topics.'),
  ordering: z.enum(ORDERINGS).describe('The ordering.'),
  key: z.string().optional().describe('The key of a Global event type.'),
  accepts: z.array(z.string()).optional().describe('The values of the `event-type` header that it handles.'),
});

const topicOffsets = z.object({
  topic: z.string().describe('The name of the topic.'),
  id: z.string().describe('Its id, or nothing if it did not exist yet.'),
  offsets: z.array(z.int()).describe('An offset for each partition, or -1 for none.'),
});

const handOverSchema = z.object({
  to: z.string().describe('A digest of what the spec asks it to read.'),
  startTime: time().describe('When the operator saw the edit.'),
  marks: z.array(topicOffsets).describe('Where the topics ended then.'),
  connection: z.string().optional().describe('For a change of cluster: how the old one was reached, as JSON.'),
  oldKeyWaits: z.boolean().optional().describe('For a change of key or ordering: records with an old key were unread.'),
});

const retiredSchema = topicOffsets.extend({
  group: z.string().describe('The consumer group that read it.'),
  key: z.string().optional().describe('After a change of key: the old one, which is all that is watched.'),
  until: time().describe('When the operator stops watching it.'),
});

const startSchema = topicOffsets.extend({
  unset: z
    .boolean()
    .optional()
    .describe('The group had no offsets on the topic, so any that lie further on skip records.'),
  formerGroup: z
    .string()
    .optional()
    .describe('The group that read the topic before. What it has committed is not due.'),
});

const clearedSchema = z.object({
  topic: z.string().describe('The name of the topic.'),
  partition: z.int().describe('The partition.'),
  offset: z.int().describe('What was deleted below this offset has been counted.'),
});

export const eventTypeStateFields = {
  reads: inputSchema.optional().describe('What its pods read. It differs from the spec during a hand-over.'),
  handOver: handOverSchema.optional().describe('Present while a change of what it reads is under way, or held.'),
  startAt: z
    .array(startSchema)
    .optional()
    .describe(
      'After a hand-over, until the new workload is made: the first record that is due. `startFrom: Latest` starts there.',
    ),
  retired: z.array(retiredSchema).optional().describe('What it used to read, where no more records should arrive.'),
  stoppedAt: z.array(topicOffsets).optional().describe("While it has no pods: the group's offsets when they stopped."),
  movedBy: z.string().optional().describe('The id of the incident in which someone has moved them forward.'),
  rewindTime: time().optional().describe('When someone last moved those offsets back.'),
  cleared: z.array(clearedSchema).optional().describe('Partitions whose oldest record is past the committed offset.'),
};

export const incidentSchema = z.object({
  id: z.string().describe('What accepts it, in the annotation `orderedconsumers.io/accept-data-loss`.'),
  reason: storedReason<ReasonOf<'Stalled'>>().describe('The kind of harm, in one word.'),
  eventType: z.string().describe('The event type that it befell.'),
  records: z.int().describe('How many records it concerns, at most.'),
  message: z.string().describe('What happened.'),
  time: time().describe('When its size was last counted.'),
});

export const eventTypeStateSchema = z.object(eventTypeStateFields);

export type Input = z.output<typeof inputSchema>;
export type TopicOffsets = z.output<typeof topicOffsets>;
export type Start = z.output<typeof startSchema>;
export type HandOverStatus = z.output<typeof handOverSchema>;
export type Retired = z.output<typeof retiredSchema>;
export type Cleared = z.output<typeof clearedSchema>;
export type EventTypeState = z.output<typeof eventTypeStateSchema>;
export type Incident = z.output<typeof incidentSchema>;
