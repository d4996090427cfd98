/** The API server's URLs. No name or namespace, whatever it holds, can address another object. */
import type { Kind } from './kinds.ts';

export interface Ref {
  namespace?: string | undefined;
  name: string;
}

export type Query = Record<string, string | number | boolean | undefined>;

export const groupPath = (apiVersion: string) =>
  `${apiVersion.includes('/') ? '/apis' : '/api'}/${apiVersion.split('/').map(segment).join('/')}`;

/** Without a namespace, the collection spans them all. */
export function collectionPath(kind: Kind<unknown>, namespace: string | undefined): string {
  const scope = kind.namespaced && namespace !== undefined ? `/namespaces/${segment(namespace)}` : '';
  return `${groupPath(kind.apiVersion)}${scope}/${kind.plural}`;
}

export function objectPath(kind: Kind<unknown>, { namespace, name }: Ref, subresource?: string): string {
  if (kind.namespaced && namespace === undefined) throw new Error(`${kind.kind} "${name}" needs a namespace`);
  const path = `${collectionPath(kind, namespace)}/${segment(name)}`;
  return subresource === undefined ? path : `${path}/${segment(subresource)}`;
}

export function queryString(query: Query = {}): string {
  const pairs = Object.entries(query).flatMap(([name, value]): [string, string][] =>
    value === undefined ? [] : [[name, String(value)]],
  );
  return pairs.length === 0 ? '' : `?${new URLSearchParams(pairs).toString()}`;
}

/** The server decodes a path before it routes it, so encoding alone would not contain these. */
function segment(name: string): string {
  if (/^\.{0,2}$|[/%]/.test(name)) throw new Error(`"${name}" cannot be the name of a Kubernetes object`);
  return encodeURIComponent(name);
}
