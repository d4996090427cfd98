/** What is read of KEDA's objects, and the settings of one Kafka trigger. Fields that are not named here are kept, to be listed. */
import { z } from 'zod';
import type { Container } from '../../api/kubernetes.ts';
import { noteDropped } from './dropped.ts';
import { checked, type Inventory } from './inventory.ts';
import type { Notes } from './notes.ts';
import { Values, type Value } from './values.ts';
import type { Deployment } from './workload.ts';

const text = z.string().optional();
const count = z.int().min(0).optional();

const trigger = z.looseObject({
  type: z.string(),
  metadata: z.looseObject({ consumerGroup: text, topic: text }).default({}),
  authenticationRef: z.object({ name: z.string(), kind: text }).optional(),
});

export const scaledObject = z.object({
  metadata: z.object({ name: z.string(), namespace: text, annotations: z.record(z.string(), z.unknown()).default({}) }),
  spec: z.looseObject({
    // `deploymentName` and `containerName` are KEDA 1's.
    scaleTargetRef: z
      .object({
        name: text,
        deploymentName: text,
        apiVersion: text,
        kind: text,
        envSourceContainerName: text,
        containerName: text,
      })
      .refine((it) => it.name ?? it.deploymentName, 'it has no name'),
    minReplicaCount: count,
    maxReplicaCount: count,
    triggers: z.array(trigger).max(64),
  }),
});

export type ScaledObject = z.output<typeof scaledObject>;
export type Trigger = z.output<typeof trigger>;

export const isKafka = ({ type }: { type?: unknown }) => type === 'kafka' || type === 'apache-kafka';

const references = z
  .array(z.object({ parameter: z.string(), name: z.string(), key: z.string() }))
  .max(64)
  .default([]);
const authentication = z.object({
  spec: z.looseObject({
    secretTargetRef: references,
    configMapTargetRef: references,
    env: z
      .array(z.object({ parameter: z.string(), name: z.string(), containerName: text }))
      .max(64)
      .default([]),
  }),
});

export interface Surroundings {
  inventory: Inventory;
  namespace: string | undefined;
  /** By name, or else the one that KEDA takes variables from. */
  container: (name?: string) => Container | undefined;
  /** Absent if it was not found, or the workload is of another kind. */
  deployment: Deployment | undefined;
  notes: Notes;
}

/** By KEDA's name. Each is removed once it is carried over, so what stays is what was not. */
export type Parameters = Map<string, Value>;

async function authenticationOf({ name, kind }: NonNullable<Trigger['authenticationRef']>, around: Surroundings) {
  const { inventory, namespace, notes } = around;
  const shared = kind === 'ClusterTriggerAuthentication';
  const found = await inventory.get(shared ? kind : 'TriggerAuthentication', name, shared ? undefined : namespace);
  if (!found) return undefined;
  const { secretTargetRef, configMapTargetRef, env, ...others } = checked(authentication, found).spec;
  for (const field of Object.keys(others))
    notes.lost.add(`${field} of ${name}: the operator reads credentials only from Secrets`);
  if (shared && secretTargetRef.length > 0)
    notes.lost.add(`the Secrets of ${name} are in KEDA's namespace: copy them into the resource's`);

  const values = new Values(inventory, namespace);
  const entry = async (parameter: string, value: Promise<Value>) => [parameter, await value] as const;
  return Promise.all([
    ...env.map((it) => entry(it.parameter, values.variable(around.container(it.containerName), it.name))),
    ...configMapTargetRef.map((it) => entry(it.parameter, values.inConfigMap(it.name, it.key))),
    ...secretTargetRef.map(
      async (it) => [it.parameter, { ...(await values.inSecret(it.name, it.key)), shared }] as const,
    ),
  ]);
}

/** Stands among the parameters for a TriggerAuthentication that was not found, and may hold any of them. */
export const MISSING_AUTHENTICATION = 'authenticationRef';

export async function parametersOf(trigger: Trigger, around: Surroundings): Promise<Parameters> {
  const { metadata, authenticationRef } = trigger;
  for (const [field, value] of Object.entries(trigger))
    if (!['type', 'name', 'metadata', 'authenticationRef'].includes(field)) noteDropped(around.notes, field, value);
  const authenticated = authenticationRef && (await authenticationOf(authenticationRef, around));
  const parameters: Parameters = new Map(authenticated);
  if (authenticationRef && !authenticated)
    parameters.set(MISSING_AUTHENTICATION, {
      origin: `${authenticationRef.kind ?? 'TriggerAuthentication'} ${authenticationRef.name}`,
    });

  const values = new Values(around.inventory, around.namespace);
  for (const [key, given] of Object.entries(metadata)) {
    const [name, text] = [key.replace(/FromEnv$/, ''), typeof given === 'string' ? given : JSON.stringify(given)];
    if (text === '') continue;
    if (name === key) parameters.set(name, { text, origin: `${name} of the trigger` });
    else if (!metadata[name]) parameters.set(name, await values.variable(around.container(), text));
  }
  return parameters;
}

/** Later names are KEDA 1's. */
export function take(parameters: Parameters, ...names: string[]): Value | undefined {
  const found = names.map((name) => parameters.get(name)).find(Boolean);
  for (const name of names) parameters.delete(name);
  return found;
}
