/** Describes where the data of an observation comes from. The controller uses its caches and its API client, and the plugin runs kubectl. */
import type { Resource } from '../api/resource.ts';
import type { Checked } from '../model/finding.ts';
import type { Observation } from '../model/observation.ts';
import type { SecretsByName } from './credentials.ts';
import type { ObjectIndex } from './related-objects.ts';

/** The reads whose results can change without any watch saying so. */
export type ReadKind =
  'namedSecrets' | 'ownSecrets' | 'targets' | 'layout' | 'configs' | 'retiredTopics' | 'failingRecords';

export interface ObservationSources {
  objects: ObjectIndex;
  /** Reads Secrets by name, in the resource's own namespace. */
  readSecrets(resource: Resource, names: string[]): Promise<Checked<SecretsByName>>;
  /** Reads the workload of each event type that has a `scaleTargetRef`. */
  readTargets(resource: Resource): Promise<Observation['targets']>;
  /** Calls `read` and resolves to its result. The controller also keeps `read`, in order to poll it for changes. */
  track: <T>(kind: ReadKind, read: () => Promise<T>) => Promise<T>;
}
