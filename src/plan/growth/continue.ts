/**
 * Takes an ordered growth through its phases. Each plan acts only on the phase that has been stored, so a crash
 * repeats a step and skips none.
 *
 * A hold stops consumers at its own offset. Records can come before it: from a producer that was quicker, or because the
 * hold was renewed. The groups are then parked at the hold, past those records, and put back before it is released.
 * Offsets can be set only while a group is empty, so the readers stop whenever a hold is placed or they are put back.
 */
import { milliseconds } from '../../api/duration.ts';
import type { Boundary, GrowthStatus } from '../../api/growth-history.ts';
import { isPod } from '../../api/kubernetes.ts';
import { normalEvent, warningEvent, type Action, type PlannedEvent, type Step } from '../../model/action.ts';
import type { BrokerView, GrowthView, TopicView } from '../../model/broker-view.ts';
import { breaksOrder, findingOfBrokerProblem, leaderless, stalled, waiting } from '../../model/finding.ts';
import type { Observation } from '../../model/observation.ts';
import { acceptCommand, isAccepted } from '../acceptance.ts';
import { replicasOf } from '../children/workload.ts';
import { claimOf } from '../claim.ts';
import { mayRun } from '../pods.ts';
import { additionId } from '../topics/added-partitions.ts';
import { readersOf } from './readers.ts';

export interface Growing {
  observed: Observation;
  broker: BrokerView;
  name: string;
  actual: TopicView;
  growth: GrowthStatus;
}

/** `growth` is what must be stored next, and `boundary` what is left of it at the end. */
export type GrowthStep = Step & {
  growth: GrowthStatus | undefined;
  boundary?: Boundary;
  note?: PlannedEvent | undefined;
  reviewAt?: number;
};

/** The rest of a hold's time is for the readers to stop in. */
export const RENEW_AT = 2 / 3;
const USUAL_REFRESH = '11m';
/** A resource that is being replaced or restored is back within this time. */
const ABANDON_AFTER_MS = 60_000;
const RETRY_MS = 5000;

const instant = (time: number) => new Date(time).toISOString();
const declared = ({ observed, name }: Growing) => observed.resource.spec.topics.find((it) => it.name === name);
const hold = ({ name, growth: { from, to, groups } }: Growing, step: 'place' | 'release'): Action => ({
  do: 'Barrier',
  step,
  growth: { topic: name, from, to, groups },
});

export function lapseOf({ resource }: Observation, name: string, actual: TopicView, { to }: GrowthStatus) {
  const command = `run ${acceptCommand(resource, additionId(actual, to))}`;
  const cure = resource.spec.topics.some((it) => it.name === name)
    ? `set its growth to Unordered, or ${command}`
    : command;
  const message = `topic "${name}" grew, but consumers could read its new partitions before they had finished the old, so keys may have been reordered: check what was processed, then ${cure}`;
  return breaksOrder(stalled('GrowthLapsed', message));
}

const failure = ({ observed, name, actual, growth }: Growing) => lapseOf(observed, name, actual, growth);

/** Of the first `count` partitions. `undefined` if one of them has no leader. */
function endsOf({ actual: { bounds } }: Growing, count: number): number[] | undefined {
  const ends = bounds.known ? bounds.value.slice(0, count).flatMap((it) => it?.end ?? []) : [];
  return ends.length === count ? ends : undefined;
}

function next(it: Growing, changes: Partial<GrowthStatus>, doing: string, actions: Action[] = []): GrowthStep {
  const growth = { ...it.growth, ...changes };
  const message = `growing topic "${it.name}" from ${growth.from} to ${growth.to} partitions (${growth.phase}): ${doing}`;
  return { growth, actions, finding: growth.lapsed ? failure(it) : waiting('Growing', message) };
}

const release = (it: Growing, changes: Partial<GrowthStatus> = {}) =>
  next(it, { ...changes, phase: 'Releasing' }, 'releasing the new partitions');

/** A group that may still be reading. */
function runningGroup({ observed, broker, name, growth }: Growing, { groups }: GrowthView): string | undefined {
  const claims = observed.claimants
    .filter((it) => (isPod(it) ? mayRun(it) : replicasOf(it) > 0))
    .flatMap((it) => claimOf(it) ?? []);
  const claim = claims.find(
    ({ cluster, group, topics }) =>
      cluster === broker.cluster.id && growth.groups.includes(group) && topics.includes(name),
  );
  return claim?.group ?? groups.find(({ members }) => members.length > 0)?.id;
}

