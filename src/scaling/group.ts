/**
 * Tracks a group's members and their assignment, and measures what a resize costs: the start of a pod and the pause of
 * a rebalance.
 */
import type { LearnedValues } from '../api/learned-values.ts';
import {
  canonical,
  isSameAssignment,
  matchingAssignors,
  pool,
  possibleAssignors,
  type Assignor,
  type GroupAssignment,
} from './assignment.ts';
import type { ResizeTiming } from './forecast.ts';
import { MAX_SAMPLE_GAP_SECONDS, type MembershipSample, type Sample, type ScalingPolicy } from './sample.ts';
import { MAX_START_SECONDS, StartTimeEstimator } from './start-time.ts';

/**
 * The pause that is assumed until a rebalance has been timed. It is the heartbeat interval of Java and librdkafka, since
 * members learn of a rebalance from a heartbeat.
 */
const DEFAULT_PAUSE_SECONDS = 3;
/** A stable group is described less often than it is sampled, to spare the broker. */
const DESCRIBE_EVERY_SECONDS = 5;
/** Samples come about once a second, so one that is slightly early still counts as due. */
const SAMPLE_JITTER_SECONDS = 0.5;
/** One slow rebalance raises the known pause to at most this multiple plus these seconds, since it may be an outlier. */
const MAX_PAUSE_GROWTH = { factor: 2, seconds: 1 };
/** A pod is overdue after this many start times, but never before the session of a dead member would have ended. */
const OVERDUE = { starts: 3, seconds: 60 };
/** A cooperative rebalance leaves partitions without an owner between its two rounds, but not for this long. */
const UNOWNED_SECONDS = 15;

export class GroupTracker {
  assignment: GroupAssignment = { owners: [], members: 0 };
  membersPerPod: number;
  rebalancing = false;
  /** The direction of a resize, from the change of replicas until the members match it. */
  resizing: 'up' | 'down' | undefined;
  readonly start: StartTimeEstimator;
  pauseSeconds: number;
  #possible: Assignor[] = [];
  #assignors: Assignor[] = [];
  #resizedAt = -Infinity;
  #replicas: number | undefined;
  #described: MembershipSample | undefined;
  #describedAt = -Infinity;
  #completeAt: number | undefined;
  #steadySince = 0;
  #pausedSeconds = 0;
  /** Whether the current resize can be timed, which requires that no sample of it was missed. */
  #isTimed = false;
  #sampledAt = 0;

  constructor({ startSeconds, pauseSeconds = DEFAULT_PAUSE_SECONDS, consumersPerPod = 1 }: LearnedValues) {
    this.membersPerPod = consumersPerPod;
    this.start = new StartTimeEstimator(startSeconds);
    this.pauseSeconds = pauseSeconds;
  }

  /**
   * The group is described with every sample while its members change, because that is how starts and pauses are timed.
   */
  wantsDescription(now: number): boolean {
    return (
      this.resizing !== undefined ||
      this.rebalancing ||
      now - this.#describedAt >= DESCRIBE_EVERY_SECONDS - SAMPLE_JITTER_SECONDS
    );
  }

  /** Returns the group's part of the `ScalingInputs`. */
  inputsAt(now: number) {
    const { assignment } = this;
    const incompleteFor = now - (this.#completeAt ?? now);
    const overdueAfter = this.#overdueAfter();
    const hasOverduePods = incompleteFor > overdueAfter;
    const hasNoAssignedPartitions =
      this.#hasMembers() && !this.rebalancing && assignment.owners.every((owner) => owner < 0);
    const isSettled =
      assignment.members > 0 ? now - this.#steadySince >= UNOWNED_SECONDS : hasNoAssignedPartitions && hasOverduePods;
    return {
      assignment,
      assignors: this.#assignors,
      membersPerPod: this.membersPerPod,
      startSeconds: this.start.seconds,
      isStartKnown: this.start.isKnown,
      pauseSeconds: this.pauseSeconds,
      steadySince: this.#steadySince,
      pendingResize: this.#pendingResize(now, incompleteFor),
      rebalancing: this.rebalancing,
      hasOverduePods,
      awaitsNewPods: now - this.#resizedAt <= overdueAfter,
      hasNoAssignedPartitions,
      unassigned: isSettled ? assignment.owners.flatMap((owner, partition) => (owner < 0 ? partition : [])) : [],
    };
  }

  #overdueAfter(): number {
    return Math.max(OVERDUE.seconds, OVERDUE.starts * this.start.seconds);
  }

