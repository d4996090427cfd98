/** Tells one odd pod, which the others can make up for, from pods that fail as a rule. */
import type { ScalingInputs } from './inputs.ts';

/** One pod may always be odd, and in a large group up to a quarter of them. */
const isTooMany = (missing: number, replicas: number) => missing >= replicas || missing > Math.max(1, replicas / 4);

/** The pods that have no member in the group. */
export const missingPods = ({ sample, split, membersPerPod }: ScalingInputs) =>
  Math.max(0, sample.replicas - Math.ceil(split.members / membersPerPod));

/** While some pod runs, one that waits for a node has not failed. */
export function isKnownToFail({ sample: { trouble, replicas, ready }, isUnread }: ScalingInputs): boolean {
  if (isUnread || !trouble) return isUnread;
  return trouble.reason === 'Unschedulable' ? ready === 0 : isTooMany(replicas - ready, replicas);
}

/** If so, a new pod would fail too. */
export const arePodsFailing = (picture: ScalingInputs) =>
  isKnownToFail(picture) || (picture.shorthanded && isTooMany(missingPods(picture), picture.sample.replicas));

/** Most partitions are stuck, as when a database is down, with more records than one pod could clear once it is back. */
export const isOutage = ({ stuck, sample, lag, capacity, membersPerPod, goal }: ScalingInputs) =>
  stuck.size > sample.positions.length / 2 && lag > capacity * membersPerPod * goal.targetSeconds;
