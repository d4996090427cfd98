/** Reads the manifests that the user names with `-f` or `-k`. kubectl parses them, exactly as for `kubectl apply`. */
import type { KubeObject, Secret } from '../api/kubernetes.ts';
import { usageError } from './exit.ts';
import { KubectlError, type Kubectl } from './kubectl.ts';

export interface FileFlags {
  filename?: string[];
  recursive?: boolean;
  kustomize?: string;
}

/** An empty local patch makes kubectl print each object unchanged, as one line of JSON, without contacting a server. */
const PRINT_OBJECTS = ['patch', '--local', '--type=merge', '--patch={}', '--output=jsonpath={@}{"\\n"}'];

/**
 * Removes the input that kubectl quotes in a parse error, since that may be a Secret, and adds a fix where we know one.
 */
function rewordParseError(message: string): string {
  return message
    .replace(/ in '.*|(?<=invalid map key).*|(?<=cannot decode !!\w+) `.*/s, '')
    .replace(/(?<=document separator).*/s, ': put --- on a line of its own, and end lines with LF or CRLF')
    .replace('no objects passed to patch', 'the files contain no objects: check the path');
}

/** Returns every object in the files, whatever its kind. */
export async function readObjects(kubectl: Kubectl, { filename = [], recursive, kustomize }: FileFlags) {
  const sources = filename.map((path) => `--filename=${path}`);
  if (kustomize) sources.push(`--kustomize=${kustomize}`);
  if (sources.length === 0) throw usageError('no files were given: pass -f with a file, or -k with a folder');
  const output = await kubectl
    .run([...PRINT_OBJECTS, ...sources, `--recursive=${recursive ?? false}`])
    .catch((error: unknown) => {
      throw error instanceof KubectlError ? usageError(rewordParseError(error.message)) : error;
    });
  return output.split('\n').filter(Boolean).map(parseManifest);
}

/** An object in a file may have no metadata, or null. The result always has a metadata object. */
function parseManifest(json: string): KubeObject {
  const object = JSON.parse(json) as Partial<KubeObject>;
  return { ...object, metadata: { ...object.metadata } } as KubeObject;
}

/** Merges a Secret's `stringData` into its `data`, as the API server does when it stores the Secret. */
export function normalizeSecret({ stringData, ...secret }: Secret): Secret {
  for (const [key, value] of Object.entries<unknown>({ ...secret.data, ...stringData })) {
    if (typeof value !== 'string') {
      throw usageError(`the value of "${key}" in Secret "${secret.metadata.name}" is not a string: put it in quotes`);
    }
  }
  const encoded = Object.entries(stringData ?? {}).map(
    ([name, text]) => [name, Buffer.from(text).toString('base64')] as const,
  );
  return { ...secret, data: { ...secret.data, ...Object.fromEntries(encoded) } };
}
