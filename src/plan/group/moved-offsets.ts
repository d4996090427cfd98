/**
 * Offsets can be moved or deleted only while a group has no members. So status remembers where a stopped group was, and no
 * pod starts on offsets that would make it skip records.
 */
import type { EventTypeState, TopicOffsets } from '../../api/event-type-state.ts';
import { noTopicId, type GroupOffsets, type PartitionBounds } from '../../api/facts.ts';
import { isAccepted, occurrenceId } from '../acceptance.ts';
import { warning, type Step } from '../action.ts';
import { holds } from '../claim.ts';
import { waiting, type Finding } from '../finding.ts';
import { activeGrowth } from '../growth/history.ts';
import { hasPods, type Situation, type Source } from '../situation.ts';
import { isExternal } from '../size.ts';
import { counted } from '../wording.ts';
import { lostOffsets } from './lost-offsets.ts';
import { dueOffsets } from './start-offsets.ts';

/** A pod's last commit may land after the offsets were read, and before the pod was seen to be gone. */
const SETTLE_MS = 2000;
/** Status must stay far below the size limit of an object. */
const MOST_PARTITIONS = 1200;

const RUNNING = { stoppedAt: undefined, movedBy: undefined };

export interface OffsetsPlan extends Step {
  state: Pick<EventTypeState, 'stoppedAt' | 'movedBy' | 'rewindTime'>;
  startBlockedBy?: Finding | undefined;
}

interface Partition {
  topic: string;
  index: number;
  bounds: PartitionBounds;
  committed: number | undefined;
  /** Where the group was when its pods stopped. */
  stoppedAt: number | undefined;
}

/** `undefined` if the bounds of any partition are not known. */
function partitionsOf({ stored }: Situation, { topics, group }: Source): Partition[] | undefined {
  const partitions: Partition[] = [];
  for (const [topic, { id, bounds }] of topics) {
    if (!bounds.known) return undefined;
    // Without topic ids, offsets that are gone may have gone with their topic, and must not be put back on its successor.
    const mayBeAnother = id === noTopicId && !group.committed.has(topic);
    const remembered =
      stored?.stoppedAt?.find((it) => it.topic === topic && it.id === id && !mayBeAnother)?.offsets ?? [];
    for (const [index, own] of bounds.value.entries()) {
      if (!own) return undefined;
      const stoppedAt = (remembered[index] ?? -1) >= 0 ? remembered[index] : undefined;
      partitions.push({ topic, index, bounds: own, committed: group.committed.get(topic)?.[index], stoppedAt });
    }
  }
  return partitions;
}

function offsetsOf(partitions: Partition[], pick: (partition: Partition) => number | undefined): GroupOffsets {
  const offsets: GroupOffsets = new Map();
  for (const partition of partitions) {
    const list = offsets.get(partition.topic) ?? [];
    while (list.length < partition.index) list.push(undefined);
    list[partition.index] = pick(partition);
    offsets.set(partition.topic, list);
  }
  return offsets;
}

/** Where an autoscaler of the user's starts pods, the operator may not see that one has run. */
function isStopped(situation: Situation, { claim }: Source): boolean {
  const { observed, eventType, stored } = situation;
  if (!stored?.reads || hasPods(situation) || (isExternal(eventType) && !eventType.paused)) return false;
  return !claim.topics.some((topic) => activeGrowth(observed, topic));
}

/** The operator itself joins an idle group for a moment, and takes no partition. */
const hasReader = ({ census }: Source) => census.present.some(({ assignment }) => assignment.length > 0);

const isBeyondEnd = ({ committed = 0, bounds }: Partition) => committed > bounds.end;
const canGoBack = ({ stoppedAt = Infinity, bounds }: Partition) => stoppedAt <= bounds.end;

