/**
 * Follows the members' commits. It estimates how far each member has got between commits, feeds the capacity estimate,
 * and finds stuck partitions.
 */
import type { ArrivalHistory } from './arrivals.ts';
import { membersPerOwner, type GroupAssignment } from './assignment.ts';
import { CapacityEstimator } from './capacity.ts';
import { fairShare } from './forecast.ts';
import { MARKER_KNOWN_SECONDS, MemberProgress } from './member.ts';
import type { BusyLoad } from './saturation.ts';
import { at, sum, type Vector } from './vectors.ts';

/** A commit is seen up to one sample after it was made, so on average it is this old. */
const COMMIT_AGE_SECONDS = 0.5;
/** A member should commit within this time, which is 1.5 times the longest commit interval in common use. */
const COMMIT_WITHIN_SECONDS = 90;
/** No batch takes longer than Kafka's default `max.poll.interval.ms`. */
const MAX_BATCH_SECONDS = 300;
/** The group's load is extrapolated once this fraction of the members is known, so that a few cannot delay it. */
const MIN_KNOWN_FRACTION = 0.8;
/** A commit is overdue after this many commit intervals, plus seconds for the timing error of the samples. */
const OVERDUE_COMMIT = { intervals: 1.5, seconds: 2 };
/** After a longer gap between commits, the member may have stalled, so it was not certainly working throughout. */
const MAX_STEADY_GAP = { intervals: 3, seconds: 2 };
/** A member counts as blocked only after this many commit intervals, and this multiple of its longest recent gap. */
const BLOCKED_AFTER = { intervals: 3, longestGaps: 1.5 };
/** Until a commit has been seen, a member gets at least this fraction of the target, since its batches may be long. */
const FIRST_COMMIT_TARGET_FRACTION = 1 / 2;
/** One long gap raises the commit interval to at most this multiple plus these seconds, since it may be a stall. */
const MAX_INTERVAL_GROWTH = { factor: 4, seconds: 1 };
/** The commit interval falls slowly, over about this many commits of each member, since it stands for the longest. */
const INTERVAL_DECAY_COMMITS = 8;
/** The longest gap shrinks by this factor at each commit, so it is remembered for about a hundred commits. */
const LONGEST_GAP_DECAY = 0.99;
/** The processing rate is averaged over at least this long, which smooths out the steps that commits make. */
const RATE_WINDOW_SECONDS = 30;
/** In a span this long, such as that of a large batch, an uncertain start makes only a small error. */
const MIN_ROUGH_SPAN_SECONDS = 20;

export class ProgressTracker {
  readonly capacity = new CapacityEstimator();
  /** Where the group probably is in each partition. Commits trail it by up to their interval. */
  position: number[] = [];
  /** The longest that a member usually takes to commit. */
  commitSeconds: number | undefined;
  /** The partitions that do not move although their member could read them. */
  readonly stuck = new Set<number>();
  /** The records committed per second, over about the last half minute. */
  rate: number | undefined;
  #members: MemberProgress[] = [];
  /** How many real members each entry of `#members` stands for. It is more than 1 only if they share one backlog. */
  #membersPerOwner = 1;
  #read: Vector = [];
  /** When each partition last moved, or had nothing to read. */
  #stillSince: Vector = [];
  /**
   * The longest recent gap between commits. A client that commits after each batch commits often until its batches fill
   * up.
   */
  #longestGap = 0;
  #sampledAt = 0;

