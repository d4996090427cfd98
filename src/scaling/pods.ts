/** Tells one odd pod, which the others can make up for, from pods that fail as a rule. */
import type { Picture } from './picture.ts';

/** One pod may always be odd, and in a large group up to a quarter of them. */
const isTooMany = (missing: number, replicas: number) => missing >= replicas || missing > Math.max(1, replicas / 4);

/** The pods that have no member in the group. */
export const missingPods = ({ sample, split, membersPerPod }: Picture) =>
  Math.max(0, sample.replicas - Math.ceil(split.members / membersPerPod));

/** While some pod runs, one that waits for a node has not failed. */
export function isKnownToFail({ sample: { trouble, replicas, ready }, isUnread }: Picture): boolean {
  if (isUnread || !trouble) return isUnread;
  return trouble.reason === 'Unschedulable' ? ready === 0 : isTooMany(replicas - ready, replicas);
}

/** If so, a new pod would fail too. */
export const arePodsFailing = (picture: Picture) =>
  isKnownToFail(picture) || (picture.shorthanded && isTooMany(missingPods(picture), picture.sample.replicas));

/** Most partitions are stuck, as when a database is down, with more records than one pod could clear once it is back. */
export const isOutage = ({ stuck, sample, lag, capacity, membersPerPod, goal }: Picture) =>
  stuck.size > sample.positions.length / 2 && lag > capacity * membersPerPod * goal.targetSeconds;
