import kafkajs, { type Kafka, type Message } from 'kafkajs';
import type { Nodes } from './nodes/nodes.ts';
import { eventually } from './wait.ts';

export function kafkaClient(bootstrap: string): Kafka {
  return new kafkajs.Kafka({ brokers: bootstrap.split(','), logLevel: kafkajs.logLevel.NOTHING });
}

/**
 * Sends one batch, and resolves when the brokers have acknowledged all of it. kafkajs resolves even if it has left out a
 * partition that had no leader or a new one, so what it does not report as stored is sent again.
 */
export async function produce(bootstrap: string, topic: string, messages: Message[]): Promise<void> {
  const partitioner = kafkajs.Partitioners.DefaultPartitioner();
  const placed = new Map<Message, number>();
  const createPartitioner = (): typeof partitioner => (record) => {
    const partition = placed.get(record.message) ?? partitioner(record);
    placed.set(record.message, partition);
    return partition;
  };
  const producer = kafkaClient(bootstrap).producer({
    createPartitioner,
    allowAutoTopicCreation: false,
    metadataMaxAge: 0,
  });
  let left = messages;
  await producer.connect();
  try {
    await eventually(async () => {
      const stored = (await producer.send({ topic, messages: left })).map(({ partition }) => partition);
      left = left.filter((message) => !stored.includes(placed.get(message) ?? -1));
      if (left.length > 0) throw new Error(`a partition of ${topic} has no leader`);
    });
  } finally {
    await producer.disconnect();
  }
}

/** A line that a consumer printed once it had processed a record. */
export interface Processed {
  at: number;
  pid: number;
  partition: number;
  offset: number;
  value: string;
  pod: string;
}

/** What the pods of a namespace, or of one event type, have printed so far, dead ones included, in the order of the clock. */
export function processedBy(nodes: Nodes, namespace: string, eventType?: string): Processed[] {
  const runs = nodes
    .lifetimes()
    .filter((run) => run.namespace === namespace)
    .filter(({ labels }) => eventType === undefined || labels['orderedconsumers.io/event-type'] === eventType);
  return [...new Set(runs.map(({ pod }) => pod))]
    .flatMap((pod) =>
      [...nodes.logs(namespace, pod).matchAll(/^\{"at":.*\}$/gm)].map(([line]) => ({
        ...(JSON.parse(line) as Omit<Processed, 'pod'>),
        pod,
      })),
    )
    .sort((one, other) => one.at - other.at);
}
