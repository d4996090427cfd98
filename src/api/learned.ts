/** What the scaler has learned of an event type. Status keeps it, so that a restart of the operator forgets nothing. */
import { z } from 'zod';

const surgeSchema = z.object({
  at: z.number().describe('When it began, in seconds since 1970.'),
  rate: z.number().describe('The most records that arrived in a second.'),
  records: z.number().describe('The records that arrived in all.'),
});

export const learnedSchema = z.object({
  consumerCapacity: z.number().optional().describe('Records that one consumer processes in a second, as measured.'),
  consumersPerPod: z.int().min(1).optional().describe('The members that each pod has in the group.'),
  startSeconds: z.number().optional().describe('How long a new pod takes to join the group.'),
  pauseSeconds: z.number().optional().describe('How long a change of size pauses the group.'),
  drift: z.number().optional().describe('By how many records a second the load may rise while a pod starts.'),
  surges: z.array(surgeSchema).optional().describe('Recent sudden rises of the load.'),
});

export type Surge = z.output<typeof surgeSchema>;
export type Learned = z.output<typeof learnedSchema>;
