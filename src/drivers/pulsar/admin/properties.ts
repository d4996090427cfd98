/** Reads and writes the properties in which the operator records facts about a Pulsar topic. */
import { randomUUID } from 'node:crypto';
import { z } from 'zod';
import { API_GROUP } from '../../../api/names.ts';
import type { AdminApi } from './http.ts';
import { topicPath } from './topics.ts';

/** Pulsar has no topic ids, so the operator gives each topic an id in this property. */
const ID_PROPERTY = `${API_GROUP}/id`;
/**
 * The replication factor is recorded with the topic's creation, because its persistence policy can only be set
 * afterwards.
 */
const REPLICAS_PROPERTY = `${API_GROUP}/replicas`;
/**
 * Release 0.1.0 turned deduplication on for each topic that it created. This property marks a topic that does not have
 * that default.
 */
const DEDUPLICATION_PROPERTY = `${API_GROUP}/deduplication`;

export const newId = () => ({ [ID_PROPERTY]: randomUUID() });
export const NO_DEFAULT_DEDUPLICATION = { [DEDUPLICATION_PROPERTY]: 'by choice only' };

export const newProperties = (replicas: number) => ({
  ...newId(),
  [REPLICAS_PROPERTY]: String(replicas),
  ...NO_DEFAULT_DEDUPLICATION,
});

const properties = z.object({
  [ID_PROPERTY]: z.uuid().optional().catch(undefined),
  [REPLICAS_PROPERTY]: z.coerce.number().int().optional().catch(undefined),
  [DEDUPLICATION_PROPERTY]: z.string().optional(),
});

export async function propertiesOf(api: AdminApi, topic: string) {
  const call = { path: `${topicPath(topic)}/properties`, action: `describe topic "${topic}"` };
  const found = await api.json(call, properties.optional());
  return {
    id: found?.[ID_PROPERTY],
    replicas: found?.[REPLICAS_PROPERTY],
    mayDeduplicateByDefault: found?.[REPLICAS_PROPERTY] !== undefined && found[DEDUPLICATION_PROPERTY] === undefined,
  };
}

/** Adds or replaces these properties, and leaves the topic's other properties alone. */
export async function addProperties(api: AdminApi, topic: string, body: Record<string, string>): Promise<void> {
  await api.send({ method: 'PUT', path: `${topicPath(topic)}/properties`, action: `mark topic "${topic}"`, body });
}
