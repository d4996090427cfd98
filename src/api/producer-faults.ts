/** What the operator has found wrong with the records that producers write, in the form that status stores. */
import { z } from 'zod';

export const PRODUCER_FAULT_REASONS = ['SplitKeys', 'GlobalKeyMissing', 'NullKeys', 'ProducersNotChecked'] as const;

export const producerFaultSchema = z.object({
  eventType: z.string().describe('The event type whose records are affected.'),
  topic: z.string().describe('The topic that the records are written to.'),
  reason: z
    .enum(PRODUCER_FAULT_REASONS)
    .describe('What is wrong. `SplitKeys` and `GlobalKeyMissing` make `Ordered` false, and the others are warnings.'),
});

export type ProducerFault = z.output<typeof producerFaultSchema>;
export type ProducerFaultReason = ProducerFault['reason'];
