/**
 * Reads a trial from the annotation of the workload in which it is stored. The annotation is written together with the
 * template, so no crash can come between the two.
 */
import { z } from 'zod';
import type { Workload } from '../../api/kubernetes.ts';
import { TRIAL_ANNOTATION } from '../../api/names.ts';
import { templateRevisionOf } from '../children/workload.ts';

const trialSchema = z.object({
  /** The last revision that did not fail a trial. */
  from: z.string(),
  to: z.string(),
  /** Digests of the ids of the members that the group had before, none of which can be a new pod's. */
  formerMembers: z.array(z.string()),
  /** With `delivery`, digests of the partitions on which a record was failing before. */
  formerFailures: z.array(z.string()).optional(),
});

export type Trial = z.output<typeof trialSchema>;

/** The annotation is empty once a trial is over. */
export function parseTrial(annotation: string | undefined, revision: string | undefined): Trial | undefined {
  try {
    const trial = trialSchema.parse(JSON.parse(annotation ?? ''));
    return trial.to === revision ? trial : undefined;
  } catch {
    return undefined;
  }
}

export const storedTrial = (workload: Workload) =>
  parseTrial(workload.metadata.annotations?.[TRIAL_ANNOTATION], templateRevisionOf(workload));
