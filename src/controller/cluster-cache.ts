/** Watches the Kubernetes objects that plans depend on, and enqueues the resources that each change affects. */
import { isDeepStrictEqual } from 'node:util';
import { isWorkload, type Autoscaler, type Child, type KubeObject, type Node, type Pod } from '../api/kubernetes.ts';
import { GROUP_LABEL } from '../api/names.ts';
import { keyOf, withDefaults, type Resource } from '../api/resource.ts';
import { withRunningInputs } from '../api/running-inputs.ts';
import type { KubeClient } from '../kube/client.ts';
import { Informer } from '../kube/informer.ts';
import { autoscalers, nodes, pods } from '../kube/kinds.ts';
import { MultiNamespaceInformer } from '../kube/multi-namespace-informer.ts';
import {
  autoscalerKeys,
  childKeys,
  neighbourKeys,
  nodeKey,
  podKeys,
  resourceKeyInLabel,
  resourceKeys,
} from '../observe/index-keys.ts';
import type { ObjectIndex } from '../observe/related-objects.ts';
import type { Logger } from '../telemetry/log.ts';
import { childKinds, orderedConsumerGroups } from './kinds.ts';
import { affectsNeighbours, isLagUpdate } from './predicates.ts';
import { slimAutoscaler, slimNode, slimPod, slimWorkload } from './slim.ts';

/** Secrets are read by name and never watched, so they are not among these kinds. */
type WatchedKind = Exclude<Child['kind'], 'Secret'>;

export interface WatchScope {
  /** An empty list means all namespaces. */
  namespaces: string[];
  /** Whether Nodes are watched, in order to notice those that stop reporting. */
  readsNodes: boolean;
}

/** When the node stopped reporting, if it has. `slimNode` keeps only the condition that says so. */
const silentSince = (node: Node | undefined) => node?.status?.conditions?.[0]?.lastTransitionTime;

/** Kubernetes truncates times to whole seconds. Adding a second makes sure that a wait is never cut short. */
const TRUNCATED_MS = 1000;

export class ClusterCache implements ObjectIndex {
  readonly resources: MultiNamespaceInformer<Resource>;
  readonly #children: Record<WatchedKind, MultiNamespaceInformer<Child>>;
  readonly #pods: MultiNamespaceInformer<Pod>;
  readonly #autoscalers: MultiNamespaceInformer<Autoscaler>;
  readonly #nodes: Informer<Node> | undefined;
  /** A single `undefined` stands for all namespaces. */
  readonly #namespaces: (string | undefined)[];
  readonly #enqueue: (key: string) => void;