const stopping = (group: string) =>
  `waiting for the consumers of group "${group}" to stop: end any that are not our pods`;

/** Commits for the new partitions. `wanted` gives the offset for one that needs it. */
function commits(
  { name, growth }: Growing,
  { groups }: GrowthView,
  wanted: (partition: number, committed: number) => number | undefined,
): Action[] {
  return groups.flatMap(({ id, committed }): Action[] => {
    const offsets = Array.from({ length: growth.to }, (_, index) =>
      index < growth.from ? undefined : wanted(index, committed[index] ?? 0),
    );
    return offsets.some((offset) => offset !== undefined)
      ? [{ do: 'Commit', groupId: id, offsets: new Map([[name, offsets]]) }]
      : [];
  });
}

const isHeld = ({ observed, growth }: Growing, { barrier: { open } }: GrowthView) =>
  open?.offsets !== undefined && instant(open.until) === growth.heldUntil && observed.now < open.until;

function pausing(it: Growing, view: GrowthView): GrowthStep {
  const { observed, name, actual, growth } = it;
  const grown = actual.partitions.length > growth.from;
  const running = runningGroup(it, view);
  // That nobody reads now says nothing of the time before. Only a stop that has been recorded does.
  if (grown && (running || !growth.stopped) && !isHeld(it, view)) return release(it, { lapsed: true });
  if (running) return next(it, { stopped: undefined }, stopping(running));
  if (!growth.stopped)
    return next(it, { stopped: true, starts: growth.starts ?? endsOf(it, growth.from) }, 'the consumers have stopped');

  if (!grown) {
    const note = normalEvent(
      'TopicGrown',
      `Grew topic "${name}" from ${growth.from} to ${growth.to} partitions; moved keys wait for the old ones`,
    );
    return next(it, {}, 'adding the partitions', [
      { do: 'Grow', topic: name, partitions: growth.to, note },
      hold(it, 'place'),
    ]);
  }
  const { since = 0, until = 0, offsets } = view.barrier.open ?? {};
  const renewAt = since + (until - since) * RENEW_AT;
  // One that is due before long is not worth starting the readers for.
  if (!offsets || observed.now > (since + renewAt) / 2) return next(it, {}, 'placing the hold', [hold(it, 'place')]);

  const parking = commits(it, view, (index, committed) =>
    offsets[index - growth.from] === committed ? undefined : offsets[index - growth.from],
  );
  if (parking.length > 0)
    return next(it, { parked: true }, 'parking the groups at the hold', growth.parked ? parking : []);

  const refreshedTime =
    growth.refreshedTime ?? instant(observed.now + milliseconds(declared(it)?.producerRefresh ?? USUAL_REFRESH));
  return next(
    it,
    {
      phase: growth.marks ? 'Draining' : 'Refreshing',
      refreshedTime,
      stopped: undefined,
      heldUntil: instant(until),
      renewTime: instant(renewAt),
    },
    'starting the consumers',
  );
}

/** Whether the group has consumed every old partition up to its mark. */
function hasDrained({ nextOffsets }: GrowthView['groups'][number], marks: number[] | undefined): boolean {
  return marks?.every((mark, partition) => (nextOffsets[partition] ?? 0) >= mark) ?? false;
}

function holding(it: Growing, view: GrowthView): GrowthStep {
  const { observed, broker, name, growth } = it;
  if (!isHeld(it, view)) return release(it, { lapsed: true });

  const readers = readersOf(observed, broker.cluster.id, name);
  const unfinished = view.groups.filter((group) => !hasDrained(group, growth.marks));
  const behind = unfinished.find(({ id }) => readers.some(({ groupId }) => groupId === id));
  const abandonAt = growth.abandonTime === undefined ? observed.now + ABANDON_AFTER_MS : Date.parse(growth.abandonTime);
  if (growth.marks && !behind && (unfinished.length === 0 || observed.now >= abandonAt))
    return release(it, { drained: true });

  const [renewAt, refreshedAt] = [Date.parse(growth.renewTime ?? ''), Date.parse(growth.refreshedTime ?? '')];
  if (observed.now >= renewAt) return next(it, { phase: 'Pausing' }, 'renewing the hold');
  if (growth.marks) {
    const doing = `moved keys wait for group "${(behind ?? unfinished[0])?.id ?? ''}" to finish the old partitions`;
    const abandonTime = behind ? undefined : instant(abandonAt);
    return { ...next(it, { abandonTime }, doing), reviewAt: behind ? renewAt : Math.min(renewAt, abandonAt) };
  }
  if (observed.now < refreshedAt) {
    const doing = `moved keys wait until ${growth.refreshedTime ?? ''}, for producers to learn of the new partitions`;
    return { ...next(it, {}, doing), reviewAt: Math.min(renewAt, refreshedAt) };
  }

  const marks = endsOf(it, growth.from);
  return marks
    ? next(it, { phase: 'Draining', marks }, 'moved keys wait for the old partitions')
    : { growth, finding: leaderless(name) };
}

