/** Follows the members' commits, and reckons where they are between them. */
import type { Arrivals } from './arrivals.ts';
import { widthOf, type Split } from './assignment.ts';
import { Capacity } from './capacity.ts';
import { share } from './forecast.ts';
import { MARKER_KNOWN_SECONDS, Member } from './member.ts';
import type { Load } from './saturation.ts';
import { at, sum, type Vector } from './vectors.ts';

/** A commit is seen up to a sample after it was made. */
const SKEW_SECONDS = 0.5;
/** Half as long again as the longest commit interval in common use. */
const COMMIT_WITHIN_SECONDS = 90;
/** Kafka's default `max.poll.interval.ms`. */
const LONGEST_BATCH_SECONDS = 300;

export class Progress {
  readonly capacity = new Capacity();
  /** Where the group probably is in each partition. Commits trail it by up to their interval. */
  position: number[] = [];
  /** The longest that a member usually takes to commit. */
  commitSeconds: number | undefined;
  /** The partitions that do not move although their member could read them. */
  readonly stuck = new Set<number>();
  /** Records committed in a second, over the last half minute or so. */
  rate: number | undefined;
  #members: Member[] = [];
  /** The members that each of those stands for. */
  #width = 1;
  #read: Vector = [];
  /** When each partition last moved, or had nothing to read. */
  #stillSince: Vector = [];
  /** A client that commits after each batch is quick until its batches are full. */
  #longestGap = 0;
  #at = 0;

  /** `undefined` until most members have shown whether they keep up. */
  get load(): Load | undefined {
    const known = this.#members.filter(({ busy }) => busy !== undefined);
    const rates = known.flatMap(({ busy }) => (busy ? busy.records / busy.seconds : []));
    if (known.length === 0 || known.length < 0.8 * this.#members.length) return undefined;
    const scale = this.#members.length / known.length;
    return {
      busy: scale * rates.length * this.#width,
      total: scale * sum(rates),
      fastest: rates.length < known.length ? Infinity : Math.max(...rates) / this.#width,
    };
  }

  /** Whether a member is late with its commit, so that `position` may be wrong. */
  get stalling(): boolean {
    const isOverdue = ({ owingSince }: Member) => this.#at - owingSince > 1.5 * (this.commitSeconds ?? 0) + 2;
    return this.#members.some((member) => member.hasHealthyWork && isOverdue(member));
  }

  /** Until every member has committed or had nothing to do, `position` may trail by a whole commit interval. */
  get hasBearings(): boolean {
    return this.#members.every(({ hasReported, blocked }) => hasReported || blocked);
  }

  /** A rebalance, or a gap in the samples, spoils what was being timed. */
  restart(now: number, read: Vector, split: Split = { owners: [], members: 0 }): void {
    const { owners, members } = split;
    this.#width = Math.max(1, widthOf(split));
    this.#members = Array.from({ length: members / this.#width }, () => new Member(now, read));
    owners.forEach((owner, partition) => this.#members[owner]?.partitions.push(partition));
  }

  /** `rate` is what a member is taken to process in a second. */
  advance(read: Vector, arrivals: Arrivals, rate: number, targetSeconds: number): void {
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
      if (committed) this.#learn(member, read, arrivals);
      if (waiting.length === 0) {
        this.#endStreak(member, now);
        member.rest(now, read);
      }
      if (now - member.owingSince > this.#patience(targetSeconds)) {
        for (const partition of waiting) this.stuck.add(partition);
        member.blocked = true;
      }
      member.hasHealthyWork = waiting.some((partition) => !this.stuck.has(partition));
      member.hasReported ||= committed || waiting.length === 0;
      if (committed) for (const partition of waiting) this.position[partition] = at(read, partition);
      this.#reckon(waiting, ends, this.#width * rate * (committed ? SKEW_SECONDS : now - this.#at));
    }
    if (before !== read && now > this.#at) {
      const seconds = now - this.#at;
      const weight = Math.min(1, seconds / Math.min(arrivals.span, Math.max(30, this.commitSeconds ?? 0)));
      this.rate = (1 - weight) * (this.rate ?? 0) + (weight * Math.max(0, sum(read) - sum(before))) / seconds;
    }
    [this.#read, this.#at] = [read, now];
  }

  #endStreak(member: Member, now: number): void {
    if (member.streak?.count === 1) this.capacity.noteRecovery(now, member.streak.first);
    member.streak = undefined;
  }

  #patience(targetSeconds: number): number {
    if (this.commitSeconds === undefined) return Math.max(COMMIT_WITHIN_SECONDS, targetSeconds / 2);
    return Math.max(
      3 * this.commitSeconds,
      Math.min(targetSeconds, COMMIT_WITHIN_SECONDS),
      MARKER_KNOWN_SECONDS,
      1.5 * this.#longestGap,
    );
  }

  #learn(member: Member, read: Vector, arrivals: Arrivals): void {
    const { at: now } = arrivals.latest;
    const gap = now - member.owingSince;
    const usual = this.commitSeconds ?? gap;
    this.commitSeconds =
      gap > usual ? Math.min(gap, 4 * usual + 1) : usual + (gap - usual) / (8 * this.#members.length);
    this.#longestGap = Math.min(LONGEST_BATCH_SECONDS, Math.max(gap, 0.99 * this.#longestGap));
    if (member.blocked) for (const partition of member.partitions) this.stuck.delete(partition);
    member.blocked = false;
    const span = member.commit(read, arrivals, this.#stillSince);
    if (!span) return;
    // A rough span is better than no measurement only if it is long, as that of a large batch.
    if (span.rough && (span.backlog === 'none' || span.seconds < 20 || this.capacity.measured !== undefined)) return;
    // A member that comes out of a stall may not have been working through it.
    const work = { records: span.records / this.#width, seconds: span.seconds };
    if (span.backlog === 'none') {
      this.#endStreak(member, now);
      this.capacity.witness(now, work);
    } else {
      member.streak = { count: (member.streak?.count ?? 0) + 1, first: member.streak?.first ?? work };
      // A member often falls behind only because it has met a costly record, so such spans are no fair sample.
      const isFair = member.streak.count > 1 || !this.capacity.hasHiccups(now);
      if (isFair) this.capacity.measure(now, work, span.backlog === 'behind' && gap <= 3 * usual + 2);
    }
    const passedOver = Math.min(member.lappedSince(), now - MARKER_KNOWN_SECONDS);
    for (const partition of member.partitions)
      if (at(this.#stillSince, partition) < passedOver) this.stuck.add(partition);
  }

  /** A member that never commits is credited too, so the backlog of a blocked one asks for no pods. */
  #reckon(partitions: number[], ends: Vector, records: number): void {
    const open = partitions.filter((partition) => !this.stuck.has(partition));
    const work = open.map((partition) => at(ends, partition) - at(this.position, partition));
    const done = sum(work) <= records ? work : share(work, { owners: open.map(() => 0), members: 1 }, records);
    open.forEach((partition, index) => (this.position[partition] = at(this.position, partition) + at(done, index)));
  }
}
