/** Finds the objects of a set-up, in the user's files or in the cluster, and checks the fields that are read of them. */
import type { z } from 'zod';
import type { KubeObject } from '../../api/kubernetes.ts';
import { unless, unlessUnknownKind, type Kubectl } from '../kubectl.ts';
import { Exit, Failure } from '../outcome.ts';

const PLURALS = {
  ScaledObject: 'scaledobjects.keda.sh',
  TriggerAuthentication: 'triggerauthentications.keda.sh',
  ClusterTriggerAuthentication: 'clustertriggerauthentications.keda.sh',
  KafkaTopic: 'kafkatopics.kafka.strimzi.io',
  Deployment: 'deployments.apps',
  HorizontalPodAutoscaler: 'horizontalpodautoscalers.autoscaling',
  ConfigMap: 'configmaps',
  Secret: 'secrets',
};
type Kind = keyof typeof PLURALS;

export interface Inventory {
  /** Where it looks, for messages. */
  place: 'the files' | 'the cluster';
  /** In the cluster, the user's namespace is the default. */
  list(kind: Kind, namespace?: string): Promise<KubeObject[]>;
  get(kind: Kind, name: string, namespace: string | undefined): Promise<KubeObject | undefined>;
}

/** Nothing speaks against their being the same. */
export const agree = (one?: string, other?: string) => !one || !other || one === other;

export function inFiles(objects: KubeObject[]): Inventory {
  const byName = Map.groupBy(objects, ({ kind = '', metadata }) => `${kind} ${metadata.name}`);
  return {
    place: 'the files',
    list: (kind, namespace) =>
      Promise.resolve(objects.filter((it) => it.kind === kind && agree(namespace, it.metadata.namespace))),
    get(kind, name, namespace) {
      const namesakes = byName.get(`${kind} ${name}`) ?? [];
      const exact = namesakes.filter(({ metadata }) => metadata.namespace === namespace);
      // Files often leave the namespace to `kubectl apply -n`.
      const found = exact.length > 0 ? exact : namesakes.filter(({ metadata }) => agree(namespace, metadata.namespace));
      if (new Set(found.map((it) => JSON.stringify(it))).size <= 1) return Promise.resolve(found[0]);
      const cure = 'name the files of one set-up, or build them with -k';
      return Promise.reject(new Failure(Exit.usage, `the files hold ${kind} ${name} in several versions: ${cure}`));
    },
  };
}

export function inCluster(kubectl: Kubectl): Inventory {
  return {
    place: 'the cluster',
    list: async (kind, namespace) =>
      (await (namespace ? kubectl.in(namespace) : kubectl).list(PLURALS[kind]).catch(unlessUnknownKind)) ?? [],
    get: (kind, name) =>
      kubectl
        .get(PLURALS[kind], name)
        .catch((error: unknown) => (kind === 'Secret' ? unless('Forbidden') : unlessUnknownKind)(error)),
  };
}

/** zod's messages name types, and never quote a value. */
export function checked<T>(schema: z.ZodType<T>, object: KubeObject): T {
  const { data, error } = schema.safeParse(JSON.parse(JSON.stringify(object, (_, it: unknown) => it ?? undefined)));
  if (!error) return data;
  const [{ path, message } = { path: [], message: '' }] = error.issues;
  const cure = /expected string, received (number|boolean)/.test(message) ? 'put it in quotes' : 'correct it';
  throw new Failure(Exit.usage, `${object.kind ?? ''} ${object.metadata.name}: ${path.join('.')}: ${message}: ${cure}`);
}
