/** Fills a topic with zstd batches of small records. One batch is built and stored many times, which takes seconds. */
import { kafkaClient } from '../sandbox/traffic.ts';
import { connect } from '../src/client/connection.ts';
import { readPodConfig } from '../src/client/pod.ts';
import { retry } from '../src/client/retry.ts';
import { batchProducer } from '../src/kafka/produce.ts';
import { encodeBatch } from '../src/kafka/records/write.ts';

const NO_PRODUCER = { producerId: -1, epoch: -1, sequence: -1, transactional: false };

export async function fillCompressed(
  bootstrapServers: string,
  topic: string,
  { partitions, batches, records }: { partitions: number; batches: number; records: number },
): Promise<void> {
  const admin = kafkaClient(bootstrapServers).admin();
  await admin.createTopics({
    topics: [{ topic, numPartitions: partitions, replicationFactor: 1 }],
    waitForLeaders: false,
  });
  await admin.disconnect();

  const recordOf = (_: unknown, index: number) => ({
    key: Buffer.from(String(index % 1000)),
    value: Buffer.from(String(index).padEnd(100, 'x')),
    headers: [],
    timestamp: Date.now(),
  });
  const batch = encodeBatch(Array.from({ length: records }, recordOf), NO_PRODUCER, 'zstd');
  const { cluster, topics } = connect({ bootstrapServers, log: console }, readPodConfig(bootstrapServers));
  const store = batchProducer(topics, null);
  const fill = async (_: unknown, index: number) => {
    for (let count = 0; count < batches; count++) await retry(() => store({ topic, index }, batch), { forMs: 60_000 });
  };
  await Promise.all(Array.from({ length: partitions }, fill)).finally(() => cluster.close());
}
