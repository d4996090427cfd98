/**
 * The schema of what the scaler has learned about an event type. It is stored in status so that it survives a restart
 * of the operator.
 */
import { z } from 'zod';

const surgeSchema = z.object({
  at: z.number().describe('When the surge began, in seconds since 1970.'),
  rate: z.number().describe('The peak arrival rate, in records per second.'),
  records: z.number().describe('The total number of records that arrived in the surge.'),
});

export const learnedSchema = z.object({
  consumerCapacity: z.number().optional().describe('The measured rate of one consumer, in records per second.'),
  consumersPerPod: z.int().min(1).optional().describe('How many members each pod has in the consumer group.'),
  startSeconds: z.number().optional().describe('How many seconds a new pod takes to join the group.'),
  pauseSeconds: z.number().optional().describe('For how many seconds a change in the number of pods pauses the group.'),
  drift: z.number().optional().describe('How far the load may rise while a pod starts, in records per second.'),
  surges: z.array(surgeSchema).optional().describe('Recent sudden rises of the load.'),
});

export type Surge = z.output<typeof surgeSchema>;
export type LearnedValues = z.output<typeof learnedSchema>;
