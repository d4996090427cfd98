/** What this process last applied to a workload. After a restart it applies each once more, which changes nothing. */
export interface AppliedWorkload {
  revision: string;
  generation: number | undefined;
}

/** What this process has learned. Losing it costs a write or some time, and never safety. */
export interface ReconcileState {
  /** By workload UID. */
  applied: ReadonlyMap<string, AppliedWorkload>;
  /** By event type: its timers. */
  since: ReadonlyMap<string, ReadonlyMap<string, number>>;
  /** By group id: the mark of the offsets that were last kept, and when they must be kept again. */
  kept: ReadonlyMap<string, { mark: string; renewAt: number }>;
  /** By `changeId`: how often a change of config was made, and when last. */
  configured: ReadonlyMap<string, { count: number; at: number }>;
  /** The topics that it has just created for the resource, each with the cluster's address, until status says so. */
  created: ReadonlyMap<string, string>;
  /** By `grantOf`: the groups on which it has written a workload. All resources share it. */
  grants: Pick<ReadonlySet<string>, 'has'>;
  /** By `sightingsKey`. All resources share it. */
  sightings: Pick<ReadonlyMap<string, MemberProcesses>, 'get'>;
}

/** By member id: the process, as `processOf` names it, that the member was first seen with, or `FOREIGN`. */
export type MemberProcesses = ReadonlyMap<string, string>;
