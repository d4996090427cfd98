/** Reads each member's work from its commits, and reckons where it is between them. */
import type { Arrivals } from './arrivals.ts';
import type { Split } from './assignment.ts';
import { Capacity, type Work } from './capacity.ts';
import type { Load } from './ceiling.ts';
import { share } from './forecast.ts';
import { at, sum, sumOver, type Vector } from './vectors.ts';

/** A commit is seen up to a sample after it was made. */
const SKEW_SECONDS = 0.5;
/** A shorter span is mostly timing error. */
const MIN_SPAN_SECONDS = 3;
/** Half as long again as the longest commit interval in common use. */
const COMMIT_WITHIN_SECONDS = 90;

interface Member {
  partitions: number[];
  /** Since when it has owed a commit. */
  owingSince: number;
  /** Where its work is counted from: a commit, or a moment with nothing to do. */
  anchor?: { at: number; read: Vector };
  /** While it has a backlog: what it has done of late. False while it keeps up, and absent until that is known. */
  busy?: Work | false;
}

/** A queue that is served at a rate has, at any time, done at most what had arrived earlier plus that rate since. */
function workSince(
  anchor: NonNullable<Member['anchor']>,
  partitions: number[],
  read: Vector,
  arrivals: Arrivals,
): Work {
  const done = sumOver(read, partitions);
  const now = arrivals.latest.at;
  let best = { records: done - sumOver(anchor.read, partitions), seconds: now - anchor.at };
  for (const snapshot of arrivals.snapshots) {
    const seconds = now - snapshot.at;
    if (snapshot.at <= anchor.at || seconds < MIN_SPAN_SECONDS) continue;
    const records = done - sumOver(snapshot.ends, partitions);
    if (records / seconds > best.records / best.seconds) best = { records, seconds };
  }
  return best;
}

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
  #read: Vector = [];
  #at = 0;

  /** `undefined` until most members have shown whether they keep up. */
  get load(): Load | undefined {
    const known = this.#members.filter(({ busy }) => busy !== undefined);
    const rates = known.flatMap(({ busy }) => (busy ? busy.records / busy.seconds : []));
    if (known.length === 0 || known.length < 0.8 * this.#members.length) return undefined;
    const scale = this.#members.length / known.length;
    return { busy: scale * rates.length, total: scale * sum(rates) };
  }

  /** Whether a member is late with its commit, so that `position` may be wrong. */
  get stalling(): boolean {
    return this.#members.some(({ owingSince }) => this.#at - owingSince > 1.5 * (this.commitSeconds ?? 0) + 2);
  }

  /** A rebalance, or a gap in the samples, spoils what was being timed. */
  restart(now: number, { owners, members }: Split = { owners: [], members: 0 }): void {
    this.#members = Array.from({ length: members }, () => ({ partitions: [], owingSince: now }));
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
    for (const partition of this.stuck)
      if (hasMoved(partition) || at(read, partition) >= at(ends, partition)) this.stuck.delete(partition);

    for (const member of this.#members) {
      const waiting = member.partitions.filter((partition) => at(read, partition) < at(ends, partition));
      const committed = member.partitions.some(hasMoved);
      if (committed) this.#learn(member, read, arrivals);
      if (committed || waiting.length === 0) member.owingSince = now;
      if (waiting.length === 0) Object.assign(member, { anchor: { at: now, read }, busy: false });
      if (now - member.owingSince > this.#patience(targetSeconds))
        for (const partition of waiting) this.stuck.add(partition);
      if (committed) for (const partition of waiting) this.position[partition] = at(read, partition);
      this.#reckon(waiting, ends, rate * (committed ? SKEW_SECONDS : now - this.#at));
    }
    if (before !== read && now > this.#at) {
      const seconds = now - this.#at;
      const weight = Math.min(1, seconds / Math.min(arrivals.span, Math.max(30, this.commitSeconds ?? 0)));
      this.rate = (1 - weight) * (this.rate ?? 0) + (weight * Math.max(0, sum(read) - sum(before))) / seconds;
    }
    [this.#read, this.#at] = [read, now];
  }

  #patience(targetSeconds: number): number {
    if (this.commitSeconds === undefined) return COMMIT_WITHIN_SECONDS;
    return Math.max(3 * this.commitSeconds, Math.min(targetSeconds, COMMIT_WITHIN_SECONDS), 10);
  }

  #learn(member: Member, read: Vector, arrivals: Arrivals): void {
    const { at: now, ends } = arrivals.latest;
    const gap = now - member.owingSince;
    const usual = this.commitSeconds ?? gap;
    this.commitSeconds =
      gap > usual ? Math.min(gap, 4 * usual + 1) : usual + (gap - usual) / (8 * this.#members.length);
    const { anchor, partitions } = member;
    if (anchor && now - anchor.at < MIN_SPAN_SECONDS) return;
    member.anchor = { at: now, read };
    if (!anchor) return;

    const moved = partitions.filter((partition) => at(read, partition) > at(anchor.read, partition));
    const work = workSince(anchor, moved, read, arrivals);
    // Even a member that keeps up shows what has arrived since it committed, and what it has in hand.
    const fresh = arrivals.endsAt(now - 2) ?? ends;
    const busy = sumOver(fresh, moved) - sumOver(read, moved) > 1;
    const earlier = member.busy ? member.busy : { records: 0, seconds: 0 };
    member.busy = busy && { records: work.records + earlier.records / 2, seconds: work.seconds + earlier.seconds / 2 };
    // A member that comes out of a stall was not working through it.
    const stalled = gap > 3 * usual + 2;
    if (busy && !stalled) this.capacity.measure(now, work);
    else this.capacity.witness(work);
    // Clients read one partition at a time, so one that stands still means nothing while its member is busy.
    const overdue = busy ? undefined : arrivals.endsAt(anchor.at - 2);
    for (const partition of partitions) {
      if (
        overdue &&
        at(read, partition) === at(anchor.read, partition) &&
        at(read, partition) + 1 <= at(overdue, partition)
      )
        this.stuck.add(partition);
    }
  }

  /** A member that never commits is credited too, so the backlog of a blocked one asks for no pods. */
  #reckon(partitions: number[], ends: Vector, records: number): void {
    const open = partitions.filter((partition) => !this.stuck.has(partition));
    const work = open.map((partition) => at(ends, partition) - at(this.position, partition));
    const done = sum(work) <= records ? work : share(work, { owners: open.map(() => 0), members: 1 }, records);
    open.forEach((partition, index) => (this.position[partition] = at(this.position, partition) + at(done, index)));
  }
}
