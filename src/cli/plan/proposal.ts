/** Asks the API server what it would store. */
import type { KubeObject } from '../../api/kubernetes.ts';
import { API_GROUP, KIND } from '../../api/names.ts';
import { withDefaults, type Resource } from '../../api/resource.ts';
import { withoutValues } from '../../model/wording.ts';
import { KubectlFailure, RESOURCES, unless, type Kubectl } from '../kubectl.ts';

/** Also one whose kind or group is misspelt, so that the API server gets to refuse it. */
export const isResource = ({ apiVersion, kind }: KubeObject) =>
  kind?.toLowerCase() === KIND.toLowerCase() || apiVersion?.startsWith(API_GROUP);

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
