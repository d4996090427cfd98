/** The cached Kubernetes objects that plans depend on, and which resources a change to each concerns. */
import { isDeepStrictEqual } from 'node:util';
import {
  isWorkload,
  type Autoscaler,
  type Child,
  type Files,
  type KubeObject,
  type Node,
  type Pod,
  type Workload,
} from '../api/kubernetes.ts';
import { inForce } from '../api/in-force.ts';
import { API_VERSION, GROUP_LABEL, KIND, PLURAL } from '../api/names.ts';
import { keyOf, withDefaults, type Resource } from '../api/resource.ts';
import { WatchCache } from '../kube/cache.ts';
import { Caches } from '../kube/caches.ts';
import type { KubeClient } from '../kube/client.ts';
import { autoscalers, configMaps, deployments, nodes, pods, secrets, statefulSets, type Kind } from '../kube/kinds.ts';
import { belongsTo } from '../plan/adoption.ts';
import { checkpointName, durablePart } from '../plan/checkpoint.ts';
import { controllerOf } from '../plan/children/naming.ts';
import { sleeperIn } from '../plan/sleep-note.ts';
import type { Logger } from '../telemetry/log.ts';
import {
  autoscaledId,
  byNode,
  byTarget,
  childKeys,
  groupKeys,
  labelledKey,
  neighbourKeys,
  podKeys,
  resourceKeys,
  workloadIds,
} from './index-keys.ts';
import { slimAutoscaler, slimNode, slimPod, slimWorkload } from './slim.ts';

export const orderedConsumerGroups: Kind<Resource> = {
  apiVersion: API_VERSION,
  kind: KIND,
  plural: PLURAL,
  namespaced: true,
};

export const childKinds = {
  Deployment: deployments,
  StatefulSet: statefulSets,
  ConfigMap: configMaps,
  Secret: secrets,
} as Record<Child['kind'], Kind<Child>>;

type WatchedKind = Exclude<Child['kind'], 'Secret'>;

/** What other resources' plans read of a resource. */
const standingOf = (resource: Resource | undefined) => {
  const { metadata, status } = resource ?? {};
  return [
    metadata?.uid,
    metadata?.generation,
    metadata?.deletionTimestamp,
    status?.clusterId,
    status?.firstSeenTime,
    JSON.stringify(status?.topics?.flatMap(({ history, growth }) => history?.serial ?? growth ?? [])),
    JSON.stringify(status?.eventTypes?.map(({ reads }) => reads)),
  ].join();
};

/** Lag is most of what is ever written, and no plan depends on its stored figures. */
function isLagUpdate(before: Resource, after: Resource): boolean {
  const rest = (it: Resource) => [
    standingOf(it),
    it.metadata.annotations,
    it.status.conditions,
    it.status.topics,
    it.status.pods,
    durablePart(it.status),
  ];
  return before.status.lagUpdateTime !== after.status.lagUpdateTime && isDeepStrictEqual(rest(before), rest(after));
}

const silenceOf = (node: Node | undefined) => node?.status?.conditions?.[0]?.lastTransitionTime;

export interface Scope {
  /** None means all. */
  namespaces: string[];
  readsNodes: boolean;
}

export class World {
  readonly resources: Caches<Resource>;
  readonly #children: Record<WatchedKind, Caches<Child>>;
  readonly #pods: Caches<Pod>;
  readonly #autoscalers: Caches<Autoscaler>;
  readonly #nodes: WatchCache<Node> | undefined;
  readonly #namespaces: (string | undefined)[];
  readonly #concern: (key: string) => void;