  /** The load of the busy members. It is `undefined` until most members have shown whether they keep up. */
  get load(): BusyLoad | undefined {
    const known = this.#members.filter(({ busy }) => busy !== undefined);
    const rates = known.flatMap(({ busy }) => (busy ? busy.records / busy.seconds : []));
    if (known.length === 0 || known.length < MIN_KNOWN_FRACTION * this.#members.length) return undefined;
    const scale = this.#members.length / known.length;
    return {
      busy: scale * rates.length * this.#membersPerOwner,
      total: scale * sum(rates),
      fastest: rates.length < known.length ? Infinity : Math.max(...rates) / this.#membersPerOwner,
    };
  }

  /** Whether a member is late with its commit, so that `position` may be wrong. */
  get isCommitOverdue(): boolean {
    const isOverdue = ({ commitAwaitedSince }: MemberProgress) =>
      this.#sampledAt - commitAwaitedSince >
      OVERDUE_COMMIT.intervals * (this.commitSeconds ?? 0) + OVERDUE_COMMIT.seconds;
    return this.#members.some((member) => member.hasHealthyWork && isOverdue(member));
  }

  /** Until every member has committed or had nothing to do, `position` may trail by a whole commit interval. */
  get hasAllReported(): boolean {
    return this.#members.every(({ hasReported, blocked }) => hasReported || blocked);
  }

  /** Starts the measurements afresh, because a rebalance or a gap in the samples invalidates them. */
  restart(now: number, read: Vector, assignment: GroupAssignment = { owners: [], members: 0 }): void {
    const { owners, members } = assignment;
    this.#membersPerOwner = Math.max(1, membersPerOwner(assignment));
    this.#members = Array.from({ length: members / this.#membersPerOwner }, () => new MemberProgress(now, read));
    owners.forEach((owner, partition) => this.#members[owner]?.partitions.push(partition));
  }

  /**
   * Takes in the committed offsets of a sample. `rate` is the records per second that a member is assumed to process.
   */
  advance(read: Vector, arrivals: ArrivalHistory, rate: number, targetSeconds: number): void {
    const { at: now, ends } = arrivals.latest;
    const before = this.#read.length > 0 ? this.#read : read;
    const hasMoved = (partition: number) => at(read, partition) !== at(before, partition);
    this.position = read.map((offset, partition) =>
      hasMoved(partition) ? offset : Math.max(offset, at(this.position, partition)),
    );
    const isStill = (partition: number) => !hasMoved(partition) && at(read, partition) < at(ends, partition);
    this.#stillSince = read.map((_, partition) => (isStill(partition) ? (this.#stillSince[partition] ?? now) : now));
    for (const partition of this.stuck) if (!isStill(partition)) this.stuck.delete(partition);

    for (const member of this.#members) {
      const waiting = member.partitions.filter((partition) => at(read, partition) < at(ends, partition));
      const committed = member.partitions.some(hasMoved);
      if (committed) this.#learnFromCommit(member, read, arrivals);
      if (waiting.length === 0) {
        this.#endStreak(member, now);
        member.markIdle(now, read);
      }
      if (now - member.commitAwaitedSince > this.#blockedAfterSeconds(targetSeconds)) {
        for (const partition of waiting) this.stuck.add(partition);
        member.blocked = true;
      }
      member.hasHealthyWork = waiting.some((partition) => !this.stuck.has(partition));
      member.hasReported ||= committed || waiting.length === 0;
      if (committed) for (const partition of waiting) this.position[partition] = at(read, partition);
      this.#extrapolate(
        waiting,
        ends,
        this.#membersPerOwner * rate * (committed ? COMMIT_AGE_SECONDS : now - this.#sampledAt),
      );
    }
    if (before !== read && now > this.#sampledAt) {
      const seconds = now - this.#sampledAt;
      const weight = Math.min(
        1,
        seconds / Math.min(arrivals.span, Math.max(RATE_WINDOW_SECONDS, this.commitSeconds ?? 0)),
      );
      this.rate = (1 - weight) * (this.rate ?? 0) + (weight * Math.max(0, sum(read) - sum(before))) / seconds;
    }
    this.#read = read;
    this.#sampledAt = now;
  }

  #endStreak(member: MemberProgress, now: number): void {
    if (member.streak?.count === 1) this.capacity.recordRecovery(now, member.streak.first);
    member.streak = undefined;
  }

  #blockedAfterSeconds(targetSeconds: number): number {
    if (this.commitSeconds === undefined)
      return Math.max(COMMIT_WITHIN_SECONDS, targetSeconds * FIRST_COMMIT_TARGET_FRACTION);
    return Math.max(
      BLOCKED_AFTER.intervals * this.commitSeconds,
      Math.min(targetSeconds, COMMIT_WITHIN_SECONDS),
      MARKER_KNOWN_SECONDS,
      BLOCKED_AFTER.longestGaps * this.#longestGap,
    );
  }

  #learnFromCommit(member: MemberProgress, read: Vector, arrivals: ArrivalHistory): void {
    const { at: now } = arrivals.latest;
    const gap = now - member.commitAwaitedSince;
    const interval = this.commitSeconds ?? gap;
    this.commitSeconds =
      gap > interval
        ? Math.min(gap, MAX_INTERVAL_GROWTH.factor * interval + MAX_INTERVAL_GROWTH.seconds)
        : interval + (gap - interval) / (INTERVAL_DECAY_COMMITS * this.#members.length);
    this.#longestGap = Math.min(MAX_BATCH_SECONDS, Math.max(gap, LONGEST_GAP_DECAY * this.#longestGap));
    if (member.blocked) for (const partition of member.partitions) this.stuck.delete(partition);
    member.blocked = false;
    const span = member.commit(read, arrivals, this.#stillSince);
    if (!span) return;
    // A rough span is used only if it is long, shows a backlog, and there is no measurement yet.
    if (
      span.rough &&
      (span.backlog === 'none' || span.seconds < MIN_ROUGH_SPAN_SECONDS || this.capacity.measured !== undefined)
    )
      return;
    const work = { records: span.records / this.#membersPerOwner, seconds: span.seconds };
    if (span.backlog === 'none') {
      this.#endStreak(member, now);
      this.capacity.recordLowerBound(now, work);
    } else {
      member.streak = { count: (member.streak?.count ?? 0) + 1, first: member.streak?.first ?? work };
      // A member often falls behind only because it has met a costly record, so such spans are no fair sample.
      const isFair = member.streak.count > 1 || !this.capacity.hasHiccups(now);
      const isSteady = gap <= MAX_STEADY_GAP.intervals * interval + MAX_STEADY_GAP.seconds;
      if (isFair) this.capacity.measure(now, work, span.backlog === 'behind' && isSteady);
    }
    const passedOver = Math.min(member.lapsBeganAt(), now - MARKER_KNOWN_SECONDS);
    for (const partition of member.partitions)
      if (at(this.#stillSince, partition) < passedOver) this.stuck.add(partition);
  }

  /**
   * Advances the estimated positions by the records that a member can have processed. A member that never commits is
   * advanced too, so that the backlog of a blocked member does not call for more pods.
   */
  #extrapolate(partitions: number[], ends: Vector, records: number): void {
    const open = partitions.filter((partition) => !this.stuck.has(partition));
    const work = open.map((partition) => at(ends, partition) - at(this.position, partition));
    const done = sum(work) <= records ? work : fairShare(work, { owners: open.map(() => 0), members: 1 }, records);
    open.forEach((partition, index) => (this.position[partition] = at(this.position, partition) + at(done, index)));
  }
}
