/** What the old pods must finish before a hand-over, for each kind of change. */
import { hasOffsets } from '../../model/broker-model.ts';
import { findingOfBrokerProblem, stalled, waiting } from '../../model/finding.ts';
import type { FormerCluster } from '../../model/inquiry.ts';
import { claimFor, hasClaim } from '../claim.ts';
import { activeGrowth } from '../growth/history.ts';
import { isLeaving } from '../pods.ts';
import { changeKey, checkOrderingChange } from './key-change.ts';
import { changeSelection, dropsTypes } from './selection-change.ts';
import { awaitUnread, commandToAbandon, QUIET_MS, type Transfer, type Wait } from './transfer.ts';

const LOOK_EVERY_MS = 2000;

const markOf = ({ record }: Transfer, topic: string) => record.marks.find((it) => it.topic === topic)?.offsets;

function cannotSeeOldCluster(transfer: Transfer, why: string): Wait {
  const message = `the spec now means another cluster, and records may wait on the old one, ${transfer.from.cluster}, which the operator cannot check (${why}): its pods read on there, so once they have finished, run ${commandToAbandon(transfer)}`;
  return { finding: stalled('HandOverBlocked', message), needsPod: true };
}

/** The topic must be read to its end, and producers must have left it. */
function leaveTopic(transfer: Transfer, topic: string, former?: FormerCluster): Wait | undefined {
  const { situation, from } = transfer;
  const backlog = situation.observed.inquiries.ask({ ask: 'Backlog', groupId: from.group, topic, former });
  if (!backlog.known)
    return former
      ? cannotSeeOldCluster(transfer, backlog.problem.message)
      : { finding: findingOfBrokerProblem(backlog.problem) };

  const { records, written } = backlog.value;
  const isQuiet = written === 0 || situation.timers.lasted(`${topic} ends at ${written}`, QUIET_MS);
  if (records === 0 && isQuiet) return undefined;
  const where = `topic "${topic}"${former ? ' on the old cluster' : ''}`;
  const wait = awaitUnread(transfer, `the records of ${where}, until none has arrived for ${QUIET_MS / 1000} s`);
  return records > 0 ? wait : { finding: { ...wait.finding, kind: 'Waiting', reason: 'Draining' } };
}

function blockedOnOldCluster(transfer: Transfer, why: string): Wait {
  const message = `the spec now means another cluster, but ${why}: set the address back, change it again once the resource is ready, or run ${commandToAbandon(transfer)}`;
  return { finding: stalled('HandOverBlocked', message) };
}

/** The operator makes workloads and drives growths only on the cluster that the spec names. */
function leaveCluster(transfer: Transfer, topic: string, former: FormerCluster): Wait | undefined {
  const { situation, from } = transfer;
  const { observed, eventType, workload } = situation;
  const history = observed.inquiries.ask({ ask: 'History', topic, former });
  if (!history.known && history.problem.kind !== 'Denied')
    return cannotSeeOldCluster(transfer, history.problem.message);
  const growth = history.known ? history.value?.growth : undefined;
  if (growth && growth.phase !== 'Failed')
    return blockedOnOldCluster(transfer, `topic "${topic}" is still growing on the old one`);

  const wait = leaveTopic(transfer, topic, former);
  const claim = claimFor(observed.resource, eventType, from.cluster);
  const canDrain = eventType.scaleTargetRef ?? (workload && !isLeaving(workload) && hasClaim(workload, claim));
  return wait?.needsPod && wait.finding.reason === 'Draining' && !canDrain
    ? blockedOnOldCluster(transfer, `records wait in topic "${topic}" on the old one, where it has no workload yet`)
    : wait;
}

function readUpTo(transfer: Transfer, topic: string, to: number[], unread: string): Wait | undefined {
  const { situation, from } = transfer;
  if (hasOffsets(situation.observed.driver) && to.every((offset) => offset <= 0)) return undefined;
  const backlog = situation.observed.inquiries.ask({ ask: 'Backlog', groupId: from.group, topic, to });
  if (!backlog.known) return { finding: findingOfBrokerProblem(backlog.problem) };
  return backlog.value.records > 0 ? awaitUnread(transfer, unread) : undefined;
}

