/** Writes to many topics, and commits for their groups from one process, as consumers that keep up would. */
import { setTimeout as sleep } from 'node:timers/promises';
import { range } from 'd3-array';
import kafkajs from 'kafkajs';
import pLimit from 'p-limit';
import type { Sandbox } from '../sandbox/sandbox.ts';
import { kafkaClient } from '../sandbox/traffic.ts';
import { parseServers } from '../src/api/address.ts';
import { connectKafka } from '../src/drivers/kafka/admin/client.ts';

/** The default of Java and librdkafka. */
const COMMIT_EVERY_SECONDS = 5;
const WARM_UP_MS = 30_000;
const CONCURRENT_COMMITS = 256;

const connect = (bootstrap: string) => connectKafka({ servers: parseServers(bootstrap), log: console });

async function commit(broker: ReturnType<typeof connect>, groups: string[]): Promise<void> {
  const bounds = await Promise.all(groups.map((name) => broker.bounds(name)));
  await pLimit(CONCURRENT_COMMITS).map(groups, (name, at) =>
    broker.commit(name, new Map([[name, bounds[at]?.map((it) => it?.end) ?? []]])),
  );
}

/** Commits each group at the end of its topic. */
export async function commitAll({ kafka }: Sandbox, groups: string[]): Promise<void> {
  const broker = connect(kafka.bootstrap);
  await commit(broker, groups).finally(() => broker.close());
}

/** Each topic gets a record for every partition, each second. The group that reads it has its name. */
export async function underTraffic<T>(
  { kafka }: Sandbox,
  names: string[],
  partitions: number,
  measure: () => Promise<T>,
) {
  const producer = kafkaClient(kafka.bootstrap).producer({
    createPartitioner: kafkajs.Partitioners.DefaultPartitioner,
  });
  const broker = connect(kafka.bootstrap);
  const messages = range(partitions).map((partition) => ({ partition, key: `key-${partition}`, value: 'x' }));
  const topicMessages = names.map((topic) => ({ topic, messages }));

  const done = new AbortController();
  await producer.connect();
  await producer.sendBatch({ topicMessages });
  const began = performance.now();
  let rounds = 0;
  const traffic = (async () => {
    while (!done.signal.aborted) {
      const turn = rounds++ % COMMIT_EVERY_SECONDS;
      const due = names.filter((_, index) => index % COMMIT_EVERY_SECONDS === turn);
      await Promise.all([producer.sendBatch({ topicMessages }), commit(broker, due), sleep(1000)]);
    }
  })();
  try {
    // If the traffic fails, so does the measurement.
    const measured = sleep(WARM_UP_MS).then(measure);
    await Promise.race([measured, traffic]);
    return { ...(await measured), roundsPerSecond: (1000 * rounds) / (performance.now() - began) };
  } finally {
    done.abort();
    await traffic.finally(() => Promise.all([producer.disconnect(), broker.close()]));
  }
}
