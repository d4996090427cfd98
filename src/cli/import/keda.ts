/**
 * The schemas of the KEDA objects that an import reads. They keep unknown fields, so that the import can list each
 * setting that it does not carry over.
 */
import { z } from 'zod';

/** This limit bounds the number of look-ups that one object can cause. */
const MAX_LIST_LENGTH = 64;

const optionalText = z.string().optional();
const optionalCount = z.int().min(0).optional();

const triggerSchema = z.looseObject({
  type: z.string(),
  metadata: z.looseObject({ consumerGroup: optionalText, topic: optionalText }).default({}),
  authenticationRef: z.object({ name: z.string(), kind: optionalText }).optional(),
});

export const scaledObjectSchema = z.object({
  metadata: z.object({
    name: z.string(),
    namespace: optionalText,
    annotations: z.record(z.string(), z.unknown()).default({}),
  }),
  spec: z.looseObject({
    // `deploymentName` and `containerName` are the field names of KEDA 1.
    scaleTargetRef: z
      .object({
        name: optionalText,
        deploymentName: optionalText,
        apiVersion: optionalText,
        kind: optionalText,
        envSourceContainerName: optionalText,
        containerName: optionalText,
      })
      .refine((it) => it.name ?? it.deploymentName, 'it has no name'),
    minReplicaCount: optionalCount,
    maxReplicaCount: optionalCount,
    triggers: z.array(triggerSchema).max(MAX_LIST_LENGTH),
  }),
});

export type ScaledObject = z.output<typeof scaledObjectSchema>;
export type KedaTrigger = z.output<typeof triggerSchema>;

/** KEDA has two scalers for Kafka. */
export const isKafkaTrigger = ({ type }: { type?: unknown }) => type === 'kafka' || type === 'apache-kafka';
export const isCronTrigger = ({ type }: KedaTrigger) => type === 'cron';

const keyReferences = z
  .array(z.object({ parameter: z.string(), name: z.string(), key: z.string() }))
  .max(MAX_LIST_LENGTH)
  .default([]);

export const triggerAuthenticationSchema = z.object({
  spec: z.looseObject({
    secretTargetRef: keyReferences,
    configMapTargetRef: keyReferences,
    env: z
      .array(z.object({ parameter: z.string(), name: z.string(), containerName: optionalText }))
      .max(MAX_LIST_LENGTH)
      .default([]),
  }),
});
