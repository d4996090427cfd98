/** Uses a server-side dry run to find out what the API server would store for a manifest, or why it would reject it. */
import type { KubeObject } from '../../api/kubernetes.ts';
import { API_GROUP, KIND } from '../../api/names.ts';
import { withDefaults, type Resource } from '../../api/resource.ts';
import { redactInvalidValues } from '../../model/wording.ts';
import { ignoreNotFound, KubectlError, OCG_RESOURCE_TYPE, type Kubectl } from '../kubectl.ts';

/** The arguments for a server-side dry run of the object on standard input. */
export const DRY_RUN = ['--dry-run=server', '--filename=-'];

/** Matches the errors which mean that the object was rejected, as opposed to a request that could not be made. */
const REJECTION =
  /is invalid|\(BadRequest\)|\(Invalid\)|\(NotFound\)|\(RequestEntityTooLarge\)|denied (the )?request|is forbidden: (?!User)|no matches for kind|does not match|must be|is required|may not be empty/;

/**
 * Also matches a manifest whose kind or API group is misspelt, so that the API server rejects it and the user is told.
 */
export const looksLikeResource = ({ apiVersion, kind }: KubeObject) =>
  kind?.toLowerCase() === KIND.toLowerCase() || apiVersion?.startsWith(API_GROUP);

/** Returns why the object was rejected. Any other error is rethrown. */
export function rejectionMessage(error: unknown): string {
  if (!(error instanceof KubectlError) || !REJECTION.test(error.message)) throw error;
  return redactInvalidValues(error.message).replace(/ (when \w+|from) "STDIN"/g, '');
}

export interface ProposedResource {
  /** The resource as the API server would store it. */
  resource: Resource;
  /** The resource as it is stored now, if it exists. */
  before?: Resource | undefined;
}

/** A dry run is impossible in a namespace that does not exist yet, so it is made in the user's current namespace. */
async function dryRunInCurrentNamespace(kubectl: Kubectl, object: KubeObject): Promise<Resource> {
  const input = JSON.stringify({ ...object, metadata: { ...object.metadata, namespace: undefined } });
  try {
    return await kubectl.json<Resource>(['create', ...DRY_RUN], input);
  } catch (error) {
    if (!String(error).includes('(AlreadyExists)')) throw error;
    // The current namespace has an unrelated resource with the same name, whose status must not be used.
    const replaced = await kubectl.json<Resource>(['replace', ...DRY_RUN], input);
    return { ...replaced, status: { observedGeneration: -1 } };
  }
}

/** The manifest replaces the whole stored resource and is not merged into it, which is how GitOps tools treat it. */
export async function propose(
  kubectl: Kubectl,
  object: KubeObject,
  newNamespaces: Set<string>,
): Promise<ProposedResource> {
  const { namespace = '' } = object.metadata;
  if (newNamespaces.has(namespace)) {
    const result = await dryRunInCurrentNamespace(kubectl, object);
    return { resource: withDefaults({ ...result, metadata: { ...result.metadata, namespace } }) };
  }

  const input = JSON.stringify(object);
  const replaced = await kubectl.json<Resource>(['replace', ...DRY_RUN], input).catch(ignoreNotFound);
  if (!replaced) return { resource: withDefaults(await kubectl.json<Resource>(['create', ...DRY_RUN], input)) };

  const resource = withDefaults(replaced);
  const { metadata } = replaced;
  const before = await kubectl.inNamespace(metadata.namespace).get<Resource>(OCG_RESOURCE_TYPE, metadata.name);
  return { resource, before: before && withDefaults(before) };
}
