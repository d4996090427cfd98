import type { Recommendation } from '../../src/model/recommendation.ts';
import { Scaler } from '../../src/scaling/scaler.ts';
import type { Setup } from './setups.ts';
import type { Policy } from './simulate.ts';

/** How long the operator is away when it restarts: the time for which its Lease lasts. */
const RESTART_SECONDS = 15;

/** The product's own scaler. It is shown the group's members only as often as the operator would ask for them. */
export function ours(
  { partitions, target, restartEvery = Infinity }: Setup,
  onAdvice?: (advice: Recommendation) => void,
): Policy {
  let scaler = new Scaler();
  const goal = { min: 1, max: partitions, targetSeconds: target, topics: [{ name: 'topic', partitions }] };
  return (second, replicas, look) => {
    if (second >= restartEvery && second % restartEvery < RESTART_SECONDS) {
      if (second % restartEvery === 0) scaler = new Scaler(scaler.learned);
      return replicas;
    }
    const sample = look();
    const advice = scaler.recommend(
      scaler.wantsMembership(second) ? sample : { ...sample, membership: undefined },
      goal,
    );
    onAdvice?.(advice);
    return advice.replicas;
  };
}
