/** A person accepts harm by putting the id from its message in an annotation. An id covers one occurrence. */
import { DATA_LOSS_ANNOTATION } from '../api/names.ts';
import type { Resource } from '../api/resource.ts';
import { digest } from './children/naming.ts';

const ID_LENGTH = 12;
const ID = new RegExp(String.raw`\b[0-9a-f]{${ID_LENGTH}}\b`, 'g');
const MOST_REMEMBERED = 256;

const annotationOf = ({ metadata }: Resource) => metadata.annotations?.[DATA_LOSS_ANNOTATION] ?? '';

/** `facts` must tell this occurrence from any other, and must not change while it lasts. */
export const occurrenceId = (...facts: unknown[]) => digest(JSON.stringify(facts), ID_LENGTH);

export const isAccepted = (resource: Resource, id: string) =>
  annotationOf(resource).includes(id) || resource.status.accepted?.includes(id) === true;

export const acceptCommand = ({ metadata: { namespace, name } }: Resource, id: string) =>
  `kubectl annotate --overwrite -n ${namespace} ocg ${name} ${DATA_LOSS_ANNOTATION}=${id}`;

/** Status remembers the ids, since accepting the next harm overwrites the annotation. */
export function acceptedIds(resource: Resource): string[] | undefined {
  const written = [...new Set(annotationOf(resource).match(ID))].slice(-MOST_REMEMBERED);
  const earlier = (resource.status.accepted ?? []).filter((id) => !written.includes(id));
  const ids = [...earlier, ...written].slice(-MOST_REMEMBERED);
  return ids.length > 0 ? ids : undefined;
}
