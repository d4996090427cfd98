import type { Learned } from '../api/learned.ts';
import { canonical, isSameSplit, pool, possibleAssignors, suspects, type Assignor, type Split } from './assignment.ts';
import type { Change } from './forecast.ts';
import { LONGEST_GAP_SECONDS, type MembershipSample, type Sample, type ScalingPolicy } from './sample.ts';
import { LONGEST_START_SECONDS, StartTime } from './start-time.ts';

/** Until one has been seen. It is the heartbeat interval of Java and librdkafka, by which members learn of a rebalance. */
const USUAL_PAUSE_SECONDS = 3;
const DESCRIBE_EVERY_SECONDS = 5;
/** A pod is overdue after so many of its start times, and never sooner than a dead member's session ends. */
const OVERDUE = { starts: 3, seconds: 60 };
/** A cooperative rebalance leaves partitions without an owner between its two rounds, but not for this long. */
const UNOWNED_SECONDS = 15;

/** The group's members, and what a change of size costs: the start of a pod, and the pause of a rebalance. */
export class Group {
  split: Split = { owners: [], members: 0 };
  membersPerPod: number;
  rebalancing = false;
  /** From a change of size until the members match it. */
  resizing: 'up' | 'down' | undefined;
  readonly start: StartTime;
  pauseSeconds: number;
  #possible: Assignor[] = [];
  #assignors: Assignor[] = [];
  #resizedAt = -Infinity;
  #replicas: number | undefined;
  #described: MembershipSample | undefined;
  #describedAt = -Infinity;
  #completeAt: number | undefined;
  #steadySince = 0;
  #paused = 0;
  /** No sample of the present change has been missed. */
  #isTimed = false;
  #at = 0;

  constructor({ startSeconds, pauseSeconds = USUAL_PAUSE_SECONDS, consumersPerPod = 1 }: Learned) {
    this.membersPerPod = consumersPerPod;
    this.start = new StartTime(startSeconds);
    this.pauseSeconds = pauseSeconds;
  }

  /** Every second while the members change, which is how a start and a pause are timed. */
  wantsDescription(now: number): boolean {
    return this.resizing !== undefined || this.rebalancing || now - this.#describedAt >= DESCRIBE_EVERY_SECONDS - 0.5;
  }

  outlook(now: number) {
    const { split } = this;
    const shortFor = now - (this.#completeAt ?? now);
    const overdueAfter = this.#overdueAfter();
    const shorthanded = shortFor > overdueAfter;
    const isUnread = this.#isJoined() && !this.rebalancing && split.owners.every((owner) => owner < 0);
    const isSettled = split.members > 0 ? now - this.#steadySince >= UNOWNED_SECONDS : isUnread && shorthanded;
    return {
      split,
      assignors: this.#assignors,
      membersPerPod: this.membersPerPod,
      startSeconds: this.start.seconds,
      isStartKnown: this.start.isKnown,
      pauseSeconds: this.pauseSeconds,
      steadySince: this.#steadySince,
      pending: this.#pending(now, shortFor),
      rebalancing: this.rebalancing,
      shorthanded,
      awaitsNewPods: now - this.#resizedAt <= overdueAfter,
      isUnread,
      unassigned: isSettled ? split.owners.flatMap((owner, partition) => (owner < 0 ? partition : [])) : [],
    };
  }

  #overdueAfter(): number {
    return Math.max(OVERDUE.seconds, OVERDUE.starts * this.start.seconds);
  }

  /** An application may read and commit without being a member, but only in a group that has none. */
  #isJoined(): boolean {
    const { members = 0, others = 0 } = this.#described ?? {};
    return members + others > 0;
  }

  #pending(now: number, shortFor: number): Change | undefined {
    if (this.rebalancing) return { delay: 0, pause: this.pauseSeconds / 2 };
    if (!this.resizing && this.split.members >= (this.#replicas ?? 0)) return undefined;
    const waited = this.resizing ? now - this.#resizedAt : shortFor;
    return {
      delay: this.resizing === 'down' ? 0 : Math.max(0, this.start.seconds - waited),
      pause: this.pauseSeconds,
    };
  }

  /** Whether the members, or their partitions, are in motion or have just come to rest. */
  update(sample: Sample, goal: ScalingPolicy): boolean {
    const { at, replicas, ready, membership } = sample;
    this.start.seePods(sample.podStarts ?? []);
    if (this.#possible !== possibleAssignors(goal)) {
      this.#possible = possibleAssignors(goal);
      this.#assignors = this.#possible;
    }
    if (this.#replicas !== undefined && replicas !== this.#replicas) {
      this.resizing = replicas > this.#replicas ? 'up' : 'down';
      this.#resizedAt = at;
      this.#paused = 0;
      this.#isTimed = true;
    }
    if (at - this.#at > LONGEST_GAP_SECONDS) this.#isTimed = false;
    const wasRebalancing = this.rebalancing;
    this.#described = membership ?? this.#described;
    this.rebalancing = this.#described?.rebalancing ?? false;
    if (this.rebalancing && this.resizing) this.#paused += at - this.#at;
    this.#replicas = replicas;
    this.#at = at;
    if (membership) this.#describedAt = at;
    // A rebalance can hide what its members read, so then the ready pods stand in for them.
    if (this.rebalancing && ready >= replicas) this.#completeAt = at;
    if (this.rebalancing) return true;

    const split = this.#splitOf(sample, goal);
    const changed = !isSameSplit(split, this.split);
    this.split = split;
    if (changed) this.#steadySince = at;
    if (split.members >= replicas || this.#completeAt === undefined) this.#completeAt = at;
    if (changed && this.#isJoined() && !goal.pooled) this.#assignors = suspects(goal, split, this.#assignors);
    if (this.resizing && ready === replicas && split.members === replicas * this.membersPerPod) {
      if (this.#isTimed) this.#learnTimes(at);
      this.resizing = undefined;
    }
    // Other members, or another number of consumers in each pod, keep the count from ever matching.
    const limit = ready >= replicas && split.members >= replicas ? this.#overdueAfter() : LONGEST_START_SECONDS;
    if (at - this.#resizedAt > limit) this.resizing = undefined;
    if (!this.resizing && ready === replicas && ready > 0)
      this.membersPerPod = Math.max(1, Math.floor(split.members / ready));
    return changed || wasRebalancing;
  }

  #splitOf({ ready, membership }: Sample, { topics, pooled }: ScalingPolicy): Split {
    const seen = this.#isJoined() ? this.#described : undefined;
    const unchanged = seen ? !membership : this.split.members === ready && this.split.owners.length > 0;
    if (unchanged) return this.split;
    if (pooled) return pool(topics, seen?.members ?? ready);
    return seen ? canonical(seen) : (this.#possible[0] ?? pool)(topics, ready);
  }

  /** A longer pause counts at once, up to about twice the known one, and a shorter one by half. */
  #learnTimes(at: number): void {
    const paused = Math.min(this.#paused, 2 * this.pauseSeconds + 1);
    this.pauseSeconds = Math.max(paused, (this.pauseSeconds + paused) / 2);
    if (this.resizing === 'up') this.start.add(at, Math.max(0, at - this.#resizedAt - this.#paused));
  }
}
