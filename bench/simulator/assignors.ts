/**
 * The assignors of the simulated group. They are written independently of the scaler's model of assignors, so that a
 * mistake in that model shows.
 */
import type { Pod, Queue } from './pod.ts';
import type { Setup } from './setups.ts';

type Assignor = (members: Pod[], queues: Queue[]) => void;

function rangeAssignor(members: Pod[], queues: Queue[]): void {
  const left = [...queues];
  members.forEach((pod, index) => {
    pod.queues = left.splice(0, Math.ceil(left.length / (members.length - index)));
  });
}

function roundRobinAssignor(members: Pod[], queues: Queue[]): void {
  members.forEach((pod, index) => {
    pod.queues = queues.filter((_, partition) => partition % members.length === index);
  });
}

/** Each member keeps what it has, up to its share. */
function sticky(members: Pod[], queues: Queue[]): void {
  const fullestFirst = members.toSorted((one, other) => other.queues.length - one.queues.length);
  const shareOf = (rank: number) => Math.ceil((queues.length - rank) / members.length);
  fullestFirst.forEach((pod, rank) => {
    pod.queues = pod.queues.slice(0, shareOf(rank));
  });
  const kept = new Set(members.flatMap((pod) => pod.queues));
  const free = queues.filter((queue) => !kept.has(queue));
  fullestFirst.forEach((pod, rank) => pod.queues.push(...free.splice(0, shareOf(rank) - pod.queues.length)));
}

export const ASSIGNORS: Record<Setup['assignor'], Assignor> = {
  range: rangeAssignor,
  'round-robin': roundRobinAssignor,
  sticky,
};
