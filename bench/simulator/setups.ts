/** Describes a simulated application and its cluster. Times are in seconds. */

export interface Setup {
  name: string;
  partitions: number;
  /** The records per second that one pod can process. */
  capacity: number;
  /**
   * The time from the creation of a pod until it joins the group. With `slowestStart`, each pod takes a random time
   * between the two.
   */
  start: number;
  slowestStart?: number;
  /** A new member begins at a third of its capacity, and reaches all of it after this long. */
  warmUp?: number;
  /** How many pods fit on a node, and how long a new node takes to start. */
  nodes?: { pods: number; seconds: number };
  /** How long a rebalance stops the members. */
  pause: number;
  /** The commit interval. */
  commit: number;
  /** The target lag. */
  target: number;
  assignor: 'range' | 'round-robin' | 'sticky';
  /** The cost of a record follows a Pareto distribution with this shape. Otherwise all records cost the same. */
  tail?: number;
  /** All pods together process at most this part of what one pod for each partition could. */
  databaseLimit?: number;
  /** Each further busy pod makes every record slower by this part. */
  contention?: number;
  /** The average time between rebalances that the scaler did not cause. */
  rebalanceEvery?: number;
  /** The time between restarts of the operator. */
  restartEvery?: number;
}

export const REFERENCE: Setup = {
  name: 'reference',
  partitions: 12,
  capacity: 100,
  start: 10,
  pause: 3,
  commit: 5,
  target: 30,
  assignor: 'range',
};

/** Whether a pod that is asked for when a record arrives can always be at work before that record is late. */
export const canReactInTime = ({ start, slowestStart = start, nodes, pause, target }: Setup) =>
  target > slowestStart + (nodes?.seconds ?? 0) + pause;

export function randomSetup(random: () => number): Setup {
  const between = (low: number, high: number) => Math.round(low * (high / low) ** random());
  const start = between(3, 90);
  const pause = between(1, 8);
  const commit = between(1, 30);
  const partitions = between(4, 36);
  const capacity = between(3, 3000);
  const target = Math.round(Math.max((start + pause) * 0.5 * 8 ** random(), 3 * pause, commit, 10));
  return {
    name: `${partitions}p ${capacity}/s start ${start} pause ${pause} commit ${commit} target ${target}`,
    partitions,
    capacity,
    start,
    pause,
    commit,
    target,
    assignor: (['range', 'round-robin', 'sticky'] as const)[Math.floor(3 * random())] ?? 'range',
  };
}
