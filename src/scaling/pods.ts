/**
 * Decides whether failing pods are a reason not to scale up. More pods can make up for a few broken ones, but not for a
 * failure that would hit every new pod too.
 */
import type { ScalingInputs } from './inputs.ts';

/** One pod may always be broken by chance, and in a large group up to this fraction of the pods. */
const TOLERATED_FRACTION = 1 / 4;

const isTooMany = (missing: number, replicas: number) =>
  missing >= replicas || missing > Math.max(1, replicas * TOLERATED_FRACTION);

/** Counts the pods that have no member in the group. */
export const missingPods = ({ sample, assignment, membersPerPod }: ScalingInputs) =>
  Math.max(0, sample.replicas - Math.ceil(assignment.members / membersPerPod));

/** A pod that waits for a node does not count as failed while some other pod runs. */
export function isKnownToFail({
  sample: { podProblem, replicas, ready },
  hasNoAssignedPartitions,
}: ScalingInputs): boolean {
  if (hasNoAssignedPartitions) return true;
  if (!podProblem) return false;
  return podProblem.reason === 'Unschedulable' ? ready === 0 : isTooMany(replicas - ready, replicas);
}

/** Whether so many pods fail that a new pod would fail too. */
export const arePodsFailing = (inputs: ScalingInputs) =>
  isKnownToFail(inputs) || (inputs.hasOverduePods && isTooMany(missingPods(inputs), inputs.sample.replicas));

/**
 * Whether most partitions are stuck, as when a database is down, with more records than one pod could clear in time
 * afterwards.
 */
export const isOutage = ({ stuck, sample, lag, capacity, membersPerPod, policy }: ScalingInputs) =>
  stuck.size > sample.positions.length / 2 && lag > capacity * membersPerPod * policy.targetSeconds;
