/** Builds the API server's URL paths, such that no crafted name or namespace can address a different object. */
import type { KubeKind } from './kinds.ts';

export interface ObjectKey {
  namespace?: string | undefined;
  name: string;
}

export type QueryParameters = Record<string, string | number | boolean | undefined>;

/** The core group is served under /api, and every named group under /apis. */
export function groupPath(apiVersion: string): string {
  const root = apiVersion.includes('/') ? '/apis' : '/api';
  return `${root}/${apiVersion.split('/').map(segment).join('/')}`;
}

/** Without a namespace, the path addresses the objects of all namespaces. */
export function collectionPath(kind: KubeKind<unknown>, namespace: string | undefined): string {
  const scope = kind.namespaced && namespace !== undefined ? `/namespaces/${segment(namespace)}` : '';
  return `${groupPath(kind.apiVersion)}${scope}/${kind.plural}`;
}

export function objectPath(kind: KubeKind<unknown>, { namespace, name }: ObjectKey, subresource?: string): string {
  if (kind.namespaced && namespace === undefined) throw new Error(`${kind.kind} "${name}" needs a namespace`);
  const path = `${collectionPath(kind, namespace)}/${segment(name)}`;
  return subresource === undefined ? path : `${path}/${segment(subresource)}`;
}

export function queryString(query: QueryParameters = {}): string {
  const pairs = Object.entries(query).flatMap(([name, value]): [string, string][] =>
    value === undefined ? [] : [[name, String(value)]],
  );
  return pairs.length === 0 ? '' : `?${new URLSearchParams(pairs).toString()}`;
}

/**
 * Encodes one path segment. An empty name, `.`, `..` and any name with `/` or `%` are rejected, because the server
 * decodes a path before it routes the request, so encoding them would not be enough.
 */
function segment(name: string): string {
  if (/^\.{0,2}$|[/%]/.test(name)) throw new Error(`"${name}" cannot be the name of a Kubernetes object`);
  return encodeURIComponent(name);
}