  constructor(kube: KubeClient, { namespaces, readsNodes }: WatchScope, log: Logger, enqueue: (key: string) => void) {
    this.#namespaces = namespaces.length > 0 ? namespaces : [undefined];
    this.#enqueue = enqueue;
    this.resources = new MultiNamespaceInformer(kube, orderedConsumerGroups, namespaces, {
      log,
      transform: (stored) => withRunningInputs(withDefaults(stored)),
      index: resourceKeys,
      onChange: (before, after) => this.#onResourceChange(before, after),
    });

    const labelled = {
      log,
      labelSelector: GROUP_LABEL,
      onChange: (before: KubeObject | undefined, after: KubeObject | undefined) =>
        this.#onLabelledChange(before, after),
    };
    const trim = (child: Child) => (isWorkload(child) ? slimWorkload(child) : child);
    const watchChildren = (kind: WatchedKind) =>
      new MultiNamespaceInformer(kube, childKinds[kind], namespaces, {
        ...labelled,
        index: childKeys,
        transform: trim,
      });
    this.#children = {
      Deployment: watchChildren('Deployment'),
      StatefulSet: watchChildren('StatefulSet'),
      ConfigMap: watchChildren('ConfigMap'),
    };
    this.#pods = new MultiNamespaceInformer(kube, pods, namespaces, {
      ...labelled,
      index: podKeys,
      transform: slimPod,
    });

    this.#autoscalers = new MultiNamespaceInformer(kube, autoscalers, namespaces, {
      log,
      transform: slimAutoscaler,
      index: autoscalerKeys,
      onChange: (before, after) => this.#onAutoscalerChange(before, after),
    });
    if (readsNodes) {
      this.#nodes = new Informer(kube, nodes, {
        log,
        transform: slimNode,
        onChange: (before, after) => this.#onNodeChange(before, after),
      });
    }
  }

  /** Enqueues the resources that are indexed under any of these keys. */
  #enqueueIndexed(indexKeys: string[]): void {
    const found = new Set(indexKeys.flatMap((key) => this.resources.byIndex(key)));
    for (const resource of found) this.#enqueue(keyOf(resource));
  }

  #onResourceChange(before: Resource | undefined, after: Resource | undefined): void {
    if (before && after && isLagUpdate(before, after)) return;
    for (const resource of [before, after].filter((version) => version !== undefined)) {
      this.#enqueue(keyOf(resource));
      if (affectsNeighbours(before, after)) this.#enqueueIndexed(neighbourKeys(resource));
    }
  }

  /** A child or a pod affects the resource whose label it carries, and every resource that names the group that it claims. */
  #onLabelledChange(...versions: (KubeObject | undefined)[]): void {
    for (const object of versions.filter((version) => version !== undefined)) {
      this.#enqueue(resourceKeyInLabel(object));
      this.#enqueueIndexed(childKeys(object));
    }
  }

  /** A plan depends only on which workload an HPA scales, so other changes to the HPA are ignored. */
  #onAutoscalerChange(before: Autoscaler | undefined, after: Autoscaler | undefined): void {
    const keysBefore = before ? autoscalerKeys(before) : [];
    const keysAfter = after ? autoscalerKeys(after) : [];
    if (!isDeepStrictEqual(keysBefore, keysAfter)) this.#enqueueIndexed([...keysBefore, ...keysAfter]);
  }

  #onNodeChange(before: Node | undefined, after: Node | undefined): void {
    if (silentSince(before) === silentSince(after)) return;
    const nodeName = (after ?? before)?.metadata.name;
    for (const pod of this.#pods.byIndex(nodeKey(nodeName))) this.#onLabelledChange(pod);
  }

  #cachesOf(namespace: string | undefined) {
    const all = [this.resources, this.#pods, this.#autoscalers, ...Object.values(this.#children)];
    return all.flatMap((caches) => caches.forNamespace(namespace) ?? []);
  }

  /**
   * Resolves when every cache has synced, because a plan that saw only some of the pods could start a second consumer.
   * If the operator may not read one of the listed namespaces, for example because it was deleted, the others do not wait
   * for it. That namespace is served as soon as it can be read.
   */
  async start(): Promise<void> {
    const startIn = (namespace: string | undefined) => {
      const caches = this.#cachesOf(namespace);
      const synced = Promise.all(caches.map((cache) => cache.start())).then(() => {
        for (const resource of this.resources.forNamespace(namespace)?.list() ?? []) this.#enqueue(keyOf(resource));
      });
      if (namespace === undefined) return synced;
      return Promise.race([synced, ...caches.map((cache) => cache.forbidden)]);
    };
    await Promise.all([this.#nodes?.start(), ...this.#namespaces.map(startIn)]);
  }

  stop(): void {
    this.#nodes?.stop();
    for (const cache of this.#namespaces.flatMap((namespace) => this.#cachesOf(namespace))) cache.stop();
  }

  /** Whether every cache of the resource's namespace has synced. Until then, a missing object proves nothing. */
  hasSynced(resourceKey: string): boolean {
    const [namespace] = resourceKey.split('/');
    return this.#cachesOf(namespace).every(({ hasSynced: synced }) => synced);
  }

  /** Returns `undefined` if the resource does not exist, and also while its namespace has not synced. */
  resource(key: string): Resource | undefined {
    const [namespace, name = ''] = key.split('/');
    return this.hasSynced(key) ? this.resources.forNamespace(namespace)?.get(namespace, name) : undefined;
  }

  resourcesBy(key: string): Resource[] {
    return this.resources.byIndex(key);
  }

  childrenBy(key: string): Child[] {
    return Object.values(this.#children).flatMap((cache) => cache.byIndex(key));
  }

  podsBy(key: string): Pod[] {
    return this.#pods.byIndex(key);
  }

  autoscalersBy(key: string): Autoscaler[] {
    return this.#autoscalers.byIndex(key);
  }

  silentNodes(names: string[]): Map<string, number> | undefined {
    if (!this.#nodes) return undefined;
    const silent = new Map<string, number>();
    for (const name of names) {
      const since = silentSince(this.#nodes.get(undefined, name));
      if (since !== undefined) silent.set(name, Date.parse(since) + TRUNCATED_MS);
    }
    return silent;
  }

  /** Stores the result of our own write, so that the next read sees it before the watch does. */
  remember(child: Child): void {
    if (child.kind !== 'Secret') this.#children[child.kind].recordWrite(child);
  }
}
