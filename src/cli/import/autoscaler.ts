/** Finds the user's own HorizontalPodAutoscalers for a workload, and converts their bounds into `scaling`. */
import { z } from 'zod';
import type { KubeObject } from '../../api/kubernetes.ts';
import type { ImportNotes } from './notes.ts';
import { parseObject, type ObjectFinder } from './object-finder.ts';

const autoscalerSchema = z.object({
  metadata: z.object({ name: z.string() }),
  spec: z.object({
    minReplicas: z.int().min(0).default(1),
    maxReplicas: z.int().min(1),
    behavior: z
      .object({ scaleDown: z.object({ stabilizationWindowSeconds: z.int().optional() }).optional() })
      .optional(),
  }),
});

interface ImportedWorkloadRef {
  kind: string;
  name: string;
  namespace: string | undefined;
}

type UnparsedAutoscaler = KubeObject & { spec?: { scaleTargetRef?: Partial<ImportedWorkloadRef> | null } | null };

/** Leaves out the HPA that KEDA creates for a ScaledObject, which is recognised by its owner or by its name. */
export async function findAutoscalers(finder: ObjectFinder, { kind, name, namespace }: ImportedWorkloadRef) {
  const all: UnparsedAutoscaler[] = await finder.list('HorizontalPodAutoscaler', namespace);
  return all
    .filter(({ spec }) => spec?.scaleTargetRef?.kind === kind && spec.scaleTargetRef.name === name)
    .filter(({ metadata }) => !metadata.ownerReferences?.some((owner) => owner.kind === 'ScaledObject'))
    .map((it) => parseObject(autoscalerSchema, it))
    .filter(({ metadata }) => !metadata.name.startsWith('keda-hpa-'));
}

export function convertAutoscaler({ metadata, spec }: z.output<typeof autoscalerSchema>, { notCarried }: ImportNotes) {
  notCarried.add(
    `the metrics and policies of HorizontalPodAutoscaler ${metadata.name}: the operator scales by lag only; to keep using the HPA, set scaling.mode to External`,
  );
  const { minReplicas, maxReplicas } = spec;
  const windowSeconds = spec.behavior?.scaleDown?.stabilizationWindowSeconds;
  return { scaling: { minReplicas, maxReplicas, scaleDownAfter: windowSeconds ? `${windowSeconds}s` : undefined } };
}
