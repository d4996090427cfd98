/**
 * Models KEDA 2.20's Kafka scaler together with the HPA of Kubernetes 1.34, with at most one pod for each partition.
 */
import { range } from 'd3-array';
import type { Setup } from './setups.ts';
import type { Policy } from './simulate.ts';

export interface KedaSetting {
  /** `lagThreshold`: records of lag for each pod. */
  threshold: number;
  /** `minReplicaCount`. */
  min: number;
  /** `ensureEvenDistributionOfPartitions`. */
  even: boolean;
  /** The HPA's stabilisation window for scaling down, in seconds. */
  window: number;
  /** The HPA removes at most one pod in so many seconds. With 0, it removes any number. */
  downEvery: number;
  /** Whether a step up is limited to the larger of twice the size and four. */
  limited: boolean;
}

export const KEDA_DEFAULT: KedaSetting = {
  threshold: 10,
  min: 1,
  even: false,
  window: 300,
  downEvery: 0,
  limited: true,
};

/** The defaults of the HPA controller: its sync period in seconds, and the deviation that it ignores. */
const HPA_PERIOD = 15;
const HPA_TOLERANCE = 0.1;

export function keda({ partitions }: Setup, { threshold, min, even, window, downEvery, limited }: KedaSetting): Policy {
  const factors = range(1, partitions + 1).filter((size) => partitions % size === 0);
  /** The desired sizes within the window that no later one has reached. The first is the highest. */
  const history: { second: number; desired: number }[] = [];
  let scaledDownAt = -Infinity;
  return (second, replicas, _, lag) => {
    if (second % HPA_PERIOD !== HPA_PERIOD - 1) return replicas;
    const pods = Math.min(lag / threshold, partitions);
    const metric = even ? (factors.find((factor) => factor >= pods) ?? partitions) : pods;
    const desired = Math.abs(metric / replicas - 1) <= HPA_TOLERANCE ? replicas : Math.max(min, Math.ceil(metric));
    while ((history.at(-1)?.desired ?? Infinity) <= desired) history.pop();
    while ((history[0]?.second ?? Infinity) <= second - window) history.shift();
    history.push({ second, desired });
    if (desired > replicas) return Math.max(min, limited ? Math.min(desired, Math.max(2 * replicas, 4)) : desired);

    const removable = second - scaledDownAt >= downEvery ? 1 : 0;
    const allowed = downEvery === 0 ? 0 : replicas - removable;
    const size = Math.min(replicas, Math.max(allowed, history[0]?.desired ?? desired));
    if (size < replicas) scaledDownAt = second;
    return Math.max(min, size);
  };
}

export type Choices = { [Key in keyof KedaSetting]: KedaSetting[Key][] };

/**
 * The values that a thorough user would try. Thresholds range from a quarter of a second's work to the work of twice
 * the target.
 */
export function kedaChoices({ partitions, capacity, target, commit }: Setup): Choices {
  const thresholds = new Set([KEDA_DEFAULT.threshold]);
  for (let seconds = 0.25; seconds <= 2 * target + commit; seconds *= 1.2)
    thresholds.add(Math.ceil(seconds * capacity));
  return {
    threshold: [...thresholds].sort((a, b) => a - b),
    min: range(1, partitions + 1),
    even: [false, true],
    window: [0, 30, 60, 120, 300, 600, 1800, 3600],
    downEvery: [0, 15, 30, 60, 120, 300],
    limited: [true, false],
  };
}
