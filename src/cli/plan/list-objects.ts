/** Lists the objects in the cluster that a preview depends on. */
import {
  isPod,
  type Autoscaler,
  type FilesObject,
  type KubeObject,
  type Pod,
  type Workload,
} from '../../api/kubernetes.ts';
import { CHECKPOINT_LABEL, GROUP_LABEL } from '../../api/names.ts';
import { withDefaults, type Resource } from '../../api/resource.ts';
import { withRunningInputs } from '../../api/running-inputs.ts';
import type { ObjectLists } from '../../observe/listed-objects.ts';
import { RESOURCES, unless, type Kubectl } from '../kubectl.ts';

/** Lists all namespaces if the user may, and otherwise the given ones. */
async function listWidely<T extends KubeObject>(
  kubectl: Kubectl,
  namespaces: string[],
  kinds: string,
  selector?: string,
) {
  const everywhere = await kubectl.list<T>(kinds, { allNamespaces: true, selector }).catch(unless('Forbidden'));
  if (everywhere) return { items: everywhere, seesAllNamespaces: true };
  const lists = await Promise.all(namespaces.map((it) => kubectl.in(it).list<T>(kinds, { selector })));
  return { items: lists.flat(), seesAllNamespaces: false };
}

export async function listObjects(
  kubectl: Kubectl,
  namespaces: string[],
): Promise<ObjectLists & { seesAllNamespaces: boolean }> {
  const [resources, running, checkpoints, autoscalers] = await Promise.all([
    listWidely<Resource>(kubectl, namespaces, RESOURCES),
    listWidely<Workload | Pod>(kubectl, namespaces, 'deployments,statefulsets,pods', GROUP_LABEL),
    listWidely<FilesObject>(kubectl, namespaces, 'configmaps', CHECKPOINT_LABEL).catch(unless('Forbidden')),
    listWidely<Autoscaler>(kubectl, namespaces, 'horizontalpodautoscalers').catch(unless('Forbidden')),
  ]);
  return {
    resources: resources.items.map((it) => withRunningInputs(withDefaults(it))),
    children: [...running.items.filter((it): it is Workload => !isPod(it)), ...(checkpoints?.items ?? [])],
    pods: running.items.filter(isPod),
    autoscalers: autoscalers?.items ?? [],
    seesAllNamespaces: resources.seesAllNamespaces,
  };
}
