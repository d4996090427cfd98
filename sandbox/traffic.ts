import kafkajs, { type Kafka, type Message } from 'kafkajs';
import type { Nodes } from './nodes/nodes.ts';
import { eventually } from './wait.ts';

export function kafkaClient(bootstrap: string): Kafka {
  return new kafkajs.Kafka({ brokers: bootstrap.split(','), logLevel: kafkajs.logLevel.NOTHING });
}

/** Sends one batch, and resolves when it is stored. Waits for a topic that the brokers have only just heard of. */
export async function produce(bootstrap: string, topic: string, messages: Message[]): Promise<void> {
  const createPartitioner = kafkajs.Partitioners.DefaultPartitioner;
  const producer = kafkaClient(bootstrap).producer({ createPartitioner, allowAutoTopicCreation: false });
  await producer.connect();
  try {
    await eventually(() => producer.send({ topic, messages }));
  } finally {
    await producer.disconnect();
  }
}

/** A line that a consumer printed once it had processed a record. */
export interface Processed {
  at: number;
  key?: string;
  value: string;
  pod: string;
}

/** What the pods of an event type have printed so far, dead ones included, in the order of the clock. */
export function processedBy(nodes: Nodes, namespace: string, eventType: string): Processed[] {
  const runs = nodes
    .lifetimes()
    .filter((run) => run.namespace === namespace && run.labels['orderedconsumers.io/event-type'] === eventType);
  return [...new Set(runs.map(({ pod }) => pod))]
    .flatMap((pod) =>
      [...nodes.logs(namespace, pod).matchAll(/^\{"at":.*\}$/gm)].map(([line]) => ({
        ...(JSON.parse(line) as Omit<Processed, 'pod'>),
        pod,
      })),
    )
    .sort((one, other) => one.at - other.at);
}
