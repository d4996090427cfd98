/** Reads and writes topic policies as flat keys. */
import { randomUUID } from 'node:crypto';
import { isDeepStrictEqual } from 'node:util';
import { z } from 'zod';
import type { ConfigChanges, TopicConfig } from '../../api/facts.ts';
import { API_GROUP } from '../../api/names.ts';
import { POLICY_TYPES } from '../../api/pulsar.ts';
import { untilShown } from '../patience.ts';
import type { AdminApi } from './http.ts';
import { namespacePath, pathOf } from './topics.ts';

/** Pulsar has no id for a topic, so one is kept among its properties. */
export const ID_PROPERTY = `${API_GROUP}/id`;
/** Written with the topic, since its persistence policy can only follow. */
export const REPLICAS_PROPERTY = `${API_GROUP}/replicas`;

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

export async function propertiesOf(api: AdminApi, topic: string) {
  const schema = z.object({
    [ID_PROPERTY]: z.uuid().optional().catch(undefined),
    [REPLICAS_PROPERTY]: z.coerce.number().int().optional().catch(undefined),
  });
  const found = await api.json(
    { path: `${pathOf(topic)}/properties`, action: `describe topic "${topic}"` },
    schema.optional(),
  );
  return { id: found?.[ID_PROPERTY], replicas: found?.[REPLICAS_PROPERTY] };
}

const read = <T>(api: AdminApi, topic: string, policy: string, schema: z.ZodType<T>, applied = true) =>
  api.json(
    { path: `${pathOf(topic)}/${policy}?applied=${applied}`, action: `read the policies of topic "${topic}"` },
    schema.optional(),
  );

const readOfNamespace = <T>(api: AdminApi, topic: string, policy: string, schema: z.ZodType<T>) =>
  api.json(
    { path: `${namespacePath(topic)}/${policy}`, action: `read the policies of topic "${topic}"` },
    schema.optional(),
  );

async function valueOf(api: AdminApi, topic: string, key: string): Promise<string | number | boolean | undefined> {
  if (key === TYPES) {
    const own = await read(api, topic, key, types);
    return (own?.length ? own : ((await readOfNamespace(api, topic, key, types)) ?? [])).sort().join();
  }
  if (key === 'subscriptionExpirationTime') return readOfNamespace(api, topic, key, scalar);
  if (key === 'evictsBacklog')
    return JSON.stringify((await read(api, topic, 'backlogQuotaMap', fields)) ?? {}).includes(
      'consumer_backlog_eviction',
    );
  if (key === 'marked') return (await propertiesOf(api, topic)).id !== undefined;
  if (key === 'createdWithReplicas') {
    const { replicas } = await propertiesOf(api, topic);
    return replicas !== undefined && !(await read(api, topic, 'persistence', fields, false)) ? replicas : undefined;
  }
  const policy = policyOf(key);
  if (policy === key && !Object.hasOwn(POLICY_TYPES, key)) return undefined;
  return policy === key
    ? read(api, topic, key, scalar)
    : scalar.safeParse((await read(api, topic, policy, fields))?.[key]).data;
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
  if (policy === 'marked')
    await api.send({
      method: 'PUT',
      path: `${pathOf(topic)}/properties`,
      action,
      body: { [ID_PROPERTY]: randomUUID() },
    });
  else if (policy === TYPES)
    await api.send(
      text
        ? { method: 'POST', path, action, body: text.split(/\s*,\s*/).filter(Boolean) }
        : { method: 'DELETE', path, action },
    );
  else if (policy === 'messageTTL')
    await api.send({ method: 'POST', path: `${path}?messageTTL=${Number(text)}`, action });
  else if (!COMPOUND[policy]) await api.send({ method: 'POST', path, action, body: typed(text) });
  else {
    const body = {
      ...(await read(api, topic, policy, fields)),
      ...Object.fromEntries(changes.map(([key, value]) => [key, typed(value)])),
    };
    await api.send({ method: 'POST', path, action, body });
  }
}

/** The fields of one policy change together. They go in turn, since Pulsar stores them as one: first what guards against loss, and last the quorums, which end a creation. */
export async function writePolicies(api: AdminApi, topic: string, changes: ConfigChanges): Promise<void> {
  const now = () => readPolicies(api, topic, Object.keys(changes));
  const before = await now();
  const byPolicy = Map.groupBy(Object.entries(changes), ([key]) => policyOf(key));
  const turnOf = (policy: string) => (policy === 'persistence' ? 2 : Number(!COMPOUND[policy]));
  for (const [policy, own] of [...byPolicy].sort(([a], [b]) => turnOf(a) - turnOf(b)))
    await writePolicy(api, topic, policy, own);
  await untilShown(async () => !isDeepStrictEqual(await now(), before));
  // A ledger keeps the quorums that it was opened with. Only a superuser may close it.
  if (byPolicy.has('persistence'))
    await api.send({
      method: 'PUT',
      path: `${pathOf(topic)}/unload`,
      action: `reload topic "${topic}"`,
      accepts: [401, 403],
    });
}
