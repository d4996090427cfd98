/**
 * Plans the writes of the ConfigMaps and Secrets that contain an event type's client files, and the deletion of unused
 * ones. `children/client-files.ts` builds their content.
 */
import { EVENT_TYPES_FILE } from '../api/event-types-file.ts';
import type { Child } from '../api/kubernetes.ts';
import type { Action } from '../model/action.ts';
import { clientFiles, filesNameOf, type ClientFiles } from './children/client-files.ts';
import type { EventTypeContext } from './event-type-context.ts';
import { mayRun } from './pods.ts';

/** The operator finds a Secret only through the ConfigMap of the same name, so the Secret must be deleted first. */
export function secretsFirst<T extends Child>(children: T[]): T[] {
  const secrets = children.filter(({ kind }) => kind === 'Secret');
  const others = children.filter(({ kind }) => kind !== 'Secret');
  return [...secrets, ...others];
}

const containsAll = (actual: Record<string, string> = {}, desired: Record<string, string> = {}) =>
  Object.entries(desired).every(([key, value]) => actual[key] === value);

export function writeFiles({ files }: EventTypeContext, { name, objects }: ClientFiles): Action[] {
  return objects.flatMap((child): Action[] => {
    const existing = files.find(({ kind, metadata }) => kind === child.kind && metadata.name === name);
    if (!existing) return [{ do: 'Create', child }];
    const isUpToDate =
      containsAll(existing.data, child.data) &&
      child.data?.[EVENT_TYPES_FILE] === existing.data?.[EVENT_TYPES_FILE] &&
      containsAll(existing.metadata.annotations, child.metadata.annotations);
    return isUpToDate ? [] : [{ do: 'Update', child, observed: existing }];
  });
}

/** Keeps the files of a workload that cannot be brought up to date. Without them, a lost pod could not be replaced. */
export function restoreFiles(context: EventTypeContext): Action[] {
  const { observed, eventType, workload } = context;
  const desired = clientFiles(observed, eventType).value;
  return workload && desired && filesNameOf(workload) === desired.name ? writeFiles(context, desired) : [];
}

export function deleteUnusedFiles({ files, pods }: EventTypeContext, desired: ClientFiles): Action[] {
  const used = new Set([desired.name, ...pods.filter(mayRun).map(filesNameOf)]);
  const unused = files.filter(({ metadata }) => !used.has(metadata.name));
  return secretsFirst(unused).map((observed) => ({ do: 'Delete', observed }));
}
