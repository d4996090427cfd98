/** Sends numbered records with kafkajs, and notes where the broker stored each. */
import kafkajs, { type Producer as Client } from 'kafkajs';
import { kafkaClient } from '../../sandbox/traffic.ts';
import type { Sent } from './checker/history.ts';
import type { Cluster } from './cluster.ts';

/** Well within the shortest `producerRefresh` that the changes set. */
const METADATA_MAX_AGE_MS = 1000;

export interface Batch {
  cluster: Cluster;
  topic: string;
  incarnation: number;
  inSequence: boolean;
  records: { id: number; key: string }[];
}

export class Producer {
  #connection: { cluster: Cluster; client: Client } | undefined;
  readonly #placements = new Map<number, { partition: number; partitionCount: number }>();

  /** Resolves to the records that were acknowledged. Nothing is sent twice, so any repeat is the consumers' doing. */
  async send({ cluster, topic, incarnation, inSequence, records }: Batch): Promise<Sent[]> {
    const at = Date.now();
    try {
      const client = await this.#clientFor(cluster);
      const messages = records.map(({ id, key }) => ({ key, value: String(id) }));
      const stored = await client.send({ topic, messages });
      const nextOffsets = new Map(stored.map(({ partition, baseOffset }) => [partition, Number(baseOffset)]));
      return records.flatMap((record) => {
        const placement = this.#placements.get(record.id);
        const offset = placement && nextOffsets.get(placement.partition);
        if (!placement || offset === undefined) return [];
        nextOffsets.set(placement.partition, offset + 1);
        return [{ ...record, ...placement, offset, at, cluster: cluster.name, topic, incarnation, inSequence }];
      });
    } catch {
      // The topic does not exist yet, or its leader moved. kafkajs recovers from that only as a new client.
      await this.disconnect();
      return [];
    } finally {
      this.#placements.clear();
    }
  }

  async disconnect(): Promise<void> {
    const client = this.#connection?.client;
    this.#connection = undefined;
    await client?.disconnect();
  }

  async #clientFor(cluster: Cluster): Promise<Client> {
    if (this.#connection?.cluster === cluster) return this.#connection.client;
    await this.disconnect();
    const partitioner = kafkajs.Partitioners.DefaultPartitioner();
    const client = kafkaClient(cluster.bootstrap).producer({
      allowAutoTopicCreation: false,
      metadataMaxAge: METADATA_MAX_AGE_MS,
      retry: { retries: 0 },
      createPartitioner: () => (args) => {
        const partition = partitioner(args);
        this.#placements.set(Number(args.message.value), { partition, partitionCount: args.partitionMetadata.length });
        return partition;
      },
    });
    this.#connection = { cluster, client };
    await client.connect();
    return client;
  }
}
