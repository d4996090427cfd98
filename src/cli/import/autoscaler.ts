/** A HorizontalPodAutoscaler of the user's own that scales the workload. */
import { z } from 'zod';
import { checked, type Inventory } from './inventory.ts';
import type { Notes } from './notes.ts';

const autoscaler = z.object({
  metadata: z.object({ name: z.string() }),
  spec: z.object({
    minReplicas: z.int().min(0).default(1),
    maxReplicas: z.int().min(1),
    behavior: z
      .object({ scaleDown: z.object({ stabilizationWindowSeconds: z.int().optional() }).optional() })
      .optional(),
  }),
});

interface Target {
  kind: string;
  name: string;
  namespace: string | undefined;
}

/** Leaves out the one that KEDA makes for a ScaledObject. */
export async function autoscalersOf(inventory: Inventory, { kind, name, namespace }: Target) {
  const all: ({ spec?: { scaleTargetRef?: Partial<Target> | null } | null } & Parameters<typeof checked>[1])[] =
    await inventory.list('HorizontalPodAutoscaler', namespace);
  return all
    .filter(({ spec }) => spec?.scaleTargetRef?.kind === kind && spec.scaleTargetRef.name === name)
    .filter(({ metadata }) => !metadata.ownerReferences?.some((owner) => owner.kind === 'ScaledObject'))
    .map((it) => checked(autoscaler, it))
    .filter(({ metadata }) => !metadata.name.startsWith('keda-hpa-'));
}

export function boundsOf({ metadata, spec }: z.output<typeof autoscaler>, { lost }: Notes) {
  const window = spec.behavior?.scaleDown?.stabilizationWindowSeconds;
  lost.add(
    `the metrics and policies of HorizontalPodAutoscaler ${metadata.name}: only lag decides the size; to leave that to it, set scaling.mode to External`,
  );
  const { minReplicas, maxReplicas } = spec;
  return { scaling: { minReplicas, maxReplicas, scaleDownAfter: window ? `${window}s` : undefined } };
}
