/**
 * Finds the level that a topic's policy comes from. In order of rank, the levels are the topic's local policy, its global
 * one, its namespace and the broker. Pulsar's own `applied=true` passes over the global one.
 */
import type { z } from 'zod';
import type { AdminApi } from './http.ts';
import { namespacePath, pathOf } from './topics.ts';

const QUERIES = {
  local: 'applied=false',
  global: 'isGlobal=true',
  allButGlobal: 'applied=true',
  allButLocal: 'applied=true&isGlobal=true',
};

const actionOn = (topic: string) => `read the policies of topic "${topic}"`;

export function readAt<T>(
  level: keyof typeof QUERIES,
  api: AdminApi,
  topic: string,
  policy: string,
  schema: z.ZodType<T>,
): Promise<T | undefined> {
  return api.json({ path: `${pathOf(topic)}/${policy}?${QUERIES[level]}`, action: actionOn(topic) }, schema.optional());
}

export function readOfNamespace<T>(api: AdminApi, topic: string, policy: string, schema: z.ZodType<T>) {
  return api.json({ path: `${namespacePath(topic)}/${policy}`, action: actionOn(topic) }, schema.optional());
}

/** The last read includes the local policy again, so one empty answer does not hide that. */
export async function readInForce<T>(api: AdminApi, topic: string, policy: string, schema: z.ZodType<T>) {
  return (
    (await readAt('local', api, topic, policy, schema)) ??
    (await readAt('global', api, topic, policy, schema)) ??
    (await readAt('allButGlobal', api, topic, policy, schema))
  );
}
