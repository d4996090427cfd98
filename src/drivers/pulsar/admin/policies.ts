/** Reads and writes topic policies as flat keys. */
import { isDeepStrictEqual } from 'node:util';
import { z } from 'zod';
import { POLICY_TYPES } from '../../../api/brokers/pulsar.ts';
import { BrokerError } from '../../../model/broker-error.ts';
import type { ConfigChanges, TopicConfig } from '../../../model/broker-facts.ts';
import { waitUntilVisible } from '../../../net/retry.ts';
import type { AdminApi } from './http.ts';
import { readAt, readInForce, readOfNamespace } from './levels.ts';
import { addProperties, newId, NO_DEFAULT_DEDUPLICATION, propertiesOf } from './properties.ts';
import { retentionAfter } from './retention.ts';
import { pathOf } from './topics.ts';

/** Policies of several fields, by their path. Every other key is a path of its own. */
const COMPOUND: Record<string, string[]> = {
  inactiveTopicPolicies: ['deleteWhileInactive'],
  retention: ['retentionTimeInMinutes', 'retentionSizeInMB'],
  persistence: ['bookkeeperEnsemble', 'bookkeeperWriteQuorum', 'bookkeeperAckQuorum'],
};
const TYPES = 'subscriptionTypesEnabled';
const policyOf = (key: string) => Object.keys(COMPOUND).find((policy) => COMPOUND[policy]?.includes(key)) ?? key;

const scalar = z.union([z.number(), z.boolean()]);
const types = z.array(z.enum(['Exclusive', 'Failover', 'Key_Shared', 'Shared']));
const fields = z.record(z.string(), z.unknown());

/** An empty list is no policy, so the next level holds. */
const typesIfAny = types.transform((list) => (list.length > 0 ? list : undefined));

/** Each kind of quota, by size or by age, has its own level. */
async function evictsBacklog(api: AdminApi, topic: string): Promise<boolean> {
  const inherited = await readAt('allButLocal', api, topic, 'backlogQuotaMap', fields);
  const local = await readAt('local', api, topic, 'backlogQuotaMap', fields);
  return JSON.stringify({ ...inherited, ...local }).includes('consumer_backlog_eviction');
}

/** Present only while the topic has no persistence policy of its own, as when its creation was cut short. */
async function createdWithReplicas(api: AdminApi, topic: string): Promise<number | undefined> {
  const { replicas } = await propertiesOf(api, topic);
  if (replicas === undefined) return undefined;
  // The local policy is asked for twice, so that one empty answer does not bring back the first quorums.
  for (const level of ['local', 'global', 'local'] as const)
    if (await readAt(level, api, topic, 'persistence', fields)) return undefined;
  return replicas;
}

async function deduplicatesByDefault(api: AdminApi, topic: string): Promise<boolean> {
  const { mayDeduplicateByDefault } = await propertiesOf(api, topic);
  return mayDeduplicateByDefault && (await readAt('local', api, topic, 'deduplicationEnabled', scalar)) === true;
}

async function valueOf(api: AdminApi, topic: string, key: string): Promise<string | number | boolean | undefined> {
  if (key === TYPES) {
    // For this policy alone, Pulsar does not fall back on the namespace's.
    const own = await readInForce(api, topic, key, typesIfAny);
    return (own ?? (await readOfNamespace(api, topic, key, types)) ?? []).sort().join();
  }
  if (key === 'subscriptionExpirationTime') return readOfNamespace(api, topic, key, scalar);
  if (key === 'evictsBacklog') return evictsBacklog(api, topic);
  if (key === 'marked') return (await propertiesOf(api, topic)).id !== undefined;
  if (key === 'createdWithReplicas') return createdWithReplicas(api, topic);
  if (key === 'deduplicationByDefault') return deduplicatesByDefault(api, topic);
  const policy = policyOf(key);
  if (policy === key && !Object.hasOwn(POLICY_TYPES, key)) return undefined;
  return policy === key
    ? readInForce(api, topic, key, scalar)
    : scalar.safeParse((await readInForce(api, topic, policy, fields))?.[key]).data;
}

/** The values in force, whether the topic's, its namespace's or the broker's. */
export async function readPolicies(api: AdminApi, topic: string, keys: string[]): Promise<TopicConfig> {
  const values = await Promise.all(keys.map(async (key) => [key, await valueOf(api, topic, key)] as const));
  return Object.fromEntries(
    values.flatMap(([key, value]) => (value === undefined ? [] : [[key, { value: String(value), overridden: true }]])),
  );
}

async function writePolicy(
  api: AdminApi,
  topic: string,
  policy: string,
  changes: [string, string | null][],
): Promise<void> {
  const [path, action] = [`${pathOf(topic)}/${policy}`, `set ${policy} of topic "${topic}"`];
  const typed = (text: string | null): unknown =>
    JSON.parse(text?.toLowerCase().replace(/^(-?)0+(?=\d)/, '$1') ?? 'null');
  const text = changes[0]?.[1] ?? '';
  if (policy === 'marked') await addProperties(api, topic, newId());
  else if (policy === 'deduplicationByDefault') {
    await api.send({ method: 'DELETE', path: `${pathOf(topic)}/deduplicationEnabled`, action });
    await addProperties(api, topic, NO_DEFAULT_DEDUPLICATION);
  } else if (policy === 'retention') {
    const body = await retentionAfter(api, topic, Object.fromEntries(changes));
    if (body) await api.send({ method: 'POST', path, action, body });
  } else if (policy === TYPES)
    await api.send(
      text
        ? { method: 'POST', path, action, body: text.split(/\s*,\s*/).filter(Boolean) }
        : { method: 'DELETE', path, action },
    );
  else if (policy === 'messageTTL')
    await api.send({ method: 'POST', path: `${path}?messageTTL=${Number(text)}`, action });
  else if (!COMPOUND[policy]) await api.send({ method: 'POST', path, action, body: typed(text) });
  else {
    const present = await readInForce(api, topic, policy, fields);
    if (!present) throw new BrokerError('Unavailable', `cannot ${action}: Pulsar does not say what it is now: wait`);
    const body = { ...present, ...Object.fromEntries(changes.map(([key, value]) => [key, typed(value)])) };
    await api.send({ method: 'POST', path, action, body });
  }
}

/** What guards against loss goes first, and the quorums go last, since they end a creation. */
const TURNS: Record<string, number> = { inactiveTopicPolicies: 0, retention: 1, persistence: 3 };
const TURN_OF_OTHERS = 2;

/** The fields of one policy change together. The policies go in turn, since Pulsar stores them as one. */
export async function writePolicies(api: AdminApi, topic: string, changes: ConfigChanges): Promise<void> {
  const now = () => readPolicies(api, topic, Object.keys(changes));
  const before = await now();
  const byPolicy = Map.groupBy(Object.entries(changes), ([key]) => policyOf(key));
  const turnOf = (policy: string) => TURNS[policy] ?? TURN_OF_OTHERS;
  for (const [policy, own] of [...byPolicy].sort(([a], [b]) => turnOf(a) - turnOf(b)))
    await writePolicy(api, topic, policy, own);
  await waitUntilVisible(async () => !isDeepStrictEqual(await now(), before));
  // A ledger keeps the quorums that it was opened with. Only a superuser may close it.
  if (byPolicy.has('persistence'))
    await api.send({
      method: 'PUT',
      path: `${pathOf(topic)}/unload`,
      action: `reload topic "${topic}"`,
      accepts: [401, 403],
    });
}
