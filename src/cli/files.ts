/** Reads the user's files. */
import type { KubeObject, Secret } from '../api/kubernetes.ts';
import { KubectlFailure, type Kubectl } from './kubectl.ts';
import { Exit, Failure } from './outcome.ts';

export interface Sources {
  filename?: string[];
  recursive?: boolean;
  kustomize?: string;
}

/** kubectl quotes what it cannot read, and that may be a Secret. */
const reworded = (message: string) =>
  message
    .replace(/ in '.*|(?<=invalid map key).*|(?<=cannot decode !!\w+) `.*/s, '')
    .replace(/(?<=document separator).*/s, ': put --- on a line of its own, and end lines with LF or CRLF')
    .replace('no objects passed to patch', 'the files hold no objects: check the path');

/** Every object in the files, of any kind. It asks no server. */
export async function readObjects(kubectl: Kubectl, { filename = [], recursive, kustomize }: Sources) {
  const sources = [...filename.map((path) => `--filename=${path}`), ...(kustomize ? [`--kustomize=${kustomize}`] : [])];
  if (sources.length === 0) throw new Failure(Exit.usage, 'name the files: -f file, or -k folder');
  const unchanged = ['patch', '--local', '--type=merge', '--patch={}', '--output=jsonpath={@}{"\\n"}'];
  const lines = await kubectl
    .run([...unchanged, ...sources, `--recursive=${recursive ?? false}`])
    .catch((error: unknown) => {
      throw error instanceof KubectlFailure ? new Failure(Exit.usage, reworded(error.message)) : error;
    });
  return lines
    .split('\n')
    .filter(Boolean)
    .map((line) => JSON.parse(line) as Partial<KubeObject>)
    .map((object) => ({ ...object, metadata: { ...object.metadata } }) as KubeObject);
}

export function asStored({ stringData, ...secret }: Secret): Secret {
  const [key] =
    Object.entries<unknown>({ ...secret.data, ...stringData }).find(([, value]) => typeof value !== 'string') ?? [];
  if (key !== undefined)
    throw new Failure(
      Exit.usage,
      `Secret "${secret.metadata.name}" has no text under "${key}": put the value in quotes`,
    );
  const encoded = Object.entries(stringData ?? {}).map(
    ([name, text]) => [name, Buffer.from(text).toString('base64')] as const,
  );
  return { ...secret, data: { ...secret.data, ...Object.fromEntries(encoded) } };
}
