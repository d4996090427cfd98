/**
 * Takes an ordered growth through its phases. Each plan acts only on the phase that has been stored, so a crash repeats
 * a step and skips none.
 *
 * The barrier is a transaction that the operator keeps open on the new partitions. A read_committed consumer cannot
 * read past its offset, so the keys that have moved wait until every group has read the old partitions up to their
 * `marks`. Those are the end offsets at the time by which all producers must have learned of the new partitions.
 *
 * Records can lie before the barrier, if a producer was quicker or if the barrier was renewed. The groups are then
 * `parked`: their offsets are set to the barrier, past those records, and are put back before the barrier is released.
 * Offsets can be set only while a group is empty, so the readers stop whenever a barrier is placed or the offsets are
 * put back.
 *
 * A growth has `lapsed` if consumers may have read the new partitions too early.
 */
import { milliseconds } from '../../api/duration.ts';
import type { GrowthBoundary, GrowthStatus } from '../../api/growth-history.ts';
import { isPod } from '../../api/kubernetes.ts';
import { normalEvent, warningEvent, type Action, type PlannedEvent, type Step } from '../../model/action.ts';
import type { BrokerView, GrowthView, TopicView } from '../../model/broker-view.ts';
import {
  breaksOrder,
  findingOfBrokerProblem,
  findingOfFailedRead,
  noLeaderFinding,
  stalled,
  waiting,
} from '../../model/finding.ts';
import type { Observation } from '../../model/observation.ts';
import { acceptCommand, isAccepted } from '../acceptance.ts';
import { replicasOf } from '../children/workload.ts';
import { claimOf } from '../claim.ts';
import { mayRun } from '../pods.ts';
import { addedPartitionsId } from '../topics/added-partitions.ts';
import { readersOf } from './readers.ts';

export interface RunningGrowth {
  observed: Observation;
  broker: BrokerView;
  name: string;
  actual: TopicView;
  growth: GrowthStatus;
}

export interface GrowthStep extends Step {
  /** The state to store next, or `undefined` once the growth is over. */
  growth: GrowthStatus | undefined;
  /** What the topic's history keeps of the growth once it is over. */
  boundary?: GrowthBoundary;
  event?: PlannedEvent | undefined;
  requeueAt?: number;
}

/** The barrier is renewed after this share of its lifetime. The rest of that time is for the readers to stop in. */
export const RENEW_AT_SHARE = 2 / 3;
/** The default of `producerRefresh`, for a topic that has left the spec during its growth. */
const DEFAULT_PRODUCER_REFRESH = '11m';
/**
 * How long the growth waits for a group that no event type names any more. A resource that is being replaced or
 * restored is back within this time.
 */
const ABANDON_AFTER_MS = 60_000;
/** How soon the search for overlapping keys is tried again after it has failed. */
const RETRY_MS = 5000;

const isoTime = (time: number) => new Date(time).toISOString();

const topicSpecOf = ({ observed, name }: RunningGrowth) => observed.resource.spec.topics.find((it) => it.name === name);

const barrierAction = ({ name, growth: { from, to, groups } }: RunningGrowth, step: 'place' | 'release'): Action => ({
  do: 'Barrier',
  step,
  growth: { topic: name, from, to, groups },
});

export function growthLapsed({ resource }: Observation, name: string, actual: TopicView, { to }: GrowthStatus) {
  const command = `run ${acceptCommand(resource, addedPartitionsId(actual, to))}`;
  const cure = resource.spec.topics.some((it) => it.name === name)
    ? `set its growth to Unordered, or ${command}`
    : command;
  const message = `topic "${name}" grew, but consumers could read its new partitions before they had finished the old, so keys may have been reordered: check what was processed, then ${cure}`;
  return breaksOrder(stalled('GrowthLapsed', message));
}

const lapsedFinding = ({ observed, name, actual, growth }: RunningGrowth) =>
  growthLapsed(observed, name, actual, growth);

