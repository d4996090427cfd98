/** Tells one odd pod, which the others can make up for, from pods that fail as a rule. */
import type { Picture } from './picture.ts';

/** One pod may always be odd, and in a large group up to a quarter of them. */
const isTooMany = (missing: number, replicas: number) => missing >= replicas || missing > Math.max(1, replicas / 4);

/** The pods that have no member in the group. */
export const missingPods = ({ sample, split, membersPerPod }: Picture) =>
  Math.max(0, sample.replicas - Math.ceil(split.members / membersPerPod));

/** If so, a new pod would fail too. While some pod runs, one that waits for a node has not failed until it is overdue. */
export function arePodsFailing(picture: Picture): boolean {
  const { sample, shorthanded, isUnread } = picture;
  const { trouble, replicas, ready } = sample;
  const cannotRun =
    trouble !== undefined && (trouble.reason === 'Unschedulable' ? ready === 0 : isTooMany(replicas - ready, replicas));
  return cannotRun || isUnread || (shorthanded && isTooMany(missingPods(picture), replicas));
}

/** Most partitions are stuck, as when a database is down, with more records than one pod could clear once it is back. */
export const isOutage = ({ stuck, sample, lag, capacity, membersPerPod, goal }: Picture) =>
  stuck.size > sample.positions.length / 2 && lag > capacity * membersPerPod * goal.targetSeconds;
