/** Keeps the ConfigMaps of client files that an event type's pods need, and no others. */
import type { Files } from '../api/kubernetes.ts';
import type { Action } from './action.ts';
import { clientFiles, filesNameOf } from './children/client-files.ts';
import { mayRun } from './pods.ts';
import type { Situation } from './situation.ts';

export function writeFiles({ files }: Situation, wanted: Files): Action[] {
  const present = files.find(({ metadata }) => metadata.name === wanted.metadata.name);
  if (!present) return [{ do: 'Create', child: wanted }];
  const intact = Object.entries(wanted.data ?? {}).every(([name, content]) => present.data?.[name] === content);
  return intact ? [] : [{ do: 'Update', child: wanted, observed: present }];
}

/** For a workload that cannot be brought up to date. Without its files, no lost pod could be replaced. */
export function restoreFiles(situation: Situation): Action[] {
  const { observed, eventType, workload } = situation;
  const wanted = clientFiles(observed.resource, eventType).value;
  return workload && wanted && filesNameOf(workload) === wanted.metadata.name ? writeFiles(situation, wanted) : [];
}

export function dropOldFiles({ files, pods }: Situation, wanted: Files): Action[] {
  const used = new Set([wanted.metadata.name, ...pods.filter(mayRun).map(filesNameOf)]);
  return files.filter(({ metadata }) => !used.has(metadata.name)).map((observed) => ({ do: 'Delete', observed }));
}