/** The end offsets of the first `count` partitions, or `undefined` if one of them has no leader. */
function endOffsetsOf({ actual: { bounds } }: RunningGrowth, count: number): number[] | undefined {
  const ends = bounds.known ? bounds.value.slice(0, count).flatMap((it) => it?.end ?? []) : [];
  return ends.length === count ? ends : undefined;
}

/** The step that stores `changes` after carrying out `actions`. `doing` says in status what is going on. */
function advance(
  run: RunningGrowth,
  changes: Partial<GrowthStatus>,
  doing: string,
  actions: Action[] = [],
): GrowthStep {
  const growth = { ...run.growth, ...changes };
  const message = `growing topic "${run.name}" from ${growth.from} to ${growth.to} partitions (${growth.phase}): ${doing}`;
  return { growth, actions, finding: growth.lapsed ? lapsedFinding(run) : waiting('Growing', message) };
}

const startReleasing = (run: RunningGrowth, changes: Partial<GrowthStatus> = {}) =>
  advance(run, { ...changes, phase: 'Releasing' }, 'releasing the new partitions');

/** The id of a group that may still be reading: one with a pod, a workload that asks for pods, or a member. */
function activeGroupId({ observed, broker, name, growth }: RunningGrowth, { groups }: GrowthView): string | undefined {
  const claims = observed.claimants
    .filter((it) => (isPod(it) ? mayRun(it) : replicasOf(it) > 0))
    .flatMap((it) => claimOf(it) ?? []);
  const claim = claims.find(
    ({ cluster, group, topics }) =>
      cluster === broker.cluster.id && growth.groups.includes(group) && topics.includes(name),
  );
  return claim?.group ?? groups.find(({ members }) => members.length > 0)?.id;
}

const waitingToStop = (group: string) =>
  `waiting for the consumers of group "${group}" to stop: end any that are not our pods`;

/**
 * The commits of each group on the new partitions. `offsetFor` returns the offset to set, or `undefined` to leave it
 * alone.
 */
function commitsOnNewPartitions(
  { name, growth }: RunningGrowth,
  { groups }: GrowthView,
  offsetFor: (partition: number, committed: number) => number | undefined,
): Action[] {
  return groups.flatMap(({ id, committed }): Action[] => {
    const offsets = Array.from({ length: growth.to }, (_, partition) =>
      partition < growth.from ? undefined : offsetFor(partition, committed[partition] ?? 0),
    );
    return offsets.some((offset) => offset !== undefined)
      ? [{ do: 'Commit', groupId: id, offsets: new Map([[name, offsets]]) }]
      : [];
  });
}

/** Whether the barrier that the growth has recorded is still open, in every new partition. */
const isBarrierIntact = ({ observed, growth }: RunningGrowth, { barrier: { open } }: GrowthView) =>
  open?.offsets !== undefined && isoTime(open.until) === growth.heldUntil && observed.now < open.until;

/** The phase `Pausing`: waits for the readers to stop, adds the partitions, and places or renews the barrier. */
function planPausing(run: RunningGrowth, view: GrowthView): GrowthStep {
  const { name, actual, growth } = run;
  const hasGrown = actual.partitions.length > growth.from;
  const activeGroup = activeGroupId(run, view);
  // A group that is idle now may have read the new partitions earlier. Only a stop that the history records rules that
  // out.
  const mayHaveRead = activeGroup || !growth.stopped;
  if (hasGrown && mayHaveRead && !isBarrierIntact(run, view)) return startReleasing(run, { lapsed: true });
  if (activeGroup) return advance(run, { stopped: undefined }, waitingToStop(activeGroup));
  if (!growth.stopped) {
    const starts = growth.starts ?? endOffsetsOf(run, growth.from);
    return advance(run, { stopped: true, starts }, 'the consumers have stopped');
  }
  if (hasGrown) return prepareBarrier(run, view);

  const message = `Grew topic "${name}" from ${growth.from} to ${growth.to} partitions; moved keys wait for the old ones`;
  const grow: Action = { do: 'Grow', topic: name, partitions: growth.to, event: normalEvent('TopicGrown', message) };
  return advance(run, {}, 'adding the partitions', [grow, barrierAction(run, 'place')]);
}

