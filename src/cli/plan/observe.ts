/** Makes the observation that the operator would make of a proposed resource. */
import { isPod, type Child, type KubeObject, type Pod, type Workload } from '../../api/kubernetes.ts';
import { GROUP_LABEL } from '../../api/names.ts';
import { keyOf, withDefaults, type Resource } from '../../api/resource.ts';
import { readConfigs, readLayout, readView } from '../../controller/broker-view.ts';
import { operatorCredentials, podCredentials } from '../../controller/credentials.ts';
import { childKeys, groupKeys, labelledKey, neighbourKeys, resourceKeys } from '../../controller/index-keys.ts';
import { controllerOf } from '../../plan/children/naming.ts';
import type { Observation } from '../../plan/observation.ts';
import { platformOf } from '../../platforms/index.ts';
import { RESOURCES, unless, type Kubectl } from '../kubectl.ts';
import type { Session } from '../session.ts';

export interface Surroundings {
  resources: Map<string, Resource>;
  running: (Workload | Pod)[];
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

export async function readSurroundings(kubectl: Kubectl, namespaces: string[]): Promise<Surroundings> {
  const [resources, running] = await Promise.all([
    listAround<Resource>(kubectl, namespaces, RESOURCES),
    listAround<Workload | Pod>(kubectl, namespaces, 'deployments,statefulsets,pods', GROUP_LABEL),
  ]);
  return {
    resources: new Map(resources.items.map((it) => [keyOf(it), withDefaults(it)])),
    running: running.items,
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

const overlap = (one: string[], other: string[]) => one.some((key) => other.includes(key));

export async function observe(
  session: Session,
  resource: Resource,
  { resources, running }: Surroundings,
): Promise<Observation> {
  const own = running.filter((it) => labelledKey(it) === keyOf(resource));
  const [groups, neighbourhood] = [groupKeys(resource), neighbourKeys(resource)];
  const neighbours = [...resources.values()].filter(
    (it) => keyOf(it) !== keyOf(resource) && overlap(resourceKeys(it), neighbourhood),
  );
  return {
    now: Date.now(),
    resource,
    platform: platformOf(resource.spec),
    broker: await observeBroker(session, resource, neighbours),
    credentials: session.brokers.route.plaintext
      ? { value: {} }
      : podCredentials(resource.spec, await session.brokers.secretsOf(resource)),
    children: own.filter((it): it is Child & Workload => controllerOf(it)?.uid === resource.metadata.uid),
    pods: own.filter(isPod),
    claimants: running.filter((it) => overlap(childKeys(it), groups)),
    neighbours,
    silentNodes: new Map(),
    throttleRate: 0,
    memory: { applied: new Map(), since: new Map(), kept: new Map(), sightings: new Map() },
    advice: new Map(),
  };
}
