/** A consumer group, second by second: a queue for each partition, pods that take time to start, and rebalances that stop all. */
import { range, sum } from 'd3-array';
import { randomLcg } from 'd3-random';
import type { Sample } from '../../src/scaling/sample.ts';
import type { Setup } from './setups.ts';
import type { Trace } from './traces.ts';

/** Gets what the operator could see, if it cares to look, and gives the size. */
export type Policy = (second: number, replicas: number, look: () => Sample) => number;

export interface Result {
  records: number;
  late: number;
  podSeconds: number;
  /** The pod-seconds that the work itself takes. */
  floor: number;
  rebalances: number;
  /** For each second. */
  replicas: number[];
  backlogs: number[];
}

interface Queue {
  end: number;
  done: number;
  committed: number;
  /** Records up to here have waited for the target. */
  due: number;
}

interface Pod {
  joinsAt: number;
  phase: number;
  queues: Queue[];
}

/** Written apart from the product's own idea of assignors. */
function assign(members: Pod[], queues: Queue[], assignor: Setup['assignor']): void {
  const left = [...queues];
  members.forEach((pod, index) => {
    pod.queues =
      assignor === 'range'
        ? left.splice(0, Math.ceil(left.length / (members.length - index)))
        : queues.filter((_, partition) => partition % members.length === index);
  });
}

/** A pod gives its partitions equal turns, and what one does not need goes to the others. Gives the records that were late. */
function work({ queues }: Pod, capacity: number): number {
  let [left, late] = [capacity, 0];
  for (let open = queues.length; open > 0 && left > 1e-9;) {
    const turn = left / open;
    open = 0;
    for (const queue of queues) {
      const records = Math.min(queue.end - queue.done, turn, left);
      late += Math.max(0, Math.min(records, queue.due - queue.done));
      queue.done += records;
      left -= records;
      if (queue.end - queue.done > 1e-9) open++;
    }
  }
  return late;
}

function commit(queues: Queue[]): void {
  for (const queue of queues) queue.committed = Math.floor(queue.done + 1e-6);
}

class Group {
  readonly queues: Queue[];
  readonly pods: Pod[] = [];
  readonly #setup: Setup;
  readonly #random = randomLcg(1);
  #members: Pod[];
  #pausedUntil = 0;
  late = 0;
  rebalances = 0;

  constructor(setup: Setup, size: number) {
    this.#setup = setup;
    this.queues = range(setup.partitions).map(() => ({ end: 0, done: 0, committed: 0, due: 0 }));
    this.resize(size, 0);
    this.#members = [...this.pods];
    assign(this.#members, this.queues, setup.assignor);
  }

  /** The newest pods go first. */
  resize(size: number, joinsAt: number): void {
    while (this.pods.length < size)
      this.pods.push({ joinsAt, phase: Math.floor(this.#random() * this.#setup.commit), queues: [] });
    this.pods.length = size;
  }

  run(second: number, capacity: number): void {
    const joined = this.pods.findLastIndex(({ joinsAt }) => joinsAt <= second) + 1;
    if (joined !== this.#members.length) {
      commit(this.queues);
      this.#members = this.pods.slice(0, joined);
      assign(this.#members, this.queues, this.#setup.assignor);
      this.#pausedUntil = second + this.#setup.pause;
      this.rebalances++;
    }
    if (second < this.#pausedUntil) return;
    for (const pod of this.#members) {
      // A commit falls at either end of its second, and a sample cannot tell which.
      const moment = (second + pod.phase) % this.#setup.commit === 0 ? this.#random() : NaN;
      if (moment < 0.5) commit(pod.queues);
      this.late += work(pod, capacity);
      if (moment >= 0.5) commit(pod.queues);
    }
  }

  sample(second: number): Sample {
    const owners = new Map(this.#members.flatMap((pod, index) => pod.queues.map((queue) => [queue, index] as const)));
    return {
      at: second,
      positions: this.queues.map(({ committed, end }) => ({ read: committed, end })),
      replicas: this.pods.length,
      ready: this.#members.length,
      membership: {
        rebalancing: second < this.#pausedUntil,
        members: this.#members.length,
        owners: this.queues.map((queue) => owners.get(queue) ?? -1),
      },
    };
  }
}

export function simulate(setup: Setup, { arrivals, capacity }: Trace, policy: Policy, initial: number): Result {
  const group = new Group(setup, initial);
  const { queues, pods } = group;
  const [replicas, backlogs]: [number[], number[]] = [[], []];
  let floor = 0;
  arrivals.forEach((counts, second) => {
    const [overdue, speed = 1] = [arrivals[second - setup.target - 1], capacity[second]];
    let backlog = 0;
    queues.forEach((queue, partition) => {
      queue.end += counts[partition] ?? 0;
      queue.due += overdue?.[partition] ?? 0;
      floor += (counts[partition] ?? 0) / speed;
      backlog += queue.end - queue.committed;
    });
    group.run(second, speed);
    group.resize(
      policy(second, pods.length, () => group.sample(second)),
      second + 1 + setup.start,
    );
    replicas.push(pods.length);
    backlogs.push(backlog);
  });
  const late = group.late + sum(queues, ({ due, done }) => Math.max(0, due - done));
  return {
    records: sum(queues, ({ end }) => end),
    late,
    podSeconds: sum(replicas),
    floor,
    rebalances: group.rebalances,
    replicas,
    backlogs,
  };
}