/** The end of `Pausing`: makes sure of a fresh barrier, parks the groups at it, and lets the readers start again. */
function prepareBarrier(run: RunningGrowth, view: GrowthView): GrowthStep {
  const { observed, growth } = run;
  const { since = 0, until = 0, offsets } = view.barrier.open ?? {};
  const renewAt = since + (until - since) * RENEW_AT_SHARE;
  // A barrier that is more than halfway to its renewal is placed anew, because the readers would soon have to stop
  // again.
  if (!offsets || observed.now > (since + renewAt) / 2) {
    return advance(run, {}, 'placing the barrier', [barrierAction(run, 'place')]);
  }

  const parking = commitsOnNewPartitions(run, view, (partition, committed) => {
    const barrierOffset = offsets[partition - growth.from];
    return barrierOffset === committed ? undefined : barrierOffset;
  });
  if (parking.length > 0) {
    // The offsets are moved only after `parked` has been stored, so that they are put back even after a crash.
    return advance(run, { parked: true }, 'parking the groups at the barrier', growth.parked ? parking : []);
  }

  const producerRefresh = topicSpecOf(run)?.producerRefresh ?? DEFAULT_PRODUCER_REFRESH;
  const changes: Partial<GrowthStatus> = {
    phase: growth.marks ? 'Draining' : 'Refreshing',
    refreshedTime: growth.refreshedTime ?? isoTime(observed.now + milliseconds(producerRefresh)),
    stopped: undefined,
    heldUntil: isoTime(until),
    renewTime: isoTime(renewAt),
  };
  return advance(run, changes, 'starting the consumers');
}

/** Whether the group has consumed every old partition up to its mark. */
function hasDrained({ nextOffsets }: GrowthView['groups'][number], marks: number[] | undefined): boolean {
  return marks?.every((mark, partition) => (nextOffsets[partition] ?? 0) >= mark) ?? false;
}

/**
 * The phases `Refreshing` and `Draining`: the readers run, and the barrier keeps them from reading the new partitions.
 */
function planBehindBarrier(run: RunningGrowth, view: GrowthView): GrowthStep {
  const { observed, broker, name, growth } = run;
  if (!isBarrierIntact(run, view)) return startReleasing(run, { lapsed: true });

  const readers = readersOf(observed, broker.cluster.id, name);
  const unfinished = view.groups.filter((group) => !hasDrained(group, growth.marks));
  // A group that an event type names is waited for without limit, and any other only until `abandonAt`.
  const behind = unfinished.find(({ id }) => readers.some(({ groupId }) => groupId === id));
  const abandonAt = growth.abandonTime === undefined ? observed.now + ABANDON_AFTER_MS : Date.parse(growth.abandonTime);
  const waitIsOver = !behind && (unfinished.length === 0 || observed.now >= abandonAt);
  if (growth.marks && waitIsOver) return startReleasing(run, { drained: true });

  const renewAt = Date.parse(growth.renewTime ?? '');
  if (observed.now >= renewAt) return advance(run, { phase: 'Pausing' }, 'renewing the barrier');
  if (growth.marks) {
    const doing = `moved keys wait for group "${(behind ?? unfinished[0])?.id ?? ''}" to finish the old partitions`;
    const abandonTime = behind ? undefined : isoTime(abandonAt);
    return { ...advance(run, { abandonTime }, doing), requeueAt: behind ? renewAt : Math.min(renewAt, abandonAt) };
  }
  const refreshedAt = Date.parse(growth.refreshedTime ?? '');
  if (observed.now < refreshedAt) {
    const doing = `moved keys wait until ${growth.refreshedTime ?? ''}, for producers to learn of the new partitions`;
    return { ...advance(run, {}, doing), requeueAt: Math.min(renewAt, refreshedAt) };
  }

  const marks = endOffsetsOf(run, growth.from);
  if (!marks) return { growth, finding: noLeaderFinding(name) };
  return advance(run, { phase: 'Draining', marks }, 'moved keys wait for the old partitions');
}

/**
 * Ends the growth and records its boundary. It also looks for keys that producers wrote to an old and a new partition
 * at the same time, because no barrier can put those in order.
 */
