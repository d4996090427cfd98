/**
 * The record of a topic's growth, which means an increase of its partition count: the growth that is under way, and the
 * boundaries that earlier ones left. The broker stores the record, and the status of each resource that reads the topic
 * has a copy.
 */
import { z } from 'zod';
import { time } from './fields.ts';

export const growthSchema = z.object({
  phase: z
    .enum(['Pausing', 'Refreshing', 'Draining', 'Releasing', 'Failed'])
    .describe('The current phase of the growth.'),
  from: z.int().describe('The partition count before the growth.'),
  to: z.int().describe('The partition count after the growth.'),
  groups: z.array(z.string()).describe('The consumer groups whose order the growth preserves.'),
  stopped: z.boolean().optional().describe('During `Pausing`, whether the operator saw the consumers stop in time.'),
  starts: z
    .array(z.int())
    .optional()
    .describe('The end offset of each old partition before the new partitions were added.'),
  refreshedTime: time().optional().describe('The time by which all producers use the new partitions.'),
  heldUntil: time()
    .optional()
    .describe(
      'When the barrier expires. The barrier is an open transaction that keeps consumers from reading the new partitions.',
    ),
  renewTime: time().optional().describe('When the consumers will be stopped so that the barrier can be renewed.'),
  marks: z.array(z.int()).optional().describe('The offset to which each old partition must be consumed.'),
  abandonTime: time()
    .optional()
    .describe('When the operator stops waiting for a group that no event type names any more.'),
  drained: z
    .boolean()
    .optional()
    .describe('True if the consumers finished the old partitions before the barrier ended.'),
  parked: z
    .boolean()
    .optional()
    .describe("True if the groups' offsets on the new partitions are past unread records and must be moved back."),
  lapsed: z.boolean().optional().describe('True if consumers may have read the new partitions too early.'),
});

const boundarySchema = z.object({
  from: z.int().describe('The partition count before the growth.'),
  to: z.int().describe('The partition count after the growth.'),
  marks: z
    .array(z.int())
    .describe('For each old partition, the offset below which producers placed records by the old partition count.'),
  groups: z.array(z.string()).describe('The consumer groups that read the topic at the time.'),
  time: time().describe('When the growth was recorded.'),
  ordered: z
    .boolean()
    .describe('Whether those groups were kept from the new partitions until they had finished the old ones.'),
  overlappingKeys: z
    .int()
    .optional()
    .describe('How many keys were written to an old and a new partition at the same time.'),
});

export const historySchema = z.object({
  topicId: z.string().describe('The id of the topic that this history belongs to.'),
  serial: z
    .int()
    .describe('A counter that rises with each step, so that the operator can tell which copy is the newest.'),
  boundary: boundarySchema.optional().describe('The most recent increase of the partition count.'),
  earlier: z.array(boundarySchema).optional().describe('The increases before that one, oldest first.'),
});

const storedHistorySchema = historySchema.extend({ growth: growthSchema.optional() });

export type GrowthStatus = z.output<typeof growthSchema>;
export type GrowthBoundary = z.output<typeof boundarySchema>;
export type GrowthHistory = z.output<typeof storedHistorySchema>;

/**
 * Parses a stored history. Returns `undefined` for text that is not a valid history, such as another program's data.
 */
export function parseHistory(text: string): GrowthHistory | undefined {
  try {
    return storedHistorySchema.parse(JSON.parse(text));
  } catch {
    return undefined;
  }
}
