/** The cached Kubernetes objects that plans depend on, and which resources a change to each concerns. */
import type { Child, KubeObject, Pod, Workload } from '../api/kubernetes.ts';
import { API_VERSION, GROUP_LABEL, KIND, PLURAL } from '../api/names.ts';
import { groupIdOf, keyOf, withDefaults, type Resource } from '../api/resource.ts';
import { WatchCache } from '../kube/cache.ts';
import type { KubeClient } from '../kube/client.ts';
import { configMaps, deployments, pods, statefulSets, type Kind } from '../kube/kinds.ts';
import { controllerOf } from '../plan/children/naming.ts';
import { claimOf } from '../plan/claim.ts';
import type { Logger } from '../telemetry/log.ts';
import { slimPod, slimWorkload } from './slim.ts';

export const orderedConsumerGroups: Kind<Resource> = {
  apiVersion: API_VERSION,
  kind: KIND,
  plural: PLURAL,
  namespaced: true,
};

export const childKinds = { Deployment: deployments, StatefulSet: statefulSets, ConfigMap: configMaps } as Record<
  Child['kind'],
  Kind<Child>
>;

const byGroup = (groupId: string) => `group ${groupId}`;
const groupsOf = (resource: Resource) => resource.spec.eventTypes.map((it) => byGroup(groupIdOf(resource, it)));
const labelledKey = ({ metadata }: KubeObject) => `${metadata.namespace ?? ''}/${metadata.labels?.[GROUP_LABEL] ?? ''}`;

function indexKeys(object: KubeObject): string[] {
  const claim = claimOf(object);
  return [labelledKey(object), ...(claim ? [byGroup(claim.group)] : [])];
}

export class World {
  readonly resources: WatchCache<Resource>;
  readonly children: Record<Child['kind'], WatchCache<Child>>;
  readonly #pods: WatchCache<Pod>;

  constructor(kube: KubeClient, log: Logger, concern: (key: string) => void) {
    this.resources = new WatchCache(kube, orderedConsumerGroups, {
      log,
      trim: withDefaults,
      index: groupsOf,
      onChange: (before, after) => {
        const changed = after ?? before;
        if (changed) concern(keyOf(changed));
      },
    });
    const onChange = (...versions: (KubeObject | undefined)[]) => {
      for (const object of versions.filter((version) => version !== undefined)) {
        concern(labelledKey(object));
        for (const reader of indexKeys(object).flatMap((key) => this.resources.indexed(key))) concern(keyOf(reader));
      }
    };
    const ours = { log, labelSelector: GROUP_LABEL, index: indexKeys, onChange };
    const trim = (child: Child) => (child.kind === 'ConfigMap' ? child : slimWorkload(child));
    const watch = (kind: Child['kind']) => new WatchCache(kube, childKinds[kind], { ...ours, trim });
    this.children = {
      Deployment: watch('Deployment'),
      StatefulSet: watch('StatefulSet'),
      ConfigMap: watch('ConfigMap'),
    };
    this.#pods = new WatchCache(kube, pods, { ...ours, trim: slimPod });
  }

  get #caches() {
    return [this.resources, this.#pods, ...Object.values(this.children)];
  }

  async start(): Promise<void> {
    await Promise.all(this.#caches.map((cache) => cache.start()));
  }

  stop(): void {
    for (const cache of this.#caches) cache.stop();
  }

  get synced(): boolean {
    return this.#caches.every((cache) => cache.synced);
  }

  resource(key: string): Resource | undefined {
    const [namespace, name = ''] = key.split('/');
    return this.resources.get(namespace, name);
  }

  childrenOf(resource: Resource): Child[] {
    return Object.values(this.children)
      .flatMap((cache) => cache.indexed(keyOf(resource)))
      .filter((child) => controllerOf(child)?.uid === resource.metadata.uid);
  }

  podsOf(resource: Resource): Pod[] {
    return this.#pods.indexed(keyOf(resource));
  }

  claimantsOf(resource: Resource): (Workload | Pod)[] {
    const { Deployment, StatefulSet } = this.children;
    return groupsOf(resource).flatMap((key) => [
      ...this.#pods.indexed(key),
      ...[...Deployment.indexed(key), ...StatefulSet.indexed(key)].filter((child) => child.kind !== 'ConfigMap'),
    ]);
  }
}