/** Such an offset is from another log, as after mirroring, so nobody knows which of these records were handled. */
function reportBeyondEnd({ eventType, incidents }: Situation, { claim, topics }: Source, beyond: Partition[]): void {
  const records = beyond.reduce((total, { bounds }) => total + bounds.end - bounds.start, 0);
  const [first] = beyond;
  if (!first || records === 0) return;
  const { topic, index, committed = 0 } = first;
  // A consumer may commit several such offsets before it finds out.
  const earlier = incidents.of(eventType.name).find(({ reason }) => reason === 'OffsetOutOfRange');
  incidents.raise({
    id: earlier?.id ?? occurrenceId(claim.group, topics.get(topic)?.id, index, committed),
    reason: 'OffsetOutOfRange',
    eventType: eventType.name,
    records,
    message: `group "${claim.group}" was at offset ${committed}, past the end of partition ${index} of topic "${topic}", so it reads again from the start, and may repeat records: check where that offset came from, then run`,
  });
}

/** Puts back offsets that are gone, or that lie beyond the end of the log, where a group would sleep through records. */
function repair(situation: Situation, source: Source, partitions: Partition[]): Step | undefined {
  const { claim, group, census } = source;
  const beyond = partitions.filter(isBeyondEnd);
  const broken = [...beyond, ...partitions.filter((it) => it.committed === undefined && canGoBack(it))];
  if (broken.length === 0) return undefined;
  reportBeyondEnd(
    situation,
    source,
    beyond.filter((it) => !canGoBack(it)),
  );

  // A consumer that runs finds out by itself.
  if (census.present.length > 0) return undefined;
  if (group.members.length > 0) {
    const message = `the offsets of group "${claim.group}" are gone or out of range, and cannot be put back while it has other members: stop them once`;
    return { finding: waiting('GroupInUse', message) };
  }
  const offsets = offsetsOf(
    broken.toSorted((a, b) => a.index - b.index),
    (it) => (canGoBack(it) ? it.stoppedAt : it.bounds.start),
  );
  const message = `Put back ${counted(broken.length, 'offset')} of group "${claim.group}" that had gone, or lay past the end of the log`;
  return {
    actions: [{ do: 'Commit', groupId: claim.group, offsets, note: warning('OffsetsRestored', message) }],
    finding: waiting('Starting', `putting back the offsets of group "${claim.group}"`),
  };
}

/** Records that retention has deleted since then still count: nothing else would report them. */
const skippedIn = ({ committed = 0, stoppedAt = Infinity }: Partition) => Math.max(0, committed - stoppedAt);

function reportSkipped({ observed, eventType, incidents }: Situation, { claim }: Source, partitions: Partition[]) {
  const moved = partitions.filter((it) => skippedIn(it) > 0);
  const id = occurrenceId(
    claim.group,
    moved.map(({ topic, index, stoppedAt, committed }) => [topic, index, stoppedAt, committed]),
  );
  const [first] = moved;
  if (!first || isAccepted(observed.resource, id)) return undefined;
  const records = moved.reduce((total, it) => total + skippedIn(it), 0);
  const incident = {
    id,
    reason: 'OffsetsMoved',
    eventType: eventType.name,
    records,
    message: `while it had no pods, someone moved group "${claim.group}" past ${counted(records, 'unread record')}, first from offset ${first.stoppedAt ?? 0} of partition ${first.index} of topic "${first.topic}", so no pod starts: move the offsets back or, to skip those records, run`,
  };
  incidents.raise(incident);
  return incidents.all.find((it) => it.id === id);
}

/** Some tools move offsets by joining the group. What one has done is judged once it has left, and no pod starts before. */
function besideVisitor({ stored }: Situation, { claim }: Source, partitions: Partition[]): OffsetsPlan {
  const message = `another client is in group "${claim.group}", and its offsets have moved since the pods stopped: stop that client`;
  // A move back is judged only then too, since that is what withdraws the report.
  const hasMoved = stored?.movedBy !== undefined || partitions.some((it) => skippedIn(it) > 0);
  return { state: {}, startBlockedBy: hasMoved ? waiting('GroupInUse', message) : undefined };
}

function remembered({ topics }: Source, partitions: Partition[]): TopicOffsets[] {
  return Array.from(
    offsetsOf(partitions, ({ committed }) => committed),
    ([topic, offsets]) => ({ topic, id: topics.get(topic)?.id ?? '', offsets: offsets.map((offset) => offset ?? -1) }),
  );
}

