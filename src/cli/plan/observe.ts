/** Makes the observation that the operator would make of a proposed resource. */
import { isPod, type Autoscaler, type Files, type KubeObject, type Pod, type Workload } from '../../api/kubernetes.ts';
import { CHECKPOINT_LABEL, GROUP_LABEL } from '../../api/names.ts';
import { targetId, type TargetRef } from '../../api/own-workload.ts';
import { keyOf, withDefaults, type Resource } from '../../api/resource.ts';
import { readConfigs, readLayout, readView } from '../../controller/broker-view.ts';
import { operatorCredentials, podCredentials } from '../../controller/credentials.ts';
import {
  autoscaledId,
  childKeys,
  groupKeys,
  labelledKey,
  neighbourKeys,
  resourceKeys,
} from '../../controller/index-keys.ts';
import { missingTarget } from '../../plan/target.ts';
import { belongsTo } from '../../plan/adoption.ts';
import { recall } from '../../plan/checkpoint.ts';
import { Inquiries } from '../../plan/inquiries.ts';
import type { Observation } from '../../plan/observation.ts';
import { platformOf } from '../../platforms/index.ts';
import { RESOURCES, unless, unlessUnknownKind, type Kubectl } from '../kubectl.ts';
import type { Session } from '../session.ts';
import { inForce } from '../../api/in-force.ts';

export interface Surroundings {
  resources: Map<string, Resource>;
  running: (Workload | Pod)[];
  checkpoints: Files[];
  autoscalers: Autoscaler[];
  /** All that is in the files. */
  arriving: KubeObject[];
  /** False if the user may list only the namespaces of the files. */
  complete: boolean;
}

async function listAround<T extends KubeObject>(
  kubectl: Kubectl,
  namespaces: string[],
  kinds: string,
  selector?: string,
) {
  const everywhere = await kubectl.list<T>(kinds, { allNamespaces: true, selector }).catch(unless('Forbidden'));
  const items =
    everywhere ?? (await Promise.all(namespaces.map((it) => kubectl.in(it).list<T>(kinds, { selector })))).flat();
  return { items, complete: everywhere !== undefined };
}

export async function readSurroundings(
  kubectl: Kubectl,
  namespaces: string[],
  arriving: KubeObject[],
): Promise<Surroundings> {
  const [resources, running, checkpoints, autoscalers] = await Promise.all([
    listAround<Resource>(kubectl, namespaces, RESOURCES),
    listAround<Workload | Pod>(kubectl, namespaces, 'deployments,statefulsets,pods', GROUP_LABEL),
    listAround<Files>(kubectl, namespaces, 'configmaps', CHECKPOINT_LABEL).catch(unless('Forbidden')),
    listAround<Autoscaler>(kubectl, namespaces, 'horizontalpodautoscalers').catch(unless('Forbidden')),
  ]);
  return {
    resources: new Map(resources.items.map((it) => [keyOf(it), inForce(withDefaults(it))])),
    running: running.items,
    checkpoints: checkpoints?.items ?? [],
    autoscalers: autoscalers?.items ?? [],
    arriving,
    complete: resources.complete,
  };
}

async function observeBroker(
  { brokers }: Session,
  resource: Resource,
  neighbours: Resource[],
): Promise<Observation['broker']> {
  const { finding } = operatorCredentials(resource.spec, await brokers.secretsOf(resource));
  if (finding && !brokers.route.plaintext) return { finding };
  const broker = await brokers.of(resource);
  const layout = await readLayout(broker, resource, neighbours, false);
  return readView(broker, resource, layout, await readConfigs(broker, resource, layout));
}

/** Its pods play no part in a plan. */
async function observeTargets(kubectl: Kubectl, resource: Resource, { autoscalers, arriving }: Surroundings) {
  const { namespace } = resource.metadata;
  const read = async (name: string, ref: TargetRef) => {
    const [group] = targetId(ref).split('/');
    const scale = await kubectl
      .in(namespace)
      .json<{ spec: { replicas?: number } }>([
        'get',
        '--subresource=scale',
        '--',
        `${ref.kind}.${group ?? ''}`,
        ref.name,
      ])
      .catch(unless('NotFound'))
      .catch(unlessUnknownKind);
    const comes = arriving.some(
      ({ metadata, ...object }) =>
        (metadata.namespace ?? namespace) === namespace &&
        targetId({ ...object, name: metadata.name }) === targetId(ref),
    );
    return [
      name,
      scale || comes ? { value: { replicas: scale?.spec.replicas ?? 0, ready: 0 } } : missingTarget(ref),
    ] as const;
  };
  const reads = resource.spec.eventTypes.flatMap(({ name, scaleTargetRef: ref }) => (ref ? [read(name, ref)] : []));
  const rivals = autoscalers.filter((it) => it.metadata.namespace === namespace);
  return {
    targets: new Map(await Promise.all(reads)),
    sleepNotes: [],
    autoscalers: new Map(rivals.map((it) => [autoscaledId(it), it.metadata.name])),
  };
}

const overlap = (one: string[], other: string[]) => one.some((key) => other.includes(key));

export async function observe(session: Session, proposed: Resource, around: Surroundings): Promise<Observation> {
  const { resources, running, checkpoints } = around;
  const own = running.filter((it) => labelledKey(it) === keyOf(proposed));
  const children = own.filter((it): it is Workload => !isPod(it) && belongsTo(proposed, it));
  const checkpoint = checkpoints.find((it) => labelledKey(it) === keyOf(proposed));
  const resource = recall(proposed, checkpoint, children);
  const [groups, neighbourhood] = [groupKeys(resource), neighbourKeys(resource)];
  const neighbours = [...resources.values()].filter(
    (it) => keyOf(it) !== keyOf(resource) && overlap(resourceKeys(it), neighbourhood),
  );
  const namespaces = new Set([resource, ...neighbours].map(({ metadata }) => metadata.namespace));
  return {
    now: Date.now(),
    resource,
    platform: platformOf(resource.spec),
    broker: await observeBroker(session, resource, neighbours),
    credentials: session.brokers.route.plaintext
      ? { value: {} }
      : podCredentials(resource.spec, await session.brokers.secretsOf(resource)),
    inquiries: new Inquiries(),
    children,
    pods: own.filter(isPod),
    claimants: running.filter((it) => namespaces.has(it.metadata.namespace ?? '') && overlap(childKeys(it), groups)),
    neighbours,
    ...(await observeTargets(session.kubectl, resource, around)),
    silentNodes: new Map(),
    throttleRate: 0,
    // Only the operator knows whom the chart trusts. Where it holds a change, nothing is harmed.
    isTrusted: true,
    memory: {
      applied: new Map(),
      since: new Map(),
      kept: new Map(),
      configured: new Map(),
      created: new Map(),
      grants: new Set(),
      sightings: new Map(),
    },
    advice: new Map(),
    sampled: new Map(),
  };
}
