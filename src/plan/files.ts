/** Keeps the client files that an event type's pods need, and no others. */
import { EVENT_TYPES_FILE } from '../api/event-types-file.ts';
import type { Child } from '../api/kubernetes.ts';
import type { Action } from '../model/action.ts';
import { clientFiles, filesNameOf, type ClientFiles } from './children/client-files.ts';
import type { EventTypeContext } from './event-type-context.ts';
import { mayRun } from './pods.ts';

/** A Secret is found by its ConfigMap, so it must be deleted first. */
export const secretsFirst = <T extends Child>(children: T[]) =>
  children.toSorted((a, b) => Number(b.kind === 'Secret') - Number(a.kind === 'Secret'));

export function writeFiles({ files }: EventTypeContext, { name, objects }: ClientFiles): Action[] {
  return objects.flatMap((child): Action[] => {
    const present = files.find(({ kind, metadata }) => kind === child.kind && metadata.name === name);
    if (!present) return [{ do: 'Create', child }];
    const holdsAll = (wanted: Record<string, string> = {}, actual: Record<string, string> = {}) =>
      Object.entries(wanted).every(([key, value]) => actual[key] === value);
    const intact =
      holdsAll(child.data, present.data) &&
      child.data?.[EVENT_TYPES_FILE] === present.data?.[EVENT_TYPES_FILE] &&
      holdsAll(child.metadata.annotations, present.metadata.annotations);
    return intact ? [] : [{ do: 'Update', child, observed: present }];
  });
}

/** For a workload that cannot be brought up to date. Without its files, no lost pod could be replaced. */
export function restoreFiles(situation: EventTypeContext): Action[] {
  const { observed, eventType, workload } = situation;
  const wanted = clientFiles(observed, eventType).value;
  return workload && wanted && filesNameOf(workload) === wanted.name ? writeFiles(situation, wanted) : [];
}

export function dropOldFiles({ files, pods }: EventTypeContext, wanted: ClientFiles): Action[] {
  const used = new Set([wanted.name, ...pods.filter(mayRun).map(filesNameOf)]);
  const unused = files.filter(({ metadata }) => !used.has(metadata.name));
  return secretsFirst(unused).map((observed) => ({ do: 'Delete', observed }));
}
