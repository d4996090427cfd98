/**
 * Decides how the `managedFields` of a restored object change when the operator adopts it.
 *
 * The tool that restored the object is on record as the manager of all its fields, and a server-side apply never removes
 * a field that another manager owns. So the operator takes over that tool's entry. What others have added stays theirs.
 */
import type { Meta } from '../api/kubernetes.ts';
import { EVENT_TYPE_LABEL } from '../api/names.ts';
import { FIELD_MANAGER } from '../kube/client.ts';

export function managedFieldsAfterAdoption(entries: Meta['managedFields'] = []): Meta['managedFields'] {
  const hasOurEntry = entries.some(({ manager, operation }) => manager === FIELD_MANAGER && operation === 'Apply');
  if (hasOurEntry) return entries;
  // The restoring tool is the manager that owns the operator's label.
  const restored = entries.find(({ fieldsV1 = {} }) => JSON.stringify(fieldsV1).includes(`"f:${EVENT_TYPE_LABEL}"`));
  return entries.map((it) => (it === restored ? { ...it, manager: FIELD_MANAGER, operation: 'Apply' } : it));
}
