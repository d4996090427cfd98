import type { Container, Pod } from '../../src/api/kubernetes.ts';
import { loopback } from '../ports.ts';
import { ConfigError, type ReadSource, requireKey, requireSource, type SourceKind } from './sources.ts';

type Variable = NonNullable<Container['env']>[number];

/** Kubernetes' expansion: `$(NAME)` is replaced if NAME is known and kept if not, and `$$` is one dollar sign. */
export function expand(text: string, variables: Map<string, string>): string {
  return text.replace(/\$\$|\$\(([^)]*)\)/g, (match, name?: string) =>
    name === undefined ? '$' : (variables.get(name) ?? match),
  );
}

/** A container's variables: `envFrom` first, then `env` in order, each seeing those before it. */
export async function resolveEnvironment(pod: Pod, container: Container, read: ReadSource) {
  const variables = new Map<string, string>();
  for (const { prefix = '', configMapRef, secretRef } of container.envFrom ?? []) {
    const data = await requireSource(read, secretRef ? 'secret' : 'configmap', secretRef ?? configMapRef ?? {});
    for (const [key, value] of data) variables.set(prefix + key, value.toString());
  }
  for (const { name, value = '', valueFrom } of container.env ?? []) {
    const resolved = valueFrom ? await lookUp(pod, valueFrom, read) : expand(value, variables);
    if (resolved !== undefined) variables.set(name, resolved);
  }
  return variables;
}

/** The downward API. */
export function podField({ metadata, spec }: Pod, path: string): string {
  const [, map, key = ''] = /^metadata\.(labels|annotations)\['(.*)'\]$/.exec(path) ?? [];
  if (map) return metadata[map as 'labels' | 'annotations']?.[key] ?? '';
  const fields: Record<string, string | undefined> = {
    'metadata.name': metadata.name,
    'metadata.namespace': metadata.namespace,
    'metadata.uid': metadata.uid,
    'spec.nodeName': spec?.nodeName,
    'spec.serviceAccountName': spec?.serviceAccountName,
    'status.hostIP': loopback,
    'status.podIP': loopback,
  };
  if (!(path in fields)) throw new ConfigError(`the sandbox does not provide the field ${path}`);
  return fields[path] ?? '';
}

async function lookUp(pod: Pod, source: NonNullable<Variable['valueFrom']>, read: ReadSource) {
  if (source.fieldRef) return podField(pod, source.fieldRef.fieldPath);
  const reference = source.secretKeyRef ?? source.configMapKeyRef;
  if (!reference) throw new ConfigError(`the sandbox does not provide ${Object.keys(source).join()}`);
  const kind: SourceKind = source.secretKeyRef ? 'secret' : 'configmap';
  return requireKey(await requireSource(read, kind, reference), reference.key, kind, reference)?.toString();
}
