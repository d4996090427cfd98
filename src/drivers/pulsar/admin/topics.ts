/**
 * Reads a Pulsar topic's partition count and stats, and builds its paths in the admin API. Topic names are fully
 * qualified, as in `persistent://tenant/namespace/topic`.
 */
import { z } from 'zod';
import type { Ordering } from '../../../api/spec.ts';
import { missingTopic } from '../../../model/broker-error.ts';
import type { AdminApi } from './http.ts';

export const topicPath = (topic: string) => topic.replace('://', '/').split('/').map(encodeURIComponent).join('/');
export const namespacePath = (topic: string) => topicPath(topic).replace(/^persistent(.*)\/.*/, 'namespaces$1');
export const subscriptionPath = (topic: string, name: string) =>
  `${topicPath(topic)}/subscription/${encodeURIComponent(name)}`;

/** A partition count comes from the server and sizes arrays, so it is limited. */
const MAX_PARTITIONS = 100_000;

const count = z.number().nonnegative();
const consumer = z.object({
  consumerName: z.string().default(''),
  address: z.string().default(''),
  clientVersion: z.string().optional(),
  msgOutCounter: count.default(0),
});
const subscription = z.object({
  msgBacklog: count,
  msgDelayed: count.default(0),
  earliestMsgPublishTimeInBacklog: z.number().default(0),
  type: z.string().optional(),
  allowOutOfOrderDelivery: z.boolean().default(false),
  isDurable: z.boolean().default(true),
  consumers: z.array(consumer),
});
const stats = z.object({
  msgInCounter: count,
  storageSize: count,
  subscriptions: z.record(z.string(), subscription).transform((byName) => new Map(Object.entries(byName))),
});

export type SubscriptionStats = z.output<typeof subscription>;
/** The stats of one partition, or of a non-partitioned topic. */
export type PartitionStats = z.output<typeof stats> & { name: string };

/** Resolves to 0 for a non-partitioned topic, and to `undefined` for a topic that does not exist. */
export async function partitionCountOf(api: AdminApi, topic: string): Promise<number | undefined> {
  const call = { path: `${topicPath(topic)}/partitions`, action: `describe topic "${topic}"`, accepts: [404] };
  const metadata = await api.json(call, z.object({ partitions: z.int().min(0).max(MAX_PARTITIONS) }).optional());
  return metadata?.partitions;
}

/**
 * Reads `stats` or `internalStats` for each partition, in order. Pulsar has one path for partitioned topics and another
 * for non-partitioned ones. A partition that does not exist yet gets `blank`.
 */
export async function perPartition<T>(api: AdminApi, topic: string, endpoint: string, schema: z.ZodType<T>, blank: T) {
  const partitions = await partitionCountOf(api, topic);
  const action = `read the stats of topic "${topic}"`;
  if (partitions === undefined) throw missingTopic(topic);
  if (partitions === 0)
    return [{ ...(await api.json({ path: `${topicPath(topic)}/${endpoint}`, action }, schema)), name: topic }];

  const found = await api.json(
    { path: `${topicPath(topic)}/partitioned-${endpoint}`, action },
    z.object({ partitions: z.record(z.string(), schema) }),
  );
  // Pulsar silently leaves out a partition whose stats it failed to read, so that partition is asked for separately.
  const readPartition = async (name: string) =>
    (await api.json({ path: `${topicPath(name)}/${endpoint}`, action, accepts: [404] }, schema.optional())) ?? blank;
  const names = Array.from({ length: partitions }, (_, index) => `${topic}-partition-${index}`);
  return Promise.all(names.map(async (name) => ({ ...(found.partitions[name] ?? (await readPartition(name))), name })));
}

export function statsOf(api: AdminApi, topic: string, withAge = false): Promise<PartitionStats[]> {
  const query = `excludePublishers=true&subscriptionBacklogSize=false&getEarliestTimeInBacklog=${withAge}`;
  return perPartition(api, topic, `stats?${query}`, stats, {
    msgInCounter: 0,
    storageSize: 0,
    subscriptions: new Map(),
  });
}

/** Returns the strongest ordering that a subscription guarantees with its current type. */
export function orderingOf({ type, allowOutOfOrderDelivery }: SubscriptionStats): Ordering | undefined {
  if (type === 'Exclusive' || type === 'Failover') return 'Global';
  if (type === 'Key_Shared') return allowOutOfOrderDelivery ? 'None' : 'PerKey';
  return type === 'Shared' ? 'None' : undefined;
}
