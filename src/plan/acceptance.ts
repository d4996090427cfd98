/**
 * Lets a person accept a loss or reordering of records. The message that reports the harm contains an id, and the
 * person puts that id in the resource's accept-data-loss annotation. Each id covers one occurrence only.
 */
import { DATA_LOSS_ANNOTATION } from '../api/names.ts';
import type { Resource } from '../api/resource.ts';
import { digest } from './children/naming.ts';

const ID_LENGTH = 12;
const ID_PATTERN = new RegExp(String.raw`\b[0-9a-f]{${ID_LENGTH}}\b`, 'g');
/** Status must stay small, so it keeps only the newest of the accepted ids. */
const MAX_REMEMBERED_IDS = 256;

const annotationOf = ({ metadata }: Resource) => metadata.annotations?.[DATA_LOSS_ANNOTATION] ?? '';

/**
 * The id of one occurrence of harm. `facts` must tell the occurrence from any other, and must not change while it
 * lasts.
 */
export const occurrenceId = (...facts: unknown[]) => digest(JSON.stringify(facts), ID_LENGTH);

export const isAccepted = (resource: Resource, id: string) =>
  annotationOf(resource).includes(id) || resource.status.accepted?.includes(id) === true;

export const acceptCommand = ({ metadata: { namespace, name } }: Resource, id: string) =>
  `kubectl annotate --overwrite -n ${namespace} ocg ${name} ${DATA_LOSS_ANNOTATION}=${id}`;

/**
 * Stands for the command in a preview where the id depends on when the operator sees the edit, which a preview cannot
 * know. That is so for a hand-over and for a blocked change of a topic's config.
 */
export const COMMAND_NOT_YET_KNOWN = 'the command that status will give';

/** The ids for status to remember. It has to, because accepting the next harm overwrites the annotation. */
export function acceptedIds(resource: Resource): string[] | undefined {
  const annotated = [...new Set(annotationOf(resource).match(ID_PATTERN))].slice(-MAX_REMEMBERED_IDS);
  const earlier = (resource.status.accepted ?? []).filter((id) => !annotated.includes(id));
  const ids = [...earlier, ...annotated].slice(-MAX_REMEMBERED_IDS);
  return ids.length > 0 ? ids : undefined;
}
