/**
 * Looks up the objects that an import reads, either in the user's files or in the cluster, and validates their fields.
 */
import type { z } from 'zod';
import type { KubeObject } from '../../api/kubernetes.ts';
import { usageError } from '../exit.ts';
import { ignoreForbidden, ignoreUnknownKind, type Kubectl } from '../kubectl.ts';

const RESOURCE_TYPES = {
  ScaledObject: 'scaledobjects.keda.sh',
  TriggerAuthentication: 'triggerauthentications.keda.sh',
  ClusterTriggerAuthentication: 'clustertriggerauthentications.keda.sh',
  KafkaTopic: 'kafkatopics.kafka.strimzi.io',
  Deployment: 'deployments.apps',
  HorizontalPodAutoscaler: 'horizontalpodautoscalers.autoscaling',
  ConfigMap: 'configmaps',
  Secret: 'secrets',
};
type ImportedKind = keyof typeof RESOURCE_TYPES;

export interface ObjectFinder {
  /** Where the finder looks, as it is written in messages. */
  location: 'the files' | 'the cluster';
  /** In the cluster, `namespace` defaults to the user's current namespace. */
  list(kind: ImportedKind, namespace?: string): Promise<KubeObject[]>;
  get(kind: ImportedKind, name: string, namespace: string | undefined): Promise<KubeObject | undefined>;
}

/** Manifests often leave the namespace to `kubectl apply -n`, so a missing namespace matches any other. */
const namespacesMatch = (one?: string, other?: string) => !one || !other || one === other;

export function fileFinder(objects: KubeObject[]): ObjectFinder {
  const byName = Map.groupBy(objects, ({ kind = '', metadata }) => `${kind} ${metadata.name}`);
  return {
    location: 'the files',
    list: (kind, namespace) =>
      Promise.resolve(objects.filter((it) => it.kind === kind && namespacesMatch(namespace, it.metadata.namespace))),
    get(kind, name, namespace) {
      const candidates = byName.get(`${kind} ${name}`) ?? [];
      const exact = candidates.filter(({ metadata }) => metadata.namespace === namespace);
      const found =
        exact.length > 0 ? exact : candidates.filter(({ metadata }) => namespacesMatch(namespace, metadata.namespace));
      const versions = new Set(found.map((it) => JSON.stringify(it)));
      if (versions.size <= 1) return Promise.resolve(found[0]);
      const cure = 'pass only the files of one environment, or build them with -k';
      return Promise.reject(usageError(`the files contain ${kind} ${name} in several versions: ${cure}`));
    },
  };
}

/** A kind whose CRD is not installed has no objects. A Secret that the user may not read counts as not found. */
export function clusterFinder(kubectl: Kubectl): ObjectFinder {
  return {
    location: 'the cluster',
    async list(kind, namespace) {
      const scoped = namespace ? kubectl.inNamespace(namespace) : kubectl;
      const objects = await scoped.list(RESOURCE_TYPES[kind]).catch(ignoreUnknownKind);
      return objects ?? [];
    },
    get: (kind, name) =>
      kubectl.get(RESOURCE_TYPES[kind], name).catch(kind === 'Secret' ? ignoreForbidden : ignoreUnknownKind),
  };
}

/**
 * Validates an object, and treats a null field as absent. The error is safe to print, because zod's messages name types
 * and never quote a value.
 */
export function parseObject<T>(schema: z.ZodType<T>, object: KubeObject): T {
  const withoutNulls: unknown = JSON.parse(JSON.stringify(object, (_, value: unknown) => value ?? undefined));
  const { data, error } = schema.safeParse(withoutNulls);
  if (!error) return data;
  const { path, message } = error.issues[0] ?? { path: [], message: '' };
  const cure = /expected string, received (number|boolean)/.test(message) ? 'put it in quotes' : 'correct it';
  throw usageError(`${object.kind ?? ''} ${object.metadata.name}: ${path.join('.')}: ${message}: ${cure}`);
}
