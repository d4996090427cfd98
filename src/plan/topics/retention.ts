/** A topic deletes records whether or not they have been read. This holds a change that would, and warns before time does. */
import { allVersions, groupIdOf, topicsOf } from '../../api/resource.ts';
import { storedEventType } from '../../api/status.ts';
import type { Step } from '../../model/action.ts';
import type { TopicView } from '../../model/broker-view.ts';
import type { ConfigValues } from '../../model/config-values.ts';
import type { RetentionLimits } from '../../model/driver-policy.ts';
import { findingOfBrokerProblem, stalled, waiting, type Finding } from '../../model/finding.ts';
import type { BacklogReply } from '../../model/inquiry.ts';
import type { Observation } from '../../model/observation.ts';
import { counted } from '../../model/wording.ts';
import { acceptCommand, isAccepted, occurrenceId } from '../acceptance.ts';
import type { EventTypeContext, Source } from '../event-type-context.ts';
import { onCluster } from '../growth/readers.ts';
import { valuesOf } from './config.ts';
import type { TopicContext } from './topic-context.ts';

/** Unread records are in danger once they have used up this share of what the topic keeps. */
const DANGER_SHARE = 0.5;
/** A consumer that keeps up commits within this time, and then its records are not worth looking into. */
export const KEEPS_UP_SECONDS = 15;
const REVIEW_HOLD_MS = 5000;
const REVIEW_SIZE_MS = 30_000;

export const retentionOf = ({ driver }: Observation, { config }: TopicView) =>
  config?.known ? driver.retentionOf(valuesOf(config.value)) : undefined;

const isInDanger = ({ records, oldest, bytes }: BacklogReply, limits: RetentionLimits, now: number) =>
  records > 0 && (now - (oldest ?? now) >= DANGER_SHARE * limits.ms || bytes >= DANGER_SHARE * limits.bytes);

/** All records of a Global event type with `key` have that one key, so compaction would keep only the last. */
export function compactedGlobalKey(observed: Observation, topic: string, config: ConfigValues): Finding | undefined {
  if (!observed.driver.retentionOf(config).compacts) return undefined;
  const victim = onCluster(observed, observed.broker.value?.cluster.id)
    .flatMap(({ spec }) => allVersions(spec))
    .find((it) => it.key !== undefined && topicsOf(it).includes(topic));
  const message = `compacting topic "${topic}" would delete all but the last record of Global event type "${victim?.name ?? ''}", since they share one key: set cleanup.policy to delete, or give it another topic`;
  return victim && stalled('GlobalKeyCompacted', message);
}

/** Only the limits that the change makes tighter. */
const tightened = (before: RetentionLimits, after: RetentionLimits): RetentionLimits => ({
  ms: after.ms < before.ms ? after.ms : Infinity,
  bytes: after.bytes < before.bytes ? after.bytes : Infinity,
  compacts: after.compacts && !before.compacts,
});

/** Those that read the topic, or will after a hand-over. `from` is where one begins that starts at the latest record. */
function waitingReaders(observed: Observation, clusterId: string, topic: string) {
  return onCluster(observed, clusterId).flatMap((resource) =>
    resource.spec.eventTypes.flatMap((running) => {
      const eventType = [running, running.next].find((it) => it && topicsOf(it).includes(topic));
      const status = storedEventType(resource.status, running.name);
      const isLatest = eventType?.startFrom === 'Latest';
      if (!eventType || (isLatest && !status?.reads)) return [];
      const mark = status?.handOver?.marks.find((it) => it.topic === topic);
      const from = isLatest && eventType !== running ? mark?.offsets : undefined;
      return [{ groupId: groupIdOf(resource, eventType), status, from }];
    }),
  );
}

