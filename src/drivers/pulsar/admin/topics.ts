/** Whether a topic exists, its partitions, and their figures. Names are full, as `persistent://tenant/namespace/topic`. */
import { z } from 'zod';
import type { Ordering } from '../../../api/spec.ts';
import { missingTopic } from '../../../model/broker-error.ts';
import type { AdminApi } from './http.ts';

export const pathOf = (topic: string) => topic.replace('://', '/').split('/').map(encodeURIComponent).join('/');
export const namespacePath = (topic: string) => pathOf(topic).replace(/^persistent(.*)\/.*/, 'namespaces$1');
export const subscriptionPath = (topic: string, name: string) =>
  `${pathOf(topic)}/subscription/${encodeURIComponent(name)}`;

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

export type Subscription = z.output<typeof subscription>;
/** Of one partition, or of a topic that has none. */
export type Stats = z.output<typeof stats> & { name: string };

/** 0 for a topic that is not partitioned, and `undefined` for one that does not exist. */
export async function partitionsOf(api: AdminApi, topic: string): Promise<number | undefined> {
  const call = { path: `${pathOf(topic)}/partitions`, action: `describe topic "${topic}"`, accepts: [404] };
  return (await api.json(call, z.object({ partitions: z.int().min(0).max(100_000) }).optional()))?.partitions;
}

/**
 * Pulsar has one path for a partitioned topic and another for the rest, for its figures and for its internal ones. Gives
 * each partition's, in their order. A partition that does not exist yet has `blank`.
 */
export async function perPartition<T>(api: AdminApi, topic: string, what: string, schema: z.ZodType<T>, blank: T) {
  const [partitions, action] = [await partitionsOf(api, topic), `read the figures of topic "${topic}"`];
  if (partitions === undefined) throw missingTopic(topic);
  if (partitions === 0)
    return [{ ...(await api.json({ path: `${pathOf(topic)}/${what}`, action }, schema)), name: topic }];

  const found = await api.json(
    { path: `${pathOf(topic)}/partitioned-${what}`, action },
    z.object({ partitions: z.record(z.string(), schema) }),
  );
  // A partition whose read failed is left out without a word, so it is asked itself.
  const alone = async (name: string) =>
    (await api.json({ path: `${pathOf(name)}/${what}`, action, accepts: [404] }, schema.optional())) ?? blank;
  const names = Array.from({ length: partitions }, (_, index) => `${topic}-partition-${index}`);
  return Promise.all(names.map(async (name) => ({ ...(found.partitions[name] ?? (await alone(name))), name })));
}

export function statsOf(api: AdminApi, topic: string, withAge = false): Promise<Stats[]> {
  const query = `excludePublishers=true&subscriptionBacklogSize=false&getEarliestTimeInBacklog=${withAge}`;
  return perPartition(api, topic, `stats?${query}`, stats, {
    msgInCounter: 0,
    storageSize: 0,
    subscriptions: new Map(),
  });
}

/** The strongest order that a subscription keeps as it is attached now. */
export function orderOf({ type, allowOutOfOrderDelivery }: Subscription): Ordering | undefined {
  if (type === 'Exclusive' || type === 'Failover') return 'Global';
  if (type === 'Key_Shared') return allowOutOfOrderDelivery ? 'None' : 'PerKey';
  return type === 'Shared' ? 'None' : undefined;
}