function finish(run: RunningGrowth): GrowthStep {
  const { observed, name, actual, growth } = run;
  const { from, to, groups, starts, lapsed, drained = false } = growth;
  const failed = lapsed
    ? { growth: { phase: 'Failed', from, to, groups } as const, finding: lapsedFinding(run) }
    : undefined;
  if (actual.partitions.length < to) return failed ?? { growth: undefined };
  const ends = endOffsetsOf(run, to);
  if (!ends) return { growth, finding: noLeaderFinding(name) };

  const marks = growth.marks ?? ends.slice(0, from);
  const boundary = { from, to, marks, groups, ordered: drained, time: isoTime(observed.now) };
  if (!drained || !starts) return { growth: undefined, ...failed, boundary };
  const overlap = observed.inquiries.ask({ ask: 'Overlap', topic: name, starts, ends });
  if (!overlap.known)
    return { growth, finding: findingOfBrokerProblem(overlap.problem), requeueAt: observed.now + RETRY_MS };
  const { keys, complete } = overlap.value;
  const message = `Too much was written while topic "${name}" grew to check all of it for keys that were written to two partitions at once`;
  const event = complete ? undefined : warningEvent('GrowthPartlyChecked', message);
  return { growth: undefined, boundary: { ...boundary, overlappingKeys: keys }, event };
}

/** The phase `Releasing`: puts parked groups back, releases the barrier, and ends the growth. */
function planReleasing(run: RunningGrowth, view: GrowthView): GrowthStep {
  const { name, actual, growth } = run;
  if (growth.parked) {
    const activeGroup = activeGroupId(run, view);
    if (activeGroup) return advance(run, {}, waitingToStop(activeGroup));
    const starts = actual.bounds.known ? actual.bounds.value.slice(0, growth.to).map((bounds) => bounds?.start) : [];
    if (starts.length < growth.to || starts.includes(undefined)) return { growth, finding: noLeaderFinding(name) };
    const rewinds = commitsOnNewPartitions(run, view, (partition, committed) =>
      committed > (starts[partition] ?? 0) ? starts[partition] : undefined,
    );
    if (rewinds.length > 0) return advance(run, {}, 'putting the groups back', rewinds);
  }
  if (view.barrier.open) {
    const event = normalEvent('TopicGrown', `Released the new partitions of topic "${name}"`);
    return advance(run, {}, 'releasing the new partitions', [{ ...barrierAction(run, 'release'), event }]);
  }
  return growth.parked ? advance(run, { parked: undefined }, 'starting the consumers') : finish(run);
}

export function continueGrowth(run: RunningGrowth): GrowthStep {
  const { observed, broker, name, actual, growth } = run;
  const topic = topicSpecOf(run);
  const count = actual.partitions.length;
  const allowsReordering = topic?.growth === 'Unordered';
  if (growth.phase === 'Failed') {
    // Only the resource that manages the topic clears the failure. Other resources that read it each accept it for
    // themselves.
    const isCleared =
      topic && (allowsReordering || isAccepted(observed.resource, addedPartitionsId(actual, growth.to)));
    return { growth: isCleared ? undefined : growth };
  }
  // Until the new partitions exist, an edit of the spec can call the growth off.
  const hasUsedBarrier = growth.heldUntil !== undefined || growth.parked;
  const canCancel = growth.phase === 'Pausing' && !hasUsedBarrier && count === growth.from;
  if (canCancel && (topic?.partitions !== growth.to || topic.growth !== 'Ordered')) return { growth: undefined };

  const view = broker.growths?.get(name);
  if (!view?.known && allowsReordering && !growth.parked) return { growth: undefined };
  if (!view?.known) return { growth, finding: view && findingOfFailedRead(view.problem) };
  if (growth.phase === 'Releasing') return planReleasing(run, view.value);
  if (allowsReordering) return startReleasing(run);
  if (count !== growth.from && count !== growth.to) return startReleasing(run, { lapsed: true });
  return growth.phase === 'Pausing' ? planPausing(run, view.value) : planBehindBarrier(run, view.value);
}