function recordsAtRisk(
  { observed, broker, topic }: TopicContext,
  limits: RetentionLimits,
  changes: ConfigValues,
): Finding | undefined {
  const { resource, now } = observed;
  const id = occurrenceId(resource.metadata.uid, resource.metadata.generation, topic.name, changes);
  if (isAccepted(resource, id)) return undefined;

  for (const { groupId, status, from } of waitingReaders(observed, broker.cluster.id, topic.name)) {
    const backlog = observed.inquiries.ask({ ask: 'Backlog', groupId, topic: topic.name, from, thorough: true });
    if (!backlog.known) return findingOfBrokerProblem(backlog.problem);
    const { records, oldest = now } = backlog.value;
    const keepsUp = Boolean(status?.readyReplicas) && now - oldest < 1000 * KEEPS_UP_SECONDS;
    if (!isInDanger(backlog.value, limits, now) && !(limits.compacts && records > 0 && !keepsUp)) continue;
    // The count is taken from status, since a count that changed at every look would be written at every look.
    const waitingRecords = status?.lag ? `up to ${counted(status.lag, 'record')}` : 'records';
    const message = `changing ${Object.keys(changes).join(', ')} of topic "${topic.name}" could delete ${waitingRecords} that group "${groupId}" has not read, so its config stays: let that group catch up, undo the change, or run ${acceptCommand(resource, id)}`;
    return stalled('RecordsAtRisk', message);
  }
  return undefined;
}

/** Passes the step on, unless it would make the topic delete records that an event type has yet to read. */
export function unlessItDeletes(subject: TopicContext, step: Step): Step & { reviewAt?: number } {
  const { observed, topic, actual } = subject;
  const action = step.actions?.find((it) => it.do === 'Configure');
  if (!action || !actual.config?.known) return step;
  const present = valuesOf(actual.config.value);
  const changes = Object.fromEntries(Object.entries(action.changes).map(([key, value]) => [key, value ?? '']));
  const limits = tightened(
    observed.driver.retentionOf(present),
    observed.driver.retentionOf({ ...present, ...changes }),
  );
  if (limits.ms === Infinity && limits.bytes === Infinity && !limits.compacts) return step;

  const finding =
    (limits.compacts ? compactedGlobalKey(observed, topic.name, changes) : undefined) ??
    recordsAtRisk(subject, limits, changes);
  return finding ? { finding, reviewAt: observed.now + REVIEW_HOLD_MS } : step;
}

export function retentionNear(
  { observed, advice, timers }: EventTypeContext,
  { claim, topics }: Source,
): Finding | undefined {
  if (!advice?.lag || (advice.lagSeconds ?? Infinity) < KEEPS_UP_SECONDS) return undefined;
  for (const [topic, view] of topics) {
    const limits = retentionOf(observed, view);
    if (!limits || (limits.ms === Infinity && limits.bytes === Infinity)) continue;
    // The oldest record may wait in a partition with a small backlog, which only a thorough look finds.
    const thorough = 1000 * (advice.lagSeconds ?? 0) >= DANGER_SHARE * limits.ms;
    const backlog = observed.inquiries.ask({ ask: 'Backlog', groupId: claim.group, topic, thorough });
    if (!backlog.known || backlog.value.records === 0) continue;
    if (isInDanger(backlog.value, limits, observed.now)) {
      timers.reached(observed.now + REVIEW_SIZE_MS);
      const message = `its unread records have used up half of what topic "${topic}" retains, and will be deleted unread: raise the topic's retention, or let the consumers catch up`;
      return waiting('RetentionNear', message);
    }
    const oldest = Math.min(backlog.value.oldest ?? Infinity, observed.now - 1000 * (advice.lagSeconds ?? 0));
    timers.reached(Math.max(observed.now + REVIEW_HOLD_MS, oldest + DANGER_SHARE * limits.ms));
    if (limits.bytes < Infinity) timers.reached(observed.now + REVIEW_SIZE_MS);
  }
  return undefined;
}

/** Nothing shows what compaction has removed, so a backlog under a Global key counts as harmed once it was exposed to it. */
export function reportCompaction({ observed, eventType, stored, incidents }: EventTypeContext, source: Source): void {
  const [topic, view] = [...source.topics][0] ?? [];
  if (eventType.key === undefined || !topic || !view || !retentionOf(observed, view)?.compacts) return;
  const keepsUp = Boolean(stored?.readyReplicas) && (stored?.lagSeconds ?? 0) < KEEPS_UP_SECONDS;
  if (!stored?.reads || !stored.lag || keepsUp) return;
  const earlier = incidents.of(eventType.name).find(({ reason }) => reason === 'GlobalKeyCompacted');
  incidents.raise({
    id: earlier?.id ?? occurrenceId(source.claim.group, view.id, source.group.committed.get(topic), 'compacted'),
    reason: 'GlobalKeyCompacted',
    eventType: eventType.name,
    records: stored.lag,
    message: `up to ${counted(stored.lag, 'record')} with its key waited while topic "${topic}" was compacted, and may have been deleted: set cleanup.policy to delete, restore what you can, then run`,
  });
}
