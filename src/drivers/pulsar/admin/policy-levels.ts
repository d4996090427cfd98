/**
 * Reads a topic's policy at each level where Pulsar can set it. In order of precedence, the levels are the topic's
 * local policy, its global policy, its namespace and the broker. Pulsar's own `applied=true` skips the global policy,
 * so the effective value takes several reads.
 */
import type { z } from 'zod';
import type { AdminApi } from './http.ts';
import { namespacePath, topicPath } from './topics.ts';

const QUERY_BY_LEVEL = {
  local: 'applied=false',
  global: 'isGlobal=true',
  allButGlobal: 'applied=true',
  allButLocal: 'applied=true&isGlobal=true',
};

const actionOn = (topic: string) => `read the policies of topic "${topic}"`;

export function readAtLevel<T>(
  level: keyof typeof QUERY_BY_LEVEL,
  api: AdminApi,
  topic: string,
  policy: string,
  schema: z.ZodType<T>,
): Promise<T | undefined> {
  return api.json(
    { path: `${topicPath(topic)}/${policy}?${QUERY_BY_LEVEL[level]}`, action: actionOn(topic) },
    schema.optional(),
  );
}

export function readNamespacePolicy<T>(api: AdminApi, topic: string, policy: string, schema: z.ZodType<T>) {
  return api.json({ path: `${namespacePath(topic)}/${policy}`, action: actionOn(topic) }, schema.optional());
}

/**
 * Reads the effective policy. The last read includes the local policy again, so that one wrongly empty response does
 * not hide it.
 */
export async function readEffective<T>(api: AdminApi, topic: string, policy: string, schema: z.ZodType<T>) {
  return (
    (await readAtLevel('local', api, topic, policy, schema)) ??
    (await readAtLevel('global', api, topic, policy, schema)) ??
    (await readAtLevel('allButGlobal', api, topic, policy, schema))
  );
}
