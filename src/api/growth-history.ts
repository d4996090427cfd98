/** What is known of a topic's growth. The broker keeps it, and the status of each resource that reads the topic has a copy. */
import { z } from 'zod';
import { time } from './fields.ts';

export const growthSchema = z.object({
  phase: z.enum(['Pausing', 'Refreshing', 'Draining', 'Releasing', 'Failed']).describe('How far it has come.'),
  from: z.int().describe('The partitions before.'),
  to: z.int().describe('The partitions after.'),
  groups: z.array(z.string()).describe('The consumer groups whose order it keeps.'),
  stopped: z.boolean().optional().describe('While pausing: the consumers were seen to have stopped in time.'),
  starts: z.array(z.int()).optional().describe('Where each old partition ended before the new ones were added.'),
  refreshedTime: time().optional().describe('By when all producers use the new partitions.'),
  heldUntil: time().optional().describe('When the hold on the new partitions runs out.'),
  renewTime: time().optional().describe('When the consumers stop for the hold to be renewed.'),
  marks: z.array(z.int()).optional().describe('The offset to which each old partition must be consumed.'),
  abandonTime: time().optional().describe('Until when it waits for a group that no event type names any more.'),
  drained: z.boolean().optional().describe('The consumers finished the old partitions before the hold ended.'),
  parked: z
    .boolean()
    .optional()
    .describe("The groups' offsets on the new partitions are past unread records, and must be put back."),
  lapsed: z.boolean().optional().describe('Consumers may have read the new partitions too early.'),
});

export const boundarySchema = z.object({
  from: z.int().describe('The partitions before.'),
  to: z.int().describe('The partitions after.'),
  marks: z
    .array(z.int())
    .describe('In each old partition, the offset below which records were placed by the old count.'),
  groups: z.array(z.string()).describe('The consumer groups that read the topic then.'),
  time: time().describe('When it was recorded.'),
  ordered: z.boolean().describe('Whether those were held back until they had finished the old partitions.'),
  overlappingKeys: z.int().optional().describe('How many keys were written to an old and a new partition at once.'),
});

export const historySchema = z.object({
  topicId: z.string().describe('The id of the topic that it speaks of.'),
  serial: z.int().describe('Rises with each step, so that the newest copy is known.'),
  boundary: boundarySchema.optional().describe('The last time that the topic gained partitions.'),
  earlier: z.array(boundarySchema).optional().describe('The times before that, oldest first.'),
});

const recordSchema = historySchema.extend({ growth: growthSchema.optional() });

export type GrowthStatus = z.output<typeof growthSchema>;
export type Boundary = z.output<typeof boundarySchema>;
export type GrowthHistory = z.output<typeof recordSchema>;

/** Text that is not ours counts as none. */
export function parseHistory(text: string): GrowthHistory | undefined {
  try {
    return recordSchema.parse(JSON.parse(text));
  } catch {
    return undefined;
  }
}
