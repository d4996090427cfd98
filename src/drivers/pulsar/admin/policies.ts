/**
 * Reads and writes a Pulsar topic's policies as flat config keys, so that the planner can treat them like Kafka's topic
 * config.
 */
import { isDeepStrictEqual } from 'node:util';
import { z } from 'zod';
import { POLICY_TYPES } from '../../../api/brokers/pulsar.ts';
import { BrokerError } from '../../../model/broker-error.ts';
import type { ConfigChanges, TopicConfig } from '../../../model/broker-facts.ts';
import { waitUntilVisible } from '../../../net/retry.ts';
import type { AdminApi } from './http.ts';
import { readAtLevel, readEffective, readNamespacePolicy } from './policy-levels.ts';
import { addProperties, newId, NO_DEFAULT_DEDUPLICATION, propertiesOf } from './properties.ts';
import { retentionAfter } from './retention.ts';
import { topicPath } from './topics.ts';

/** The fields of the policies that have several, by the policy's path in the API. Every other key is its own path. */
const COMPOUND_POLICIES: Record<string, string[]> = {
  inactiveTopicPolicies: ['deleteWhileInactive'],
  retention: ['retentionTimeInMinutes', 'retentionSizeInMB'],
  persistence: ['bookkeeperEnsemble', 'bookkeeperWriteQuorum', 'bookkeeperAckQuorum'],
};
const SUBSCRIPTION_TYPES = 'subscriptionTypesEnabled';
const policyOf = (key: string) =>
  Object.keys(COMPOUND_POLICIES).find((policy) => COMPOUND_POLICIES[policy]?.includes(key)) ?? key;

const scalar = z.union([z.number(), z.boolean()]);
const types = z.array(z.enum(['Exclusive', 'Failover', 'Key_Shared', 'Shared']));
const fields = z.record(z.string(), z.unknown());

/** An empty list means that no policy is set, so the next level applies. */
const typesIfAny = types.transform((list) => (list.length > 0 ? list : undefined));

/** Whether a backlog quota discards unread messages. The quotas by size and by age are inherited separately. */
async function evictsBacklog(api: AdminApi, topic: string): Promise<boolean> {
  const inherited = await readAtLevel('allButLocal', api, topic, 'backlogQuotaMap', fields);
  const local = await readAtLevel('local', api, topic, 'backlogQuotaMap', fields);
  return JSON.stringify({ ...inherited, ...local }).includes('consumer_backlog_eviction');
}

/**
 * Returns the replication factor that the topic was created with, but only while the topic has no persistence policy of
 * its own, as when its creation was interrupted.
 */
async function createdWithReplicas(api: AdminApi, topic: string): Promise<number | undefined> {
  const { replicas } = await propertiesOf(api, topic);
  if (replicas === undefined) return undefined;
  // The local policy is read twice, so that one wrongly empty response does not restore the original quorums.
  for (const level of ['local', 'global', 'local'] as const)
    if (await readAtLevel(level, api, topic, 'persistence', fields)) return undefined;
  return replicas;
}

/** Whether deduplication is on only because release 0.1.0 turned it on when it created the topic. */
async function deduplicatesByDefault(api: AdminApi, topic: string): Promise<boolean> {
  const { mayDeduplicateByDefault } = await propertiesOf(api, topic);
  return mayDeduplicateByDefault && (await readAtLevel('local', api, topic, 'deduplicationEnabled', scalar)) === true;
}

async function valueOf(api: AdminApi, topic: string, key: string): Promise<string | number | boolean | undefined> {
  if (key === SUBSCRIPTION_TYPES) {
    // For this policy alone, Pulsar does not fall back on the namespace's value.
    const own = await readEffective(api, topic, key, typesIfAny);
    return (own ?? (await readNamespacePolicy(api, topic, key, types)) ?? []).sort().join();
  }
  if (key === 'subscriptionExpirationTime') return readNamespacePolicy(api, topic, key, scalar);
  // The next four keys are not policies of Pulsar's. They are derived for the planner.
  if (key === 'evictsBacklog') return evictsBacklog(api, topic);
  if (key === 'marked') return (await propertiesOf(api, topic)).id !== undefined;
  if (key === 'createdWithReplicas') return createdWithReplicas(api, topic);
  if (key === 'deduplicationByDefault') return deduplicatesByDefault(api, topic);
  const policy = policyOf(key);
  if (policy !== key) {
    const compound = await readEffective(api, topic, policy, fields);
    return scalar.safeParse(compound?.[key]).data;
  }
  if (!Object.hasOwn(POLICY_TYPES, key)) return undefined;
  return readEffective(api, topic, key, scalar);
}