  constructor(kube: KubeClient, { namespaces, readsNodes }: Scope, log: Logger, concern: (key: string) => void) {
    this.#namespaces = namespaces.length > 0 ? namespaces : [undefined];
    this.#concern = concern;
    const concernAll = (keys: string[]) => this.#indexed(keys).map(keyOf).forEach(concern);
    this.resources = new Caches(kube, orderedConsumerGroups, namespaces, {
      log,
      trim: (stored) => inForce(withDefaults(stored)),
      index: resourceKeys,
      onChange: (before, after) => {
        if (before && after && isLagUpdate(before, after)) return;
        for (const resource of [before, after].filter((version) => version !== undefined)) {
          concern(keyOf(resource));
          if (standingOf(before) !== standingOf(after)) concernAll(neighbourKeys(resource));
        }
      },
    });
    const onChange = (...versions: (KubeObject | undefined)[]) => {
      for (const object of versions.filter((version) => version !== undefined)) {
        concern(labelledKey(object));
        concernAll(childKeys(object));
      }
    };
    const ours = { log, labelSelector: GROUP_LABEL, onChange };
    const trim = (child: Child) => (isWorkload(child) ? slimWorkload(child) : child);
    const watch = (kind: WatchedKind) =>
      new Caches(kube, childKinds[kind], namespaces, { ...ours, index: childKeys, trim });
    this.#children = {
      Deployment: watch('Deployment'),
      StatefulSet: watch('StatefulSet'),
      ConfigMap: watch('ConfigMap'),
    };
    this.#pods = new Caches(kube, pods, namespaces, { ...ours, index: podKeys, trim: slimPod });
    const scaled = (it: Autoscaler | undefined) => (it ? [byTarget(it.metadata.namespace, autoscaledId(it))] : []);
    this.#autoscalers = new Caches(kube, autoscalers, namespaces, {
      log,
      trim: slimAutoscaler,
      index: scaled,
      onChange: (before, after) => {
        if (!isDeepStrictEqual(scaled(before), scaled(after))) concernAll([before, after].flatMap(scaled));
      },
    });
    if (!readsNodes) return;
    this.#nodes = new WatchCache(kube, nodes, {
      log,
      trim: slimNode,
      onChange: (before, after) => {
        if (silenceOf(before) === silenceOf(after)) return;
        for (const pod of this.#pods.indexed(byNode((after ?? before)?.metadata.name))) onChange(pod);
      },
    });
  }

  #cachesOf(namespace: string | undefined) {
    return [this.resources, this.#pods, this.#autoscalers, ...Object.values(this.#children)].flatMap(
      (it) => it.in(namespace) ?? [],
    );
  }

  #indexed(keys: string[]): Resource[] {
    return [...new Set(keys.flatMap((key) => this.resources.indexed(key)))];
  }

  /**
   * Resolves when all is listed, since a plan made on a part of the pods could start a second consumer. A listed namespace
   * that the operator may not read, such as a deleted one, holds up no other: it is served once it can be read.
   */
  async start(): Promise<void> {
    const startIn = (namespace: string | undefined) => {
      const caches = this.#cachesOf(namespace);
      const listed = Promise.all(caches.map((cache) => cache.start())).then(() => {
        for (const resource of this.resources.in(namespace)?.list() ?? []) this.#concern(keyOf(resource));
      });
      return namespace === undefined ? listed : Promise.race([listed, ...caches.map((cache) => cache.forbidden)]);
    };
    await Promise.all([this.#nodes?.start(), ...this.#namespaces.map(startIn)]);
  }

  stop(): void {
    this.#nodes?.stop();
    for (const cache of this.#namespaces.flatMap((namespace) => this.#cachesOf(namespace))) cache.stop();
  }

  resource(key: string): Resource | undefined {
    const [namespace, name = ''] = key.split('/');
    return this.#isListed(namespace) ? this.resources.in(namespace)?.get(namespace, name) : undefined;
  }

  #isListed(namespace: string | undefined): boolean {
    return this.#cachesOf(namespace).every(({ synced }) => synced);
  }

  sleepNotesOf(key: string): Files[] {
    const labelled = this.#isListed(key.split('/')[0]) ? this.#children.ConfigMap.indexed(key) : [];
    return labelled.filter((it) => it.kind === 'ConfigMap').filter((it) => !controllerOf(it) && sleeperIn(it));
  }

  checkpointOf(key: string): Files | undefined {
    const [namespace, name = ''] = key.split('/');
    const cache = this.#isListed(namespace) ? this.#children.ConfigMap.in(namespace) : undefined;
    const found = cache?.get(namespace, checkpointName(name));
    return found?.kind === 'ConfigMap' ? found : undefined;
  }

  autoscalersOf(resource: Resource): Map<string, string> {
    const found = workloadIds(resource).flatMap((id) =>
      this.#autoscalers.indexed(byTarget(resource.metadata.namespace, id)),
    );
    return new Map(found.map((it) => [autoscaledId(it), it.metadata.name]));
  }

  childrenOf(resource: Resource): Child[] {
    return Object.values(this.#children)
      .flatMap((cache) => cache.indexed(keyOf(resource)))
      .filter((child) => belongsTo(resource, child));
  }

  podsOf(resource: Resource): Pod[] {
    return this.#pods.indexed(keyOf(resource));
  }

  claimantsOf(resource: Resource): (Workload | Pod)[] {
    const { Deployment, StatefulSet } = this.#children;
    return groupKeys(resource).flatMap((key) => [
      ...this.#pods.indexed(key),
      ...[...Deployment.indexed(key), ...StatefulSet.indexed(key)].filter(isWorkload),
    ]);
  }

  neighboursOf(resource: Resource): Resource[] {
    return this.#indexed(neighbourKeys(resource)).filter(
      (other) => keyOf(other) !== keyOf(resource) && !other.metadata.deletionTimestamp,
    );
  }

  silentNodes(hosted: Pod[]): Map<string, number> | undefined {
    if (!this.#nodes) return undefined;
    return new Map(
      hosted.flatMap(({ spec }) => {
        const name = spec?.nodeName ?? '';
        const since = silenceOf(this.#nodes?.get(undefined, name));
        // The time has lost its fraction of a second.
        return since === undefined ? [] : [[name, Date.parse(since) + 1000] as const];
      }),
    );
  }

  /** Lets reads see the result of our own write at once. */
  remember(child: Child): void {
    if (child.kind !== 'Secret') this.#children[child.kind].remember(child);
  }
}
