/** Takes over topics from Strimzi, which deletes a topic along with its KafkaTopic unless it has let go of it first. */
import { z } from 'zod';
import type { KubeObject } from '../../api/kubernetes.ts';
import { keyOf } from '../../api/resource.ts';
import { Exit, Failure } from '../outcome.ts';
import { checked } from './inventory.ts';

/** These go into commands. */
const word = z.string().regex(/^\w[\w.-]*$/, 'it is not a legal name');
const kafkaTopic = z.object({
  metadata: z.object({ name: word, namespace: word.optional() }),
  spec: z
    .object({
      partitions: z.int().optional(),
      replicas: z.int().optional(),
      config: z.record(z.string(), z.unknown()).default({}),
    })
    .prefault({}),
});

type KafkaTopic = KubeObject & { spec?: { topicName?: unknown } | null };

export class StrimziTopics {
  readonly #byTopic: Map<unknown, KafkaTopic[]>;
  readonly #taken = new Map<KafkaTopic, string>();

  constructor(objects: KafkaTopic[]) {
    this.#byTopic = Map.groupBy(objects, ({ metadata, spec }) => spec?.topicName ?? metadata.name);
  }

  /** The entries for `spec.topics`, and the commands that must run before their KafkaTopics go. */
  takeFor(resource: string, names: string[], servers: string | undefined, notes: Set<string>) {
    const found = names.flatMap((name) => {
      const object = this.#find(name, servers);
      const owner = object && this.#taken.get(object);
      if (!object) notes.add(`topic ${name}: no KafkaTopic of its cluster was found, so it stays unlisted`);
      if (owner !== undefined) notes.add(`topic ${name}: ${owner} manages it, so it stays unlisted here`);
      if (!object || owner !== undefined) return [];
      this.#taken.set(object, resource);
      return [{ name, ...checked(kafkaTopic, object) }];
    });
    return {
      topics: found.map(({ name, spec: { partitions, replicas, config } }) => ({
        ...{ name, partitions, replicationFactor: replicas },
        config: Object.keys(config).length > 0 ? config : undefined,
      })),
      handOver: found.map(({ metadata: { name, namespace } }) => {
        const it = `${namespace === undefined ? '' : `-n ${namespace} `}kafkatopic/${name}`;
        return `kubectl annotate --overwrite ${it} strimzi.io/managed=false && kubectl wait --for=condition=Unmanaged ${it} && kubectl delete ${it}`;
      }),
    };
  }

  /** Strimzi names a cluster's Services after it, which tells namesakes on two clusters apart. */
  #find(name: string, servers = ''): KafkaTopic | undefined {
    const [, cluster, namespace] =
      /([a-z0-9-]+)-kafka-(?:bootstrap|brokers)\b(?:\.([a-z0-9-]+)(?=\.svc|:))?/.exec(servers) ?? [];
    const agree = (one?: string, other?: string) => one === undefined || other === undefined || one === other;
    const all = (this.#byTopic.get(name) ?? []).filter(({ metadata }) =>
      agree(cluster, metadata.labels?.['strimzi.io/cluster']),
    );
    const found =
      all.length > 1 && namespace !== undefined
        ? all.filter(({ metadata }) => agree(namespace, metadata.namespace))
        : all;
    if (found.length <= 1) return found[0];
    const candidates = found.slice(0, 4).map(keyOf).join(', ');
    throw new Failure(
      Exit.usage,
      `several KafkaTopics declare topic ${name} (${candidates}): import from files that hold only the right one`,
    );
  }
}
