import { max, sum } from 'd3-array';
import { Scaler } from '../../src/scaling/scaler.ts';
import type { Setup } from './setups.ts';
import type { Policy } from './simulate.ts';

/** The product's own scaler. It is shown the group's members only as often as the operator would ask for them. */
export function ours({ partitions, target }: Setup): Policy {
  const scaler = new Scaler();
  const goal = { min: 1, max: partitions, targetSeconds: target, topics: [{ name: 'topic', partitions }] };
  return (second, _, look) => {
    const sample = look();
    return scaler.advise(scaler.wantsMembership(second) ? sample : { ...sample, membership: undefined }, goal).replicas;
  };
}

export interface KedaSetting {
  /** `lagThreshold`: records of lag for each pod. */
  threshold: number;
  /** The HPA's stabilisation window for scaling down. */
  window: number;
  /** Whether a step up is limited to the larger of twice the size and four. */
  limited: boolean;
}

export const KEDA_DEFAULT: KedaSetting = { threshold: 10, window: 300, limited: true };

const HPA_PERIOD = 15;
const HPA_TOLERANCE = 0.1;

/** KEDA 2.20's Kafka scaler behind the HPA of Kubernetes 1.34, between one pod and one for each partition. */
export function keda({ partitions }: Setup, { threshold, window, limited }: KedaSetting): Policy {
  let wishes: { second: number; wish: number }[] = [];
  return (second, replicas, look) => {
    if (second % HPA_PERIOD !== HPA_PERIOD - 1) return replicas;
    const lag = Math.min(
      sum(look().positions, ({ read, end }) => end - read),
      partitions * threshold,
    );
    const wish =
      Math.abs(lag / (threshold * replicas) - 1) <= HPA_TOLERANCE ? replicas : Math.max(1, Math.ceil(lag / threshold));
    wishes = [...wishes.filter((it) => it.second > second - window), { second, wish }];
    if (wish > replicas) return limited ? Math.min(wish, Math.max(2 * replicas, 4)) : wish;
    return Math.min(replicas, max(wishes, (it) => it.wish) ?? wish);
  };
}

/** What a patient user would try. Thresholds run from a quarter of a second's work to two targets' worth. */
export function kedaSettings({ capacity, target, commit }: Setup): KedaSetting[] {
  const thresholds: number[] = [];
  for (let seconds = 0.25; seconds <= 2 * target + commit; seconds *= 1.3)
    thresholds.push(Math.ceil(seconds * capacity));
  return [...new Set(thresholds)].flatMap((threshold) =>
    [0, 30, 60, 120, 300].flatMap((window) => [true, false].map((limited) => ({ threshold, window, limited }))),
  );
}
