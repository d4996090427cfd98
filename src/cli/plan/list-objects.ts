/** Lists the objects in the cluster that `kubectl ocg plan` needs. The operator gets the same from its informers. */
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
import { ignoreForbidden, OCG_RESOURCE_TYPE, type Kubectl } from '../kubectl.ts';

/** Lists across all namespaces if the user is allowed to, and otherwise only in the given namespaces. */
async function listVisible<T extends KubeObject>(
  kubectl: Kubectl,
  namespaces: string[],
  kinds: string,
  selector?: string,
) {
  const everywhere = await kubectl.list<T>(kinds, { allNamespaces: true, selector }).catch(ignoreForbidden);
  if (everywhere) return { items: everywhere, seesAllNamespaces: true };
  const lists = await Promise.all(namespaces.map((it) => kubectl.inNamespace(it).list<T>(kinds, { selector })));
  return { items: lists.flat(), seesAllNamespaces: false };
}

export async function listObjects(
  kubectl: Kubectl,
  namespaces: string[],
): Promise<ObjectLists & { seesAllNamespaces: boolean }> {
  const [resources, workloadsAndPods, checkpoints, autoscalers] = await Promise.all([
    listVisible<Resource>(kubectl, namespaces, OCG_RESOURCE_TYPE),
    listVisible<Workload | Pod>(kubectl, namespaces, 'deployments,statefulsets,pods', GROUP_LABEL),
    listVisible<FilesObject>(kubectl, namespaces, 'configmaps', CHECKPOINT_LABEL).catch(ignoreForbidden),
    listVisible<Autoscaler>(kubectl, namespaces, 'horizontalpodautoscalers').catch(ignoreForbidden),
  ]);
  return {
    resources: resources.items.map((it) => withRunningInputs(withDefaults(it))),
    children: [...workloadsAndPods.items.filter((it): it is Workload => !isPod(it)), ...(checkpoints?.items ?? [])],
    pods: workloadsAndPods.items.filter(isPod),
    autoscalers: autoscalers?.items ?? [],
    seesAllNamespaces: resources.seesAllNamespaces,
  };
}