/** Looks for keys that producers wrote to both sides at once, which no hold can order, and leaves the boundary on record. */
function finish(it: Growing): GrowthStep {
  const { observed, name, actual, growth } = it;
  const { from, to, groups, starts, lapsed, drained = false } = growth;
  const failed = lapsed ? { growth: { phase: 'Failed', from, to, groups } as const, finding: failure(it) } : undefined;
  if (actual.partitions.length < to) return failed ?? { growth: undefined };
  const ends = endsOf(it, to);
  if (!ends) return { growth, finding: leaderless(name) };

  const marks = growth.marks ?? ends.slice(0, from);
  const boundary = { from, to, marks, groups, ordered: drained, time: instant(observed.now) };
  if (!drained || !starts) return { growth: undefined, ...failed, boundary };
  const overlap = observed.inquiries.ask({ ask: 'Overlap', topic: name, starts, ends });
  if (!overlap.known)
    return { growth, finding: findingOfBrokerProblem(overlap.problem), reviewAt: observed.now + RETRY_MS };
  const { keys, complete } = overlap.value;
  const message = `Too much was written while topic "${name}" grew to check all of it for keys that were written to two partitions at once`;
  const note = complete ? undefined : warningEvent('GrowthPartlyChecked', message);
  return { growth: undefined, boundary: { ...boundary, overlappingKeys: keys }, note };
}

function releasing(it: Growing, view: GrowthView): GrowthStep {
  const { name, actual, growth } = it;
  if (growth.parked) {
    const running = runningGroup(it, view);
    if (running) return next(it, {}, stopping(running));
    const starts = actual.bounds.known ? actual.bounds.value.slice(0, growth.to).map((bounds) => bounds?.start) : [];
    if (starts.length < growth.to || starts.includes(undefined)) return { growth, finding: leaderless(name) };
    const rewinds = commits(it, view, (index, committed) =>
      committed > (starts[index] ?? 0) ? starts[index] : undefined,
    );
    if (rewinds.length > 0) return next(it, {}, 'putting the groups back', rewinds);
  }
  if (view.barrier.open) {
    const note = normalEvent('TopicGrown', `Released the new partitions of topic "${name}"`);
    return next(it, {}, 'releasing the new partitions', [{ ...hold(it, 'release'), note }]);
  }
  return growth.parked ? next(it, { parked: undefined }, 'starting the consumers') : finish(it);
}

export function continueGrowth(it: Growing): GrowthStep {
  const { broker, name, actual, growth } = it;
  const [topic, count] = [declared(it), actual.partitions.length];
  const accepted = topic?.growth === 'Unordered';
  if (growth.phase === 'Failed') {
    // Only the resource that manages the topic clears the failure. Its readers each accept it for themselves.
    const isKnown = topic && (accepted || isAccepted(it.observed.resource, additionId(actual, growth.to)));
    return { growth: isKnown ? undefined : growth };
  }
  // Until the partitions exist, it can be called off.
  const untouched =
    growth.phase === 'Pausing' && growth.heldUntil === undefined && !growth.parked && count === growth.from;
  if (untouched && (topic?.partitions !== growth.to || topic.growth !== 'Ordered')) return { growth: undefined };

  const view = broker.growths?.get(name);
  if (!view?.known && accepted && !growth.parked) return { growth: undefined };
  if (!view?.known) return { growth, finding: view && { ...findingOfBrokerProblem(view.problem), order: 'Unknown' } };
  if (growth.phase === 'Releasing') return releasing(it, view.value);
  if (accepted) return release(it);
  if (count !== growth.from && count !== growth.to) return release(it, { lapsed: true });
  return growth.phase === 'Pausing' ? pausing(it, view.value) : holding(it, view.value);
}
