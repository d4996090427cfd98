/**
 * Simulates a consumer group, with a queue for each partition, pods that take time to start, and rebalances that stop
 * all members.
 */
import { range } from 'd3-array';
import { randomLcg } from 'd3-random';
import type { Sample } from '../../src/scaling/sample.ts';
import { ASSIGNORS } from './assignors.ts';
import { commit, work, type Pod, type Queue } from './pod.ts';
import type { Setup } from './setups.ts';
import { setAllowances, TAIL_SECONDS } from './speed.ts';

/** An unneeded node is removed after this long, which is the default of the cluster autoscaler. */
const NODE_UNNEEDED_SECONDS = 600;
const LONG_AGO = -3600;
const UNSCHEDULABLE = { reason: 'Unschedulable' as const, message: 'a pod fits on no node' };

export class Group {
  readonly queues: Queue[];
  /** The pods, oldest first. */
  readonly pods: Pod[] = [];
  late = 0;
  /** Counts only the rebalances caused by a pod joining or leaving. */
  rebalances = 0;
  readonly #setup: Setup;
  readonly #random = randomLcg(1);
  readonly #nodes: { readyAt: number; neededAt: number }[] = [];
  #members: Pod[];
  #pausedUntil = 0;

  constructor(setup: Setup, size: number) {
    this.#setup = setup;
    this.queues = range(setup.partitions).map(() => ({ end: 0, done: 0, committed: 0, due: 0 }));
    this.resize(size, LONG_AGO);
    // The initial pods did not have to wait for nodes.
    for (const pod of this.pods) pod.createdAt = pod.scheduledAt;
    this.#members = [...this.pods];
    ASSIGNORS[setup.assignor](this.#members, this.queues);
  }

  /** As in a ReplicaSet, pods that are not ready go first, and then the newest. */
  resize(size: number, second: number): void {
    const { pods } = this;
    while (pods.length > size) {
      const unready = pods.findLastIndex(({ joinsAt }) => joinsAt > second);
      pods.splice(unready, 1);
    }
    while (pods.length < size) pods.push(this.#newPod(second));
    const needed = Math.ceil(size / (this.#setup.nodes?.pods ?? Infinity));
    for (const node of needed > 0 ? this.#nodes.slice(0, needed) : []) node.neededAt = second;
  }

  #newPod(second: number): Pod {
    const { start, slowestStart = start, commit: interval } = this.#setup;
    const scheduledAt = this.#findNode(second);
    return {
      createdAt: second,
      scheduledAt,
      joinsAt: scheduledAt + start + Math.round((slowestStart - start) * this.#random()),
      phase: Math.floor(this.#random() * interval),
      cursor: this.#random() * TAIL_SECONDS,
      allowance: 0,
      queues: [],
    };
  }

  #findNode(second: number): number {
    const { nodes } = this.#setup;
    if (!nodes) return second;
    const index = Math.floor(this.pods.length / nodes.pods);
    const present = this.#nodes[index];
    const node =
      present && second - present.neededAt < NODE_UNNEEDED_SECONDS
        ? present
        : { readyAt: second + nodes.seconds, neededAt: second };
    this.#nodes[index] = node;
    return Math.max(second, node.readyAt);
  }

  /** Members commit what they have done, and then all wait for their new partitions. */
  rebalance(second: number): void {
    commit(this.queues);
    this.#members = this.pods.filter(({ joinsAt }) => joinsAt <= second);
    ASSIGNORS[this.#setup.assignor](this.#members, this.queues);
    this.#pausedUntil = second + this.#setup.pause;
  }

  #haveMembersChanged(second: number): boolean {
    let index = 0;
    for (const pod of this.pods) {
      if (pod.joinsAt > second) continue;
      if (pod !== this.#members[index]) return true;
      index++;
    }
    return index !== this.#members.length;
  }

  run(second: number, capacity: number): void {
    if (this.#haveMembersChanged(second)) {
      this.rebalance(second);
      this.rebalances++;
    }
    if (second < this.#pausedUntil) return;
    setAllowances(this.#members, this.#setup, second, capacity);
    for (const pod of this.#members) {
      // A commit falls at either end of its second, and a sample cannot tell which.
      const moment = (second + pod.phase) % this.#setup.commit === 0 ? this.#random() : NaN;
      if (moment < 0.5) commit(pod.queues);
      this.late += work(pod);
      if (moment >= 0.5) commit(pod.queues);
    }
  }

  sample(second: number): Sample {
    const owners = new Map<Queue, number>();
    this.#members.forEach((pod, index) => pod.queues.forEach((queue) => owners.set(queue, index)));
    return {
      at: second,
      positions: this.queues.map(({ committed, end }) => ({ read: committed, end })),
      replicas: this.pods.length,
      ready: this.#members.length,
      podStarts: this.#members.map(({ createdAt, joinsAt }) => joinsAt - createdAt),
      podProblem: this.pods.some(({ scheduledAt }) => scheduledAt > second + 1) ? UNSCHEDULABLE : undefined,
      membership: {
        rebalancing: second < this.#pausedUntil,
        members: this.#members.length,
        owners: this.queues.map((queue) => owners.get(queue) ?? -1),
      },
    };
  }
}