  /**
   * Whether the group has members. An application may read and commit without joining, but only if the group has none.
   */
  #hasMembers(): boolean {
    const { members = 0, others = 0 } = this.#described ?? {};
    return members + others > 0;
  }

  #pendingResize(now: number, incompleteFor: number): ResizeTiming | undefined {
    if (this.rebalancing) return { delay: 0, pause: this.pauseSeconds / 2 };
    if (!this.resizing && this.assignment.members >= (this.#replicas ?? 0)) return undefined;
    const waited = this.resizing ? now - this.#resizedAt : incompleteFor;
    return {
      delay: this.resizing === 'down' ? 0 : Math.max(0, this.start.seconds - waited),
      pause: this.pauseSeconds,
    };
  }

  /** Takes in a sample. Returns whether a rebalance is under way or has just ended, or the assignment has changed. */
  update(sample: Sample, policy: ScalingPolicy): boolean {
    const { at, replicas, ready, membership } = sample;
    this.start.observePods(sample.podStarts ?? []);
    if (this.#possible !== possibleAssignors(policy)) {
      this.#possible = possibleAssignors(policy);
      this.#assignors = this.#possible;
    }
    if (this.#replicas !== undefined && replicas !== this.#replicas) {
      this.resizing = replicas > this.#replicas ? 'up' : 'down';
      this.#resizedAt = at;
      this.#pausedSeconds = 0;
      this.#isTimed = true;
    }
    if (at - this.#sampledAt > MAX_SAMPLE_GAP_SECONDS) this.#isTimed = false;
    const wasRebalancing = this.rebalancing;
    this.#described = membership ?? this.#described;
    this.rebalancing = this.#described?.rebalancing ?? false;
    if (this.rebalancing && this.resizing) this.#pausedSeconds += at - this.#sampledAt;
    this.#replicas = replicas;
    this.#sampledAt = at;
    if (membership) this.#describedAt = at;
    // During a rebalance the broker may not show what the members read, so the ready pods are counted instead.
    if (this.rebalancing && ready >= replicas) this.#completeAt = at;
    if (this.rebalancing) return true;

    const assignment = this.#assignmentOf(sample, policy);
    const changed = !isSameAssignment(assignment, this.assignment);
    this.assignment = assignment;
    if (changed) this.#steadySince = at;
    if (assignment.members >= replicas || this.#completeAt === undefined) this.#completeAt = at;
    if (changed && this.#hasMembers() && !policy.pooled)
      this.#assignors = matchingAssignors(policy, assignment, this.#assignors);
    if (this.resizing && ready === replicas && assignment.members === replicas * this.membersPerPod) {
      if (this.#isTimed) this.#learnTimes(at);
      this.resizing = undefined;
    }
    // Foreign members, or a changed number of consumers per pod, can keep the counts from ever matching, so a resize
    // also ends after a time limit.
    const limit = ready >= replicas && assignment.members >= replicas ? this.#overdueAfter() : MAX_START_SECONDS;
    if (at - this.#resizedAt > limit) this.resizing = undefined;
    if (!this.resizing && ready === replicas && ready > 0)
      this.membersPerPod = Math.max(1, Math.floor(assignment.members / ready));
    return changed || wasRebalancing;
  }

  #assignmentOf({ ready, membership }: Sample, { topics, pooled }: ScalingPolicy): GroupAssignment {
    const seen = this.#hasMembers() ? this.#described : undefined;
    const unchanged = seen ? !membership : this.assignment.members === ready && this.assignment.owners.length > 0;
    if (unchanged) return this.assignment;
    if (pooled) return pool(topics, seen?.members ?? ready);
    return seen ? canonical(seen) : (this.#possible[0] ?? pool)(topics, ready);
  }

  /** A longer pause than the known one is adopted at once, within `MAX_PAUSE_GROWTH`. A shorter one is averaged in. */
  #learnTimes(at: number): void {
    const paused = Math.min(
      this.#pausedSeconds,
      MAX_PAUSE_GROWTH.factor * this.pauseSeconds + MAX_PAUSE_GROWTH.seconds,
    );
    this.pauseSeconds = Math.max(paused, (this.pauseSeconds + paused) / 2);
    if (this.resizing === 'up') this.start.add(at, Math.max(0, at - this.#resizedAt - this.#pausedSeconds));
  }
}