/** After a hand-over, offsets that someone has set before the first pod are held against where it was to start. */
function withDueOffsets(situation: Situation, { claim, group, topics }: Source): Situation {
  const { stored, workload } = situation;
  if (workload && holds(workload, claim)) return situation;
  const due = (dueOffsets(situation).value ?? []).flatMap(({ topic, id, offsets, unset }) => {
    const view = topics.get(topic);
    const committed = group.committed.get(topic);
    if (!unset || !view || !committed || ![view.id, ''].includes(id)) return [];
    if (stored?.stoppedAt?.some((it) => it.topic === topic)) return [];
    return [{ topic, id: view.id, offsets: committed.map((it = -1, at) => Math.min(it, offsets[at] ?? 0)) }];
  });
  if (!stored || due.length === 0) return situation;
  return { ...situation, stored: { ...stored, stoppedAt: [...(stored.stoppedAt ?? []), ...due] } };
}

export const guardOffsets = (situation: Situation, source: Source) => guard(withDueOffsets(situation, source), source);

function guard(situation: Situation, source: Source): OffsetsPlan {
  const { observed, stored, incidents, timers } = situation;
  const all = observed.platform.hasOffsets ? partitionsOf(situation, source) : [];
  if (!all) {
    const unknown = waiting('NoLeader', 'its offsets cannot be checked while a partition has no leader');
    const mustCheck = stored?.stoppedAt !== undefined && !hasPods(situation);
    return mustCheck ? { state: {}, startBlockedBy: unknown } : { state: RUNNING };
  }
  const stopped = isStopped(situation, source) && all.length > 0 && all.length <= MOST_PARTITIONS;
  const partitions = stopped ? all : all.map((it) => ({ ...it, stoppedAt: undefined }));
  // A growth parks offsets and puts them back itself.
  const outsideGrowth = partitions.filter(({ topic }) => !activeGrowth(observed, topic));
  const repairing = repair(situation, source, outsideGrowth);
  if (repairing) return { ...repairing, state: stopped ? {} : RUNNING, startBlockedBy: repairing.finding };
  if (!stopped) return { state: RUNNING };
  if (hasReader(source)) return besideVisitor(situation, source, partitions);

  const present = remembered(source, partitions);
  const cannotPutBack = !stored?.stoppedAt || [...source.topics.values()].some(({ id }) => id === noTopicId);
  const lost = cannotPutBack ? lostOffsets(situation, source) : undefined;
  if (lost) return { state: {}, finding: lost, startBlockedBy: lost };
  if (!stored?.stoppedAt) {
    return { state: { stoppedAt: timers.lasted(occurrenceId(present), SETTLE_MS) ? present : undefined } };
  }

  const skipped = reportSkipped(situation, source, partitions);
  // Nothing is lost until a pod starts, so moving the offsets back withdraws the report.
  const isSameInput = stored.stoppedAt.every(({ topic }) => source.topics.has(topic));
  if (isSameInput && stored.movedBy !== undefined && stored.movedBy !== skipped?.id) incidents.withdraw(stored.movedBy);
  if (skipped)
    return {
      state: { stoppedAt: stored.stoppedAt, movedBy: skipped.id },
      startBlockedBy: incidents.findingOf(skipped),
    };

  const rewound = partitions.some(({ committed = Infinity, stoppedAt = 0 }) => committed < stoppedAt);
  // Once a pod runs, the move can no longer be seen. So status must have it first, or a crash in between would lose it.
  const isUnstored = rewound || (isSameInput && stored.movedBy !== undefined);
  const storing = waiting('Starting', `noting that the offsets of group "${source.claim.group}" were moved`);
  return {
    startBlockedBy: isUnstored ? storing : undefined,
    state: {
      stoppedAt: present,
      movedBy: undefined,
      ...(rewound && { rewindTime: new Date(observed.now).toISOString() }),
    },
  };
}
