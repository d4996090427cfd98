/**
 * Decides how the `managedFields` of an object change after another tool has written what is the operator's to write.
 *
 * That tool is on record as the manager of those fields, and a server-side apply never removes a field that another
 * manager owns. So the operator takes over that tool's entry. What others have added stays theirs.
 */
import type { Meta } from '../api/kubernetes.ts';
import { EVENT_TYPE_LABEL, REVISION_ANNOTATION } from '../api/names.ts';
import { FIELD_MANAGER } from '../kube/client.ts';

type ManagedFields = NonNullable<Meta['managedFields']>;
type FieldSet = { [field: string]: FieldSet };

const isOurs = ({ manager, operation }: ManagedFields[number]) => manager === FIELD_MANAGER && operation === 'Apply';

const owns = ({ fieldsV1 = {} }: ManagedFields[number], key: string) => JSON.stringify(fieldsV1).includes(`"f:${key}"`);

export function managedFieldsAfterAdoption(entries: ManagedFields = []): ManagedFields {
  if (entries.some(isOurs)) return entries;
  // The restoring tool is the manager that owns the operator's label.
  const restored = entries.find((it) => owns(it, EVENT_TYPE_LABEL));
  return entries.map((it) => (it === restored ? { ...it, manager: FIELD_MANAGER, operation: 'Apply' } : it));
}

function unionOf(one: FieldSet = {}, other: FieldSet = {}): FieldSet {
  const fields = new Set([...Object.keys(one), ...Object.keys(other)]);
  return Object.fromEntries([...fields].map((field) => [field, unionOf(one[field], other[field])]));
}

/**
 * `kubectl rollout undo` writes a whole earlier template, with its revision. Whatever only that template has would stay
 * in all later ones. Returns `undefined` if nobody else has written a template.
 */
export function managedFieldsAfterUndo(entries: ManagedFields = []): ManagedFields | undefined {
  const ours = entries.find(isOurs);
  const undone = entries.find((it) => !isOurs(it) && owns(it, REVISION_ANNOTATION));
  if (!ours || !undone) return undefined;
  const fieldsV1 = unionOf(ours.fieldsV1 as FieldSet, undone.fieldsV1 as FieldSet);
  return entries.filter((it) => it !== undone).map((it) => (it === ours ? { ...it, fieldsV1 } : it));
}