/** Reads the effective values, whether they come from the topic, its namespace or the broker. */
export async function readPolicies(api: AdminApi, topic: string, keys: string[]): Promise<TopicConfig> {
  const values = await Promise.all(keys.map(async (key) => [key, await valueOf(api, topic, key)] as const));
  return Object.fromEntries(
    values.flatMap(([key, value]) => (value === undefined ? [] : [[key, { value: String(value), overridden: true }]])),
  );
}

/** Turns a config value into a number or boolean. JSON allows neither capitals nor leading zeros. */
function parseValue(text: string | null): unknown {
  if (text === null) return null;
  return JSON.parse(text.toLowerCase().replace(/^(-?)0+(?=\d)/, '$1'));
}

async function writePolicy(
  api: AdminApi,
  topic: string,
  policy: string,
  changes: [string, string | null][],
): Promise<void> {
  const path = `${topicPath(topic)}/${policy}`;
  const action = `set ${policy} of topic "${topic}"`;
  const text = changes[0]?.[1] ?? '';
  switch (policy) {
    case 'marked':
      await addProperties(api, topic, newId());
      return;
    case 'deduplicationByDefault':
      await api.send({ method: 'DELETE', path: `${topicPath(topic)}/deduplicationEnabled`, action });
      await addProperties(api, topic, NO_DEFAULT_DEDUPLICATION);
      return;
    case 'retention': {
      const body = await retentionAfter(api, topic, Object.fromEntries(changes));
      if (body) await api.send({ method: 'POST', path, action, body });
      return;
    }
    case SUBSCRIPTION_TYPES:
      if (text === '') await api.send({ method: 'DELETE', path, action });
      else await api.send({ method: 'POST', path, action, body: text.split(/\s*,\s*/).filter(Boolean) });
      return;
    case 'messageTTL':
      await api.send({ method: 'POST', path: `${path}?messageTTL=${Number(text)}`, action });
      return;
  }
  if (!COMPOUND_POLICIES[policy]) {
    await api.send({ method: 'POST', path, action, body: parseValue(text) });
    return;
  }
  // A compound policy is written whole, so the fields that do not change keep their effective values.
  const current = await readEffective(api, topic, policy, fields);
  if (!current) throw new BrokerError('Unavailable', `cannot ${action}: Pulsar does not say what it is now: wait`);
  const body = { ...current, ...Object.fromEntries(changes.map(([key, value]) => [key, parseValue(value)])) };
  await api.send({ method: 'POST', path, action, body });
}

/**
 * The policies that guard against data loss are written first. The quorums are written last, because their presence
 * shows that a topic's creation is complete.
 */
const WRITE_ORDER: Record<string, number> = { inactiveTopicPolicies: 0, retention: 1, persistence: 3 };
const DEFAULT_WRITE_ORDER = 2;

/**
 * The fields of one policy change together. The policies are written one after another, because Pulsar stores all of a
 * topic's policies as one object.
 */
export async function writePolicies(api: AdminApi, topic: string, changes: ConfigChanges): Promise<void> {
  const readCurrent = () => readPolicies(api, topic, Object.keys(changes));
  const before = await readCurrent();
  const byPolicy = Map.groupBy(Object.entries(changes), ([key]) => policyOf(key));
  const writeOrderOf = (policy: string) => WRITE_ORDER[policy] ?? DEFAULT_WRITE_ORDER;
  const inOrder = [...byPolicy].sort(([a], [b]) => writeOrderOf(a) - writeOrderOf(b));
  for (const [policy, policyChanges] of inOrder) await writePolicy(api, topic, policy, policyChanges);
  await waitUntilVisible(async () => !isDeepStrictEqual(await readCurrent(), before));
  // A ledger keeps the quorums that it was opened with, so the topic is unloaded to start a new one. Only a superuser
  // may do that, so a refusal is not an error.
  if (byPolicy.has('persistence'))
    await api.send({
      method: 'PUT',
      path: `${topicPath(topic)}/unload`,
      action: `reload topic "${topic}"`,
      accepts: [401, 403],
    });
}
