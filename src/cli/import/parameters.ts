/** Collects the parameters of one KEDA trigger from its metadata, its TriggerAuthentication and the pod's variables. */
import type { ImportContext } from './context.ts';
import { noteDropped } from './dropped-settings.ts';
import { triggerAuthenticationSchema, type KedaTrigger } from './keda.ts';
import { parseObject } from './object-finder.ts';
import { ValueResolver, type ResolvedValue } from './value-resolver.ts';

/**
 * The parameters, under KEDA's names. Each one is removed when it is carried over, so those that remain at the end are
 * the ones to report as dropped.
 */
export type TriggerParameters = Map<string, ResolvedValue>;

/** This pseudo-parameter is set if the TriggerAuthentication was not found. That object may contain any parameter. */
export const MISSING_AUTHENTICATION = 'authenticationRef';

const HANDLED_TRIGGER_FIELDS = ['type', 'name', 'metadata', 'authenticationRef'];

/** Returns the parameters that a TriggerAuthentication supplies, or `undefined` if it was not found. */
async function readAuthentication(
  { name, kind }: NonNullable<KedaTrigger['authenticationRef']>,
  context: ImportContext,
) {
  const { finder, namespace, notes } = context;
  const isClusterWide = kind === 'ClusterTriggerAuthentication';
  const found = isClusterWide
    ? await finder.get(kind, name, undefined)
    : await finder.get('TriggerAuthentication', name, namespace);
  if (!found) return undefined;
  const { secretTargetRef, configMapTargetRef, env, ...others } = parseObject(triggerAuthenticationSchema, found).spec;
  for (const field of Object.keys(others)) {
    notes.notCarried.add(`${field} of ${name}: the operator reads credentials only from Secrets`);
  }
  if (isClusterWide && secretTargetRef.length > 0) {
    notes.notCarried.add(`the Secrets of ${name} are in KEDA's namespace: copy them into the resource's namespace`);
  }

  const resolver = new ValueResolver(finder, namespace);
  const entry = async (parameter: string, value: Promise<ResolvedValue>) => [parameter, await value] as const;
  const fromSecret = async (secretName: string, key: string) => ({
    ...(await resolver.fromSecret(secretName, key)),
    inKedaNamespace: isClusterWide,
  });
  return Promise.all([
    ...env.map((it) => entry(it.parameter, resolver.fromVariable(context.container(it.containerName), it.name))),
    ...configMapTargetRef.map((it) => entry(it.parameter, resolver.fromConfigMap(it.name, it.key))),
    ...secretTargetRef.map((it) => entry(it.parameter, fromSecret(it.name, it.key))),
  ]);
}

export async function readParameters(trigger: KedaTrigger, context: ImportContext): Promise<TriggerParameters> {
  const { metadata, authenticationRef } = trigger;
  for (const [field, value] of Object.entries(trigger)) {
    if (!HANDLED_TRIGGER_FIELDS.includes(field)) noteDropped(context.notes, field, value);
  }
  const fromAuthentication = authenticationRef && (await readAuthentication(authenticationRef, context));
  const parameters: TriggerParameters = new Map(fromAuthentication);
  if (authenticationRef && !fromAuthentication) {
    const origin = `${authenticationRef.kind ?? 'TriggerAuthentication'} ${authenticationRef.name}`;
    parameters.set(MISSING_AUTHENTICATION, { origin });
  }

  const resolver = new ValueResolver(context.finder, context.namespace);
  for (const [key, value] of Object.entries(metadata)) {
    // A key such as `topicFromEnv` names a variable of the pod. It is used only if `topic` itself is not set.
    const name = key.replace(/FromEnv$/, '');
    const text = typeof value === 'string' ? value : JSON.stringify(value);
    if (text === '') continue;
    if (name === key) parameters.set(name, { text, origin: `${name} of the trigger` });
    else if (!metadata[name]) parameters.set(name, await resolver.fromVariable(context.container(), text));
  }
  return parameters;
}

/** Removes a parameter and returns its value. Any names after the first are what KEDA 1 called the same parameter. */
export function takeParameter(parameters: TriggerParameters, ...names: string[]): ResolvedValue | undefined {
  const found = names.map((name) => parameters.get(name)).find(Boolean);
  for (const name of names) parameters.delete(name);
  return found;
}