/** The new group may start further on than the old one has come. */
function changeGroup(transfer: Transfer, topic: string): Wait | undefined {
  const { from, to, next, target } = transfer;
  if (from.group === to.group) return undefined;
  const committed = target.group.committed.get(topic)?.map((offset) => offset ?? 0);
  const start = committed ?? (next.startFrom === 'Latest' ? markOf(transfer, topic) : undefined);
  return (
    start && readUpTo(transfer, topic, start, `the records of topic "${topic}" that group "${to.group}" would skip`)
  );
}

/** What was written for one ordering lies in other partitions than the next one needs. */
function changeOrdering(transfer: Transfer, topic: string): Wait | undefined {
  const { from, to, record } = transfer;
  const marks = markOf(transfer, topic) ?? [];
  const leavesKey = from.key !== undefined && to.ordering === 'PerKey';
  const gainsKey = from.ordering === 'PerKey' && to.key !== undefined;
  const gainsOrder = from.ordering === 'None' && to.ordering !== 'None';
  if (!(leavesKey || gainsKey || gainsOrder) || marks.length < 2) return undefined;
  const wait = readUpTo(transfer, topic, marks, `what topic "${topic}" held when its ordering changed`);
  if (gainsOrder || !hasOffsets(transfer.situation.observed.driver)) return wait;

  const overlap = checkOrderingChange(transfer, topic, marks);
  if (overlap.finding) return { finding: overlap.finding, oldKeyWaits: record.oldKeyWaits };
  return wait && { ...wait, oldKeyWaits: overlap.value.oldKeyWaits };
}

/** Where headers cannot be searched, a narrower `accepts` waits for the whole backlog. */
function narrowSelection(transfer: Transfer, topic: string): Wait | undefined {
  const { situation, from, to } = transfer;
  if (!dropsTypes(transfer)) return undefined;
  const marks = markOf(transfer, topic) ?? [];
  if (hasOffsets(situation.observed.driver)) return changeSelection(transfer, topic, marks);
  const isStated = from.accepts !== undefined || to.accepts !== undefined;
  return isStated ? readUpTo(transfer, topic, marks, `what topic "${topic}" held when accepts changed`) : undefined;
}

function keepTopic(transfer: Transfer, topic: string): Wait | undefined {
  const { situation, from, to, target } = transfer;
  const partitions = target.topics.get(topic)?.partitions.length ?? 1;
  const changesKey = from.key !== undefined && to.key !== undefined && from.key !== to.key && partitions > 1;
  const byKey = changesKey && (hasOffsets(situation.observed.driver) ? changeKey : leaveTopic)(transfer, topic);
  return byKey || (changeGroup(transfer, topic) ?? changeOrdering(transfer, topic) ?? narrowSelection(transfer, topic));
}

function waitsOf(transfer: Transfer): (Wait | undefined)[] {
  const { broker, from, to, record } = transfer;
  if (from.cluster !== to.cluster) {
    const { connection } = record;
    if (connection === undefined) return [cannotSeeOldCluster(transfer, 'its address is no longer known')];
    return from.topics.map((topic) => leaveCluster(transfer, topic, { cluster: from.cluster, connection }));
  }
  return from.topics.map((topic) => {
    const view = broker.topics.get(topic);
    if (view?.known && !view.value) return undefined;
    return to.topics.includes(topic) ? keepTopic(transfer, topic) : leaveTopic(transfer, topic);
  });
}

/** With `abandoned`, a person has accepted whatever is left unread. */
export function drain(transfer: Transfer, abandoned: boolean): Wait | undefined {
  const { observed, timers } = transfer.situation;
  // During a growth, a group's offsets may be parked past records that it has not read.
  const { from, to } = transfer;
  const growing = from.topics.find((topic) => from.cluster === to.cluster && activeGrowth(observed, topic));
  if (growing !== undefined)
    return { finding: waiting('Growing', `what it reads changes once topic "${growing}" has grown`) };
  if (abandoned) return undefined;

  const waits = waitsOf(transfer).filter((it) => it !== undefined);
  if (waits.length > 0) timers.reached(observed.now + LOOK_EVERY_MS);
  return waits.find(({ needsPod }) => needsPod) ?? waits.find(({ finding }) => finding.kind === 'Stalled') ?? waits[0];
}
