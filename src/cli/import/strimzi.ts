/**
 * Converts Strimzi's KafkaTopics into `spec.topics`, for `--take-topics`. Strimzi deletes a topic along with its
 * KafkaTopic unless it has first stopped managing it, so this also writes the commands that remove a KafkaTopic safely.
 */
import { z } from 'zod';
import { parseServers } from '../../api/address.ts';
import type { KubeObject } from '../../api/kubernetes.ts';
import { keyOf } from '../../api/resource.ts';
import { usageError } from '../exit.ts';
import type { ImportNotes } from './notes.ts';
import { parseObject, type ObjectFinder } from './object-finder.ts';

/** These names go into shell commands that the user will run, so they must contain no special characters. */
const shellSafeName = z.string().regex(/^\w[\w.-]*$/, 'it is not a legal name');
const kafkaTopicSchema = z.object({
  metadata: z.object({ name: shellSafeName, namespace: shellSafeName.optional() }),
  spec: z
    .object({
      partitions: z.int().optional(),
      replicas: z.int().optional(),
      config: z.record(z.string(), z.unknown()).default({}),
    })
    .prefault({}),
});

type UnparsedKafkaTopic = KubeObject & { spec?: { topicName?: unknown } | null };

interface ImportedConsumer {
  name: string;
  namespace: string | undefined;
  servers: string | undefined;
}

/**
 * Matches the host name of a Strimzi Service, and captures the cluster and the namespace. Strimzi names a Service after
 * its cluster, and also after its listener unless that is a plain internal listener. A host outside Kubernetes may have
 * any name, so it does not match.
 */
const STRIMZI_HOST =
  /^(?:[a-z0-9-]+-\d+\.)?([a-z0-9-]+)-kafka-(?:(?:[a-z0-9]{1,11}-)?bootstrap|brokers)(?:\.([a-z0-9-]+)(?:\.svc(?:\.[a-z0-9.-]*)?)?)?$/;

/** Returns the Strimzi cluster that all of the servers belong to, and its namespace if the host names include one. */
function strimziClusterOf(servers = ''): { cluster?: string | undefined; namespace?: string | undefined } {
  const [first, ...others] = parseServers(servers).map(({ host }) => STRIMZI_HOST.exec(host.toLowerCase())?.slice(1));
  const allAgree = others.every((it) => it?.join() === first?.join());
  return allAgree ? { cluster: first?.[0], namespace: first?.[1] } : {};
}

/** Strimzi joins a list with commas before it passes the value to Kafka. */
const joinLists = (config: Record<string, unknown>) =>
  Object.fromEntries(Object.entries(config).map(([key, value]) => [key, Array.isArray(value) ? value.join() : value]));

function removalCommand({ name, namespace }: z.output<typeof kafkaTopicSchema>['metadata']): string {
  const target = namespace === undefined ? `kafkatopic/${name}` : `-n ${namespace} kafkatopic/${name}`;
  return [
    `kubectl annotate --overwrite ${target} strimzi.io/managed=false`,
    `kubectl wait --for=condition=Unmanaged ${target}`,
    `kubectl delete ${target}`,
  ].join(' && ');
}

/** The flags that say where the KafkaTopics are. */
export interface StrimziFlags {
  topicsNamespace?: string | undefined;
  topicsCluster?: string | undefined;
}

export class StrimziTopics {
  readonly #finder: ObjectFinder;
  readonly #flags: StrimziFlags;
  /** For each KafkaTopic that has been taken over, the name of the consumer whose resource lists it. */
  readonly #takenBy = new Map<string, string>();

  constructor(finder: ObjectFinder, flags: StrimziFlags) {
    this.#finder = finder;
    this.#flags = flags;
  }

  /** Returns the entries for `spec.topics`, and the commands that remove their KafkaTopics. */
  async takeOver(consumer: ImportedConsumer, names: string[], { notCarried, remarks }: ImportNotes) {
    const byTopic = await this.#kafkaTopicsOfCluster(consumer);
    if (!byTopic) {
      notCarried.add(
        "the topics are left out of spec.topics: the brokers' address does not show which Strimzi cluster this is; pass --topics-cluster",
      );
      return undefined;
    }
    const taken = names.flatMap((name) => {
      const [object, ...others] = byTopic.get(name) ?? [];
      if (others.length > 0) {
        throw usageError(
          `several KafkaTopics declare topic ${name}: import from files that contain only the right one`,
        );
      }
      if (!object) {
        notCarried.add(
          `topic ${name} is left out of spec.topics: no KafkaTopic of its cluster was found; see --topics-namespace`,
        );
        return [];
      }
      const owner = this.#takenBy.get(keyOf(object));
      if (owner !== undefined) {
        remarks.add(`topic ${name} is left out of spec.topics: the resource for ${owner} manages it`);
        return [];
      }
      this.#takenBy.set(keyOf(object), consumer.name);
      return [{ name, ...parseObject(kafkaTopicSchema, object) }];
    });
    return {
      topics: taken.map(({ name, spec: { partitions, replicas, config } }) => ({
        name,
        partitions,
        replicationFactor: replicas,
        config: Object.keys(config).length > 0 ? joinLists(config) : undefined,
      })),
      commands: taken.map(({ metadata }) => removalCommand(metadata)),
    };
  }

  /**
   * Returns the KafkaTopics of the consumer's cluster by topic name, or `undefined` if the cluster is unknown. A
   * KafkaTopic of the same name on another cluster must not be used, because its retention settings could delete
   * records.
   */
  async #kafkaTopicsOfCluster(consumer: ImportedConsumer): Promise<Map<unknown, UnparsedKafkaTopic[]> | undefined> {
    const fromAddress = strimziClusterOf(consumer.servers);
    const cluster = this.#flags.topicsCluster ?? fromAddress.cluster;
    const namespace = this.#flags.topicsNamespace ?? fromAddress.namespace ?? consumer.namespace;
    if (cluster === undefined) return undefined;
    const all: UnparsedKafkaTopic[] = await this.#finder.list('KafkaTopic', namespace);
    // Clusters in different namespaces often have the same name. A KafkaTopic that has a namespace is therefore used
    // only if we know which namespace is the right one.
    const ofCluster = all
      .filter(({ metadata }) => metadata.labels?.['strimzi.io/cluster'] === cluster)
      .filter(({ metadata }) => namespace !== undefined || metadata.namespace === undefined);
    return Map.groupBy(ofCluster, ({ metadata, spec }) => spec?.topicName ?? metadata.name);
  }
}
