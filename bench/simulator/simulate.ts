/** Plays a trace to a simulated group, second by second, under a scaling policy. */
import { sum } from 'd3-array';
import { randomLcg } from 'd3-random';
import type { Sample } from '../../src/scaling/sample.ts';
import { Group } from './group.ts';
import type { Setup } from './setups.ts';
import type { Trace } from './traces.ts';

/**
 * Returns the size for the next second. A policy may take the sample that the operator would see, or use the lag alone.
 */
export type Policy = (second: number, replicas: number, takeSample: () => Sample, lag: number) => number;

export interface Result {
  records: number;
  late: number;
  podSeconds: number;
  /** The pod-seconds that the work itself takes. */
  floor: number;
  rebalances: number;
  /** `replicas` and `backlogs` have one element for each second. */
  replicas: number[];
  backlogs: number[];
}

export interface Options {
  /** Records that are late before this second do not count. */
  judgedFrom?: number | undefined;
  /** Called at the start of each second. */
  disturb?: (group: Group, second: number) => void;
}

export function simulate(setup: Setup, trace: Trace, policy: Policy, initial: number, options: Options = {}): Result {
  const { arrivals, capacity } = trace;
  const { judgedFrom = 0, disturb } = options;
  const group = new Group(setup, initial);
  const { queues, pods } = group;
  const random = randomLcg(2);
  const replicas = new Array<number>(arrivals.length).fill(0);
  const backlogs = new Array<number>(arrivals.length).fill(0);
  let floor = 0;
  arrivals.forEach((counts, second) => {
    const overdue = arrivals[second - setup.target - 1];
    const speed = capacity[second] ?? 1;
    let lag = 0;
    let arrived = 0;
    for (let partition = 0; partition < queues.length; partition++) {
      const queue = queues[partition];
      if (!queue) break;
      queue.end += counts[partition] ?? 0;
      queue.due += overdue?.[partition] ?? 0;
      arrived += counts[partition] ?? 0;
      lag += queue.end - queue.committed;
    }
    floor += arrived / speed;
    if (second <= judgedFrom) group.late = 0;
    if (setup.rebalanceEvery && random() < 1 / setup.rebalanceEvery) group.rebalance(second);
    disturb?.(group, second);
    group.run(second, speed);
    const size = policy(second, pods.length, () => group.sample(second), lag);
    group.resize(size, second + 1);
    replicas[second] = size;
    backlogs[second] = lag;
  });
  return {
    records: sum(queues, ({ end }) => end),
    late: group.late + sum(queues, ({ due, done }) => Math.max(0, due - done)),
    podSeconds: sum(replicas),
    floor,
    rebalances: group.rebalances,
    replicas,
    backlogs,
  };
}
