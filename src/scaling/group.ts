import { canonical, isSameSplit, pool, range, roundRobin, suspects, type Split } from './assignment.ts';
import type { Change } from './forecast.ts';
import type { Goal, Sample } from './sample.ts';

/** Until they have been seen. */
const USUAL = { startSeconds: 10, pauseSeconds: 3 };
/** A longer wait for pods is a fault, and says nothing about the next start. */
const LONGEST_START_SECONDS = 300;
const DESCRIBE_EVERY_SECONDS = 5;

/** The group's members, and what a change of size costs: the start of a pod, and the pause of a rebalance. */
export class Group {
  split: Split = { owners: [], members: 0 };
  #assignors = [range, roundRobin];
  membersPerPod = 1;
  rebalancing = false;
  #startSeconds = USUAL.startSeconds;
  #pauseSeconds = USUAL.pauseSeconds;
  #resizedAt = -Infinity;
  /** From a change of size until the members match it. */
  resizing: 'up' | 'down' | undefined;
  #replicas: number | undefined;
  #described: Sample['membership'];
  #describedAt = -Infinity;
  #completeAt: number | undefined;
  #steadySince = 0;
  #paused = 0;
  #at = 0;

  /** Every second while the members change, which is how a start and a pause are timed. */
  wantsDescription(now: number): boolean {
    return this.resizing !== undefined || this.rebalancing || now - this.#describedAt >= DESCRIBE_EVERY_SECONDS - 0.5;
  }

  outlook(now: number) {
    const shortFor = now - (this.#completeAt ?? now);
    return {
      split: this.split,
      assignors: this.#assignors,
      membersPerPod: this.membersPerPod,
      startSeconds: this.#startSeconds,
      pauseSeconds: this.#pauseSeconds,
      steadySince: this.#steadySince,
      pending: this.#pending(now, shortFor),
      shorthanded: shortFor > Math.max(60, 3 * this.#startSeconds),
    };
  }

  #pending(now: number, shortFor: number): Change | undefined {
    if (this.rebalancing) return { delay: 0, pause: this.#pauseSeconds / 2 };
    if (!this.resizing && this.split.members >= (this.#replicas ?? 0)) return undefined;
    const waited = this.resizing ? now - this.#resizedAt : shortFor;
    return {
      delay: this.resizing === 'down' ? 0 : Math.max(0, this.#startSeconds - waited),
      pause: this.#pauseSeconds,
    };
  }

  /** Whether the members, or their partitions, are in motion. */
  update({ at, replicas, ready, membership }: Sample, { topics, pooled }: Goal): boolean {
    if (pooled) this.#assignors = [pool];
    if (this.#replicas !== undefined && replicas !== this.#replicas) {
      this.resizing = replicas > this.#replicas ? 'up' : 'down';
      [this.#resizedAt, this.#paused] = [at, 0];
    }
    const described = (this.#described = membership ?? this.#described);
    this.rebalancing = described?.rebalancing ?? false;
    if (this.rebalancing && this.resizing) this.#paused += at - this.#at;
    [this.#replicas, this.#at] = [replicas, at];
    if (membership) this.#describedAt = at;
    if (this.rebalancing) return true;

    // An application may read and commit without being a member.
    const seen = described?.members ? described : undefined;
    const unchanged = seen ? !membership : this.split.members === ready && this.split.owners.length > 0;
    const fresh = () => (pooled ? pool(topics, seen?.members ?? ready) : seen ? canonical(seen) : range(topics, ready));
    const split = unchanged ? this.split : fresh();
    const changed = !isSameSplit(split, this.split);
    this.split = split;
    if (changed) this.#steadySince = at;
    if (split.members >= replicas || this.#completeAt === undefined) this.#completeAt = at;
    if (changed && seen && !pooled) this.#assignors = suspects(topics, split, this.#assignors);
    if (this.resizing && ready === replicas && split.members === replicas * this.membersPerPod) this.#finish(at);
    if (this.resizing && at - this.#resizedAt > LONGEST_START_SECONDS) this.resizing = undefined;
    if (!this.resizing && ready === replicas && ready > 0)
      this.membersPerPod = Math.max(1, Math.floor(split.members / ready));
    return changed;
  }

  #finish(at: number): void {
    const blend = (known: number, seen: number) => (seen > known ? seen : (known + seen) / 2);
    this.#pauseSeconds = blend(this.#pauseSeconds, Math.min(this.#paused, 2 * this.#pauseSeconds + 1));
    if (this.resizing === 'up')
      this.#startSeconds = blend(this.#startSeconds, Math.max(0, at - this.#resizedAt - this.#paused));
    this.resizing = undefined;
  }
}
