/** Takes over topics from Strimzi, which deletes a topic along with its KafkaTopic unless it has let go of it first. */
import { z } from 'zod';
import type { KubeObject } from '../../api/kubernetes.ts';
import { keyOf } from '../../api/resource.ts';
import { Exit, Failure } from '../outcome.ts';
import { agree, checked, type Inventory } from './inventory.ts';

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

interface Reader {
  name: string;
  namespace: string | undefined;
  servers: string | undefined;
}

/** Strimzi names a cluster's Services after it. */
const STRIMZI_ADDRESS = /([a-z0-9-]+)-kafka-(?:bootstrap|brokers)\b(?:\.([a-z0-9-]+)(?=\.svc|:))?/;

export class StrimziTopics {
  readonly #inventory: Inventory;
  readonly #namespace: string | undefined;
  /** Who has taken each KafkaTopic. */
  readonly #taken = new Map<string, string>();

  constructor(inventory: Inventory, namespace: string | undefined) {
    this.#inventory = inventory;
    this.#namespace = namespace;
  }

  /** The entries for `spec.topics`, and the commands that must run before their KafkaTopics go. */
  async takeFor(reader: Reader, names: string[], notes: Set<string>) {
    const byTopic = await this.#ofClusterOf(reader);
    const found = names.flatMap((name) => {
      const [object, ...others] = byTopic.get(name) ?? [];
      if (others.length > 0)
        throw new Failure(
          Exit.usage,
          `several KafkaTopics declare topic ${name}: import from files that hold only the right one`,
        );
      const owner = object && this.#taken.get(keyOf(object));
      if (!object)
        notes.add(`topic ${name} stays unlisted: no KafkaTopic of its cluster was found; see --topics-namespace`);
      if (owner !== undefined) notes.add(`topic ${name} stays unlisted here: ${owner} manages it`);
      if (!object || owner !== undefined) return [];
      this.#taken.set(keyOf(object), reader.name);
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

  /** A namesake on another cluster would bring its own retention, and that could delete records. */
  async #ofClusterOf({ namespace, servers = '' }: Reader): Promise<Map<unknown, KafkaTopic[]>> {
    const [, cluster, home = namespace] = STRIMZI_ADDRESS.exec(servers) ?? [];
    const all: KafkaTopic[] = await this.#inventory.list('KafkaTopic', this.#namespace ?? home);
    const own = all.filter(({ metadata }) => agree(cluster, metadata.labels?.['strimzi.io/cluster']));
    return Map.groupBy(own, ({ metadata, spec }) => spec?.topicName ?? metadata.name);
  }
}
