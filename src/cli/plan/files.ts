/** Reads the user's files, and asks the API server what it would store. */
import type { KubeObject, Secret } from '../../api/kubernetes.ts';
import { API_GROUP, KIND } from '../../api/names.ts';
import { withDefaults, type Resource } from '../../api/resource.ts';
import { withoutValues } from '../../plan/wording.ts';
import { KubectlFailure, RESOURCES, unless, type Kubectl } from '../kubectl.ts';
import { Exit, Failure } from '../outcome.ts';

export interface Sources {
  filename?: string[];
  recursive?: boolean;
  kustomize?: string;
}

/** Every object in the files, of any kind. It asks no server. */
export async function readObjects(kubectl: Kubectl, { filename = [], recursive, kustomize }: Sources) {
  const sources = [...filename.map((path) => `--filename=${path}`), ...(kustomize ? [`--kustomize=${kustomize}`] : [])];
  if (sources.length === 0) throw new Failure(Exit.usage, 'name what to plan: -f file, or -k folder');
  const unchanged = ['patch', '--local', '--type=merge', '--patch={}', '--output=jsonpath={@}{"\\n"}'];
  const lines = await kubectl
    .run([...unchanged, ...sources, `--recursive=${recursive ?? false}`])
    .catch((error: unknown) => {
      // kubectl quotes what it cannot read, and that may be a Secret.
      throw error instanceof KubectlFailure
        ? new Failure(
            Exit.usage,
            error.message.replace(/ in '.*|(?<=invalid map key).*|(?<=cannot decode !!\w+) `.*/s, ''),
          )
        : error;
    });
  return lines
    .split('\n')
    .filter(Boolean)
    .map((line) => ({ metadata: {}, ...JSON.parse(line) }) as KubeObject);
}

/** Also one whose kind or group is misspelt, so that the API server gets to refuse it. */
export const isResource = ({ apiVersion, kind }: KubeObject) =>
  kind?.toLowerCase() === KIND.toLowerCase() || apiVersion?.startsWith(API_GROUP);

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

/** Tells a refusal of the object from a failure to ask. */
export function refusalIn(error: unknown): string {
  const refusal =
    /is invalid|\(BadRequest\)|\(Invalid\)|\(NotFound\)|\(RequestEntityTooLarge\)|denied (the )?request|is forbidden: (?!User)|no matches for kind|does not match|must be|is required|may not be empty/;
  if (!(error instanceof KubectlFailure) || !refusal.test(error.message)) throw error;
  return withoutValues(error.message).replace(/ (when \w+|from) "STDIN"/g, '');
}

export interface Proposal {
  resource: Resource;
  /** What is stored now, if anything. */
  before?: Resource | undefined;
}

const DRY_RUN = ['--dry-run=server', '--filename=-'];

/** The file is taken as the whole truth, as GitOps tools take it. */
export async function propose(kubectl: Kubectl, object: KubeObject, newNamespaces: Set<string>): Promise<Proposal> {
  const { namespace = '' } = object.metadata;
  if (newNamespaces.has(namespace)) {
    // Nothing can be tried in a namespace that does not exist yet, so the user's own stands in for it.
    const homeless = { ...object, metadata: { ...object.metadata, namespace: undefined } };
    const trial = await kubectl
      .json<Resource>(['create', ...DRY_RUN], JSON.stringify(homeless))
      .catch(async (error: unknown) => {
        if (!String(error).includes('(AlreadyExists)')) throw error;
        return {
          ...(await kubectl.json<Resource>(['replace', ...DRY_RUN], JSON.stringify(homeless))),
          status: { observedGeneration: -1 },
        };
      });
    return { resource: withDefaults({ ...trial, metadata: { ...trial.metadata, namespace } }) };
  }

  const input = JSON.stringify(object);
  const replaced = await kubectl.json<Resource>(['replace', ...DRY_RUN], input).catch(unless('NotFound'));
  const resource = withDefaults(replaced ?? (await kubectl.json<Resource>(['create', ...DRY_RUN], input)));
  const before =
    replaced && (await kubectl.in(replaced.metadata.namespace).get<Resource>(RESOURCES, replaced.metadata.name));
  return { resource, before: before && withDefaults(before) };
}
