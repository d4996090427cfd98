/** Looks at a Kafka cluster and tampers with it, through clients that share no request with the operator. */
import { join } from 'node:path';
import type { Admin } from 'kafkajs';
import { runTool } from '../../sandbox/tool.ts';
import { kafkaClient } from '../../sandbox/traffic.ts';
import { eventually, PATIENT } from '../../sandbox/wait.ts';

export interface Cluster {
  /** What reports call it. */
  name: string;
  id: string;
  bootstrap: string;
  brokers: number;
}

/** Makes a new admin client each time, since one that has touched a deleted topic fails for good. */
export async function withAdmin<T>({ bootstrap }: { bootstrap: string }, use: (admin: Admin) => Promise<T>) {
  const admin = kafkaClient(bootstrap).admin();
  try {
    await admin.connect();
    return await use(admin);
  } finally {
    await admin.disconnect();
  }
}

export async function describeCluster(name: string, bootstrap: string): Promise<Cluster> {
  const { clusterId, brokers } = await eventually(() => withAdmin({ bootstrap }, (admin) => admin.describeCluster()));
  return { name, id: clusterId, bootstrap, brokers: brokers.length };
}

const byPartition = <T extends { partition: number }>(list: T[]) => list.toSorted((a, b) => a.partition - b.partition);

/** Waits for a topic that is still being made. */
export async function partitionCount(cluster: Cluster, topic: string): Promise<number> {
  const { topics } = await eventually(
    () => withAdmin(cluster, (admin) => admin.fetchTopicMetadata({ topics: [topic] })),
    PATIENT,
  );
  return topics.flatMap(({ partitions }) => partitions).length;
}

/** The log start offset and the end of each partition. */
export async function logBounds(cluster: Cluster, topic: string): Promise<{ start: number; end: number }[]> {
  const partitions = await eventually(() => withAdmin(cluster, (admin) => admin.fetchTopicOffsets(topic)));
  return byPartition(partitions).map(({ low, high }) => ({ start: Number(low), end: Number(high) }));
}

/** A partition without a commit gives 0. */
export async function committedOffsets(cluster: Cluster, groupId: string, topic: string): Promise<number[]> {
  const topics = await eventually(() =>
    withAdmin(cluster, (admin) => admin.fetchOffsets({ groupId, topics: [topic] })),
  );
  return byPartition(topics.flatMap(({ partitions }) => partitions)).map(({ offset }) => Math.max(0, Number(offset)));
}

export async function deleteBefore(cluster: Cluster, topic: string, offsets: number[]): Promise<void> {
  const partitions = offsets.map((offset, partition) => ({ partition, offset: String(offset) }));
  const request = async (admin: Admin) => {
    // kafkajs finds the leaders only of a topic that the client has asked about before.
    await admin.fetchTopicOffsets(topic);
    await admin.deleteTopicRecords({ topic, partitions });
  };
  await eventually(() => withAdmin(cluster, request));
}

export async function hasMembers(cluster: Cluster, groupId: string): Promise<boolean> {
  const { groups } = await eventually(() => withAdmin(cluster, (admin) => admin.describeGroups([groupId])));
  return groups.some(({ members }) => members.length > 0);
}

export async function setOffsets(python: string, cluster: Cluster, groupId: string, topic: string, offsets: number[]) {
  const script = join(import.meta.dirname, 'move_offsets.py');
  await eventually(() => runTool(python, [script, cluster.bootstrap, groupId, topic, ...offsets.map(String)]));
}
