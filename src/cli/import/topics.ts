/** Takes over topics from Strimzi, which deletes a topic along with its KafkaTopic unless it has let go of it first. */
import { z } from 'zod';
import { parseServers } from '../../api/address.ts';
import type { KubeObject } from '../../api/kubernetes.ts';
import { keyOf } from '../../api/resource.ts';
import { Exit, Failure } from '../outcome.ts';
import { checked, type Inventory } from './inventory.ts';
import type { Notes } from './notes.ts';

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

/**
 * Strimzi names a cluster's Services after it, and after the listener unless that is a plain internal one. A host outside
 * Kubernetes may have any name, and so tells nothing.
 */
const STRIMZI_HOST =
  /^(?:[a-z0-9-]+-\d+\.)?([a-z0-9-]+)-kafka-(?:(?:[a-z0-9]{1,11}-)?bootstrap|brokers)(?:\.([a-z0-9-]+)(?:\.svc(?:\.[a-z0-9.-]*)?)?)?$/;

/** The cluster that all of the servers belong to, and its namespace if they name one. */
function strimziClusterOf(servers = ''): { cluster?: string | undefined; home?: string | undefined } {
  const [first, ...others] = parseServers(servers).map(({ host }) => STRIMZI_HOST.exec(host.toLowerCase())?.slice(1));
  return others.every((it) => it?.join() === first?.join()) ? { cluster: first?.[0], home: first?.[1] } : {};
}

/** Strimzi joins a list with commas. */
const asKafkaReads = (config: Record<string, unknown>) =>
  Object.fromEntries(Object.entries(config).map(([key, value]) => [key, Array.isArray(value) ? value.join() : value]));

/** Where the user says that the KafkaTopics are. */
export interface TopicsPlace {
  topicsNamespace?: string | undefined;
  topicsCluster?: string | undefined;
}

export class StrimziTopics {
  readonly #inventory: Inventory;
  readonly #place: TopicsPlace;
  /** Who has taken each KafkaTopic. */
  readonly #taken = new Map<string, string>();

  constructor(inventory: Inventory, place: TopicsPlace) {
    this.#inventory = inventory;
    this.#place = place;
  }

  /** The entries for `spec.topics`, and the commands that must run before their KafkaTopics go. */
  async takeFor(reader: Reader, names: string[], { lost, remarks }: Notes) {
    const byTopic = await this.#ofClusterOf(reader);
    if (!byTopic) {
      lost.add(
        "the topics stay unlisted: the brokers' address does not tell which Strimzi cluster this is; pass --topics-cluster",
      );
      return undefined;
    }
    const found = names.flatMap((name) => {
      const [object, ...others] = byTopic.get(name) ?? [];
      if (others.length > 0)
        throw new Failure(
          Exit.usage,
          `several KafkaTopics declare topic ${name}: import from files that hold only the right one`,
        );
      const owner = object && this.#taken.get(keyOf(object));
      if (!object)
        lost.add(`topic ${name} stays unlisted: no KafkaTopic of its cluster was found; see --topics-namespace`);
      if (owner !== undefined) remarks.add(`topic ${name} stays unlisted here: ${owner} manages it`);
      if (!object || owner !== undefined) return [];
      this.#taken.set(keyOf(object), reader.name);
      return [{ name, ...checked(kafkaTopic, object) }];
    });
    return {
      topics: found.map(({ name, spec: { partitions, replicas, config } }) => ({
        ...{ name, partitions, replicationFactor: replicas },
        config: Object.keys(config).length > 0 ? asKafkaReads(config) : undefined,
      })),
      handOver: found.map(({ metadata: { name, namespace } }) => {
        const it = `${namespace === undefined ? '' : `-n ${namespace} `}kafkatopic/${name}`;
        return `kubectl annotate --overwrite ${it} strimzi.io/managed=false && kubectl wait --for=condition=Unmanaged ${it} && kubectl delete ${it}`;
      }),
    };
  }

  /** A namesake on another cluster would bring its own retention, and that could delete records. */
  async #ofClusterOf({ namespace, servers }: Reader): Promise<Map<unknown, KafkaTopic[]> | undefined> {
    const named = strimziClusterOf(servers);
    const { topicsCluster = named.cluster, topicsNamespace = named.home ?? namespace } = this.#place;
    if (topicsCluster === undefined) return undefined;
    const all: KafkaTopic[] = await this.#inventory.list('KafkaTopic', topicsNamespace);
    // Clusters in different namespaces often share a name, so one in a namespace is taken only if that is known to be right.
    const own = all
      .filter(({ metadata }) => metadata.labels?.['strimzi.io/cluster'] === topicsCluster)
      .filter(({ metadata }) => topicsNamespace !== undefined || metadata.namespace === undefined);
    return Map.groupBy(own, ({ metadata, spec }) => spec?.topicName ?? metadata.name);
  }
}
