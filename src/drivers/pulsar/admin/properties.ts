/** What the operator notes among a topic's properties. */
import { randomUUID } from 'node:crypto';
import { z } from 'zod';
import { API_GROUP } from '../../../api/names.ts';
import type { AdminApi } from './http.ts';
import { pathOf } from './topics.ts';

/** Pulsar has no id for a topic, so one is kept here. */
const ID = `${API_GROUP}/id`;
/** Written with the topic, since its persistence policy can only follow. */
const REPLICAS = `${API_GROUP}/replicas`;
/** Release 0.1.0 turned deduplication on for each topic that it made. This says that the topic has no such default. */
const DEDUPLICATION = `${API_GROUP}/deduplication`;

export const newId = () => ({ [ID]: randomUUID() });
export const NO_DEFAULT_DEDUPLICATION = { [DEDUPLICATION]: 'by choice only' };

export const newProperties = (replicas: number) => ({
  ...newId(),
  [REPLICAS]: String(replicas),
  ...NO_DEFAULT_DEDUPLICATION,
});

const properties = z.object({
  [ID]: z.uuid().optional().catch(undefined),
  [REPLICAS]: z.coerce.number().int().optional().catch(undefined),
  [DEDUPLICATION]: z.string().optional(),
});

export async function propertiesOf(api: AdminApi, topic: string) {
  const call = { path: `${pathOf(topic)}/properties`, action: `describe topic "${topic}"` };
  const found = await api.json(call, properties.optional());
  return {
    id: found?.[ID],
    replicas: found?.[REPLICAS],
    mayDeduplicateByDefault: found?.[REPLICAS] !== undefined && found[DEDUPLICATION] === undefined,
  };
}

/** The topic's other properties stay. */
export async function addProperties(api: AdminApi, topic: string, body: Record<string, string>): Promise<void> {
  await api.send({ method: 'PUT', path: `${pathOf(topic)}/properties`, action: `mark topic "${topic}"`, body });
}
