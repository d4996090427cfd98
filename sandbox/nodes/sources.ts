import type { ConfigMap, Secret } from '../../src/api/kubernetes.ts';
import type { Api } from '../api.ts';

export type SourceKind = 'configmap' | 'secret';

/** The keys of a ConfigMap or Secret in the pod's namespace, or undefined if it does not exist. */
export type ReadSource = (kind: SourceKind, name: string) => Promise<Map<string, Buffer> | undefined>;

interface Reference {
  name?: string;
  optional?: boolean;
}

/** A pod asks for something that cannot be given, at least for now. */
export class ConfigError extends Error {}

export function sourceReader(api: Api, namespace: string): ReadSource {
  return async (kind, name) => {
    const object = await api.get<ConfigMap & Secret>(`/api/v1/namespaces/${namespace}/${kind}s/${name}`);
    if (!object) return undefined;
    const data = decode(object.data, kind === 'secret' ? 'base64' : 'utf8');
    return new Map([...data, ...decode(object.binaryData, 'base64')]);
  };
}

/** All keys of a source. One that is optional and missing has none. */
export async function requireSource(read: ReadSource, kind: SourceKind, { name = '', optional }: Reference) {
  const data = await read(kind, name);
  if (!data && !optional) throw new ConfigError(`${kind} "${name}" not found`);
  return data ?? new Map<string, Buffer>();
}

export function requireKey(data: Map<string, Buffer>, key: string, kind: SourceKind, reference: Reference) {
  const value = data.get(key);
  if (!value && !reference.optional)
    throw new ConfigError(`couldn't find key ${key} in ${kind} "${reference.name ?? ''}"`);
  return value;
}

function decode(data: Record<string, string> | undefined, encoding: BufferEncoding) {
  return Object.entries(data ?? {}).map(([key, value]) => [key, Buffer.from(value, encoding)] as const);
}
