/**
 * How `kubectl ocg replay` and `skip` ask the operator to move a group's offsets, and how the operator answers.
 *
 * The plugin puts a request in an annotation, and the operator stores a preview of it in status. The request is carried
 * out only once the annotation quotes that preview's token. So an annotation that comes back with a backup or from Git
 * leads to a new preview, and to nothing else.
 */
import { z } from 'zod';
import { time } from './fields.ts';
import type { KubeObject } from './kubernetes.ts';
import { OFFSET_REQUEST_ANNOTATION } from './names.ts';
import { topicOffsetsSchema } from './topic-offsets.ts';

const offset = z.int().min(0);

const targetSchema = z.discriminatedUnion('to', [
  z.object({ to: z.literal('Earliest') }),
  z.object({ to: z.literal('Latest') }),
  /** `time` is in milliseconds since 1970. */
  z.object({ to: z.literal('Time'), time: z.int().min(0) }),
  /** Back to where the group was before its last move. */
  z.object({ to: z.literal('Previous') }),
  z.object({ to: z.literal('PastRecord'), topic: z.string().max(300), partition: offset, offset }),
]);

const requestSchema = z.object({
  id: z.string().regex(/^[\w-]{1,64}$/),
  eventType: z.string(),
  target: targetSchema,
  token: z.string().optional(),
});

export type OffsetTarget = z.output<typeof targetSchema>;
export type OffsetRequest = z.output<typeof requestSchema>;

/** An annotation that is no valid request asks for nothing. */
export function offsetRequestOf({ metadata }: KubeObject): OffsetRequest | undefined {
  const text = metadata.annotations?.[OFFSET_REQUEST_ANNOTATION];
  if (text === undefined) return undefined;
  try {
    return requestSchema.parse(JSON.parse(text));
  } catch {
    return undefined;
  }
}

const effectFields = {
  id: z.string().describe('The id of the request.'),
  cluster: z.string().describe('The id of the cluster.'),
  group: z.string().describe('The consumer group.'),
  to: z.array(topicOffsetsSchema).describe('The offsets to move to. A partition without one is not moved.'),
  isForwardOnly: z
    .boolean()
    .optional()
    .describe('True if a partition that is already past its new offset stays there.'),
  needsAllRecords: z
    .boolean()
    .optional()
    .describe('True if the move is given up when records from the new offsets on have been deleted meanwhile.'),
  skips: z
    .object({
      topic: z.string().describe('The name of the topic.'),
      partition: z.int().describe('The number of the partition.'),
      offset: z.int().describe('The offset of the record.'),
      losesEarlier: z
        .boolean()
        .optional()
        .describe('True if a person has accepted that the records before it are passed over too.'),
    })
    .optional()
    .describe('For `skip`, the record that is passed over.'),
  crossesGrowth: z.boolean().optional().describe('True if a person has accepted that the group reads across a growth.'),
  repeats: z.int().describe('An upper bound on the number of records that are handled again.'),
  passesOver: z.int().describe('An upper bound on the number of records that are never handled.'),
  deadline: time().describe('If the pods have not stopped by this time, the offsets are not moved.'),
};

export const offsetPreviewSchema = z.object({
  id: effectFields.id,
  refusal: z.string().optional().describe('Why the request cannot be carried out.'),
  token: z.string().optional().describe('What the request must quote in order to be carried out.'),
  effect: z.object(effectFields).optional().describe('What the request would do.'),
});

export const offsetMoveSchema = z.object({
  ...effectFields,
  resourceUid: z
    .string()
    .describe('The UID of the resource. A restored resource has another, and does not go on with the move.'),
  phase: z.enum(['Stopping', 'Moving', 'Done', 'Failed']).describe('How far the move has come.'),
  from: z
    .array(topicOffsetsSchema)
    .optional()
    .describe('The offsets before the move. `kubectl ocg replay --undo` goes back to them.'),
  metadata: z.string().optional().describe('While a record is being skipped, the metadata to commit.'),
  endTime: time().optional().describe('When the move was done, or failed.'),
  failure: z.string().optional().describe('Why the move failed.'),
});

export type OffsetPreview = z.output<typeof offsetPreviewSchema>;
export type OffsetEffect = NonNullable<OffsetPreview['effect']>;
export type OffsetMove = z.output<typeof offsetMoveSchema>;

export const isUnderWay = (move: OffsetMove | undefined) => move?.phase === 'Stopping' || move?.phase === 'Moving';
