/** Runs the operator's own scaler as a policy of the simulator. */
import type { Recommendation } from '../../src/model/recommendation.ts';
import { Scaler } from '../../src/scaling/scaler.ts';
import type { Setup } from './setups.ts';
import type { Policy } from './simulate.ts';

/** How long the operator is away when it restarts, which is the duration of its Lease. */
const RESTART_SECONDS = 15;

/** The scaler sees the group's members only as often as the operator would ask for them. */
export function ours(
  { partitions, target, restartEvery = Infinity }: Setup,
  onRecommendation?: (recommendation: Recommendation) => void,
): Policy {
  let scaler = new Scaler();
  const policy = { min: 1, max: partitions, targetSeconds: target, topics: [{ name: 'topic', partitions }] };
  return (second, replicas, takeSample) => {
    if (second >= restartEvery && second % restartEvery < RESTART_SECONDS) {
      if (second % restartEvery === 0) scaler = new Scaler(scaler.learned);
      return replicas;
    }
    const sample = takeSample();
    const recommendation = scaler.recommend(
      scaler.wantsMembership(second) ? sample : { ...sample, membership: undefined },
      policy,
    );
    onRecommendation?.(recommendation);
    return recommendation.replicas;
  };
}
