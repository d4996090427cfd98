/**
 * Protects unread records from retention and compaction, which delete records whether or not they have been read. It
 * blocks a change of config that would delete some, and warns when a backlog comes near the topic's limits.
 */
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
import { acceptCommand, COMMAND_NOT_YET_KNOWN, isAccepted, occurrenceId } from '../acceptance.ts';
import type { EventTypeContext, ObservedInput } from '../event-type-context.ts';
import { resourcesOnCluster } from '../growth/readers.ts';
import { valuesOf } from './config.ts';
import type { TopicContext } from './topic-context.ts';

/** Unread records are in danger once they have used up this share of the time or size that the topic retains. */
const DANGER_SHARE = 0.5;
/** A consumer that keeps up commits within this time, so a backlog that is younger is not worth examining. */
export const KEEPS_UP_SECONDS = 15;
/** A blocked change of config is checked again after this time. The age of a backlog is checked no more often. */
const RECHECK_MS = 5000;
/**
 * How often a backlog is checked against a size limit, or once it is in danger. Neither can be foreseen from the clock.
 */
const SLOW_RECHECK_MS = 30_000;

export const retentionOf = ({ driver }: Observation, { config }: TopicView) =>
  config?.known ? driver.retentionOf(valuesOf(config.value)) : undefined;

function isInDanger({ records, oldest, bytes }: BacklogReply, limits: RetentionLimits, now: number): boolean {
  const ageMs = now - (oldest ?? now);
  return records > 0 && (ageMs >= DANGER_SHARE * limits.ms || bytes >= DANGER_SHARE * limits.bytes);
}

/** All records of a Global event type with `key` have that one key, so compaction would keep only the last. */
export function compactedGlobalKey(observed: Observation, topic: string, config: ConfigValues): Finding | undefined {
  if (!observed.driver.retentionOf(config).compacts) return undefined;
  const keyed = resourcesOnCluster(observed, observed.broker.value?.cluster.id)
    .flatMap(({ spec }) => allVersions(spec))
    .find((it) => it.key !== undefined && topicsOf(it).includes(topic));
  const message = `compacting topic "${topic}" would delete all but the last record of Global event type "${keyed?.name ?? ''}", since they share one key: set cleanup.policy to delete, or give it another topic`;
  return keyed && stalled('GlobalKeyCompacted', message);
}

/** Keeps only the limits that a change makes tighter. The others become unlimited. */
const tightened = (before: RetentionLimits, after: RetentionLimits): RetentionLimits => ({
  ms: after.ms < before.ms ? after.ms : Infinity,
  bytes: after.bytes < before.bytes ? after.bytes : Infinity,
  compacts: after.compacts && !before.compacts,
});

/**
 * The groups that read the topic, or will after a hand-over. For one that will start at the latest record, `from` says
 * where that was at the time of the edit.
 */
function currentAndFutureReaders(observed: Observation, clusterId: string, topic: string) {
  return resourcesOnCluster(observed, clusterId).flatMap((resource) =>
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
  { observed, broker, topic, isPreview }: TopicContext,
  limits: RetentionLimits,
  changes: ConfigValues,
): Finding | undefined {
  const { resource, now } = observed;
  const id = occurrenceId(resource.metadata.uid, resource.metadata.generation, topic.name, changes);
  if (isAccepted(resource, id)) return undefined;

  for (const { groupId, status, from } of currentAndFutureReaders(observed, broker.cluster.id, topic.name)) {
    const backlog = observed.inquiries.ask({ ask: 'Backlog', groupId, topic: topic.name, from, thorough: true });
    if (!backlog.known) return findingOfBrokerProblem(backlog.problem);
    const { records, oldest = now } = backlog.value;
    const keepsUp = Boolean(status?.readyReplicas) && now - oldest < 1000 * KEEPS_UP_SECONDS;
    const mayBeCompacted = limits.compacts && records > 0 && !keepsUp;
    if (!isInDanger(backlog.value, limits, now) && !mayBeCompacted) continue;
    // The count is taken from status, because a count that changed in every plan would cause a write in every plan.
    const unread = status?.lag ? `up to ${counted(status.lag, 'record')}` : 'records';
    const command = isPreview ? COMMAND_NOT_YET_KNOWN : acceptCommand(resource, id);
    const message = `changing ${Object.keys(changes).join(', ')} of topic "${topic.name}" could delete ${unread} that group "${groupId}" has not read, so its config stays: let that group catch up, undo the change, or run ${command}`;
    return stalled('RecordsAtRisk', message);
  }
  return undefined;
}

/**
 * Returns the step, or a finding in its place if it would make the topic delete records that an event type has yet to
 * read.
 */
export function blockIfDeletesUnread(context: TopicContext, step: Step): Step & { requeueAt?: number } {
  const { observed, topic, actual } = context;
  const { driver } = observed;
  const action = step.actions?.find((it) => it.do === 'Configure');
  if (!action || !actual.config?.known) return step;
  const current = valuesOf(actual.config.value);
  const changes = Object.fromEntries(Object.entries(action.changes).map(([key, value]) => [key, value ?? '']));
  const limits = tightened(driver.retentionOf(current), driver.retentionOf({ ...current, ...changes }));
  if (limits.ms === Infinity && limits.bytes === Infinity && !limits.compacts) return step;

  const compactedKey = limits.compacts ? compactedGlobalKey(observed, topic.name, changes) : undefined;
  const finding = compactedKey ?? recordsAtRisk(context, limits, changes);
  return finding ? { finding, requeueAt: observed.now + RECHECK_MS } : step;
}

/** Warns when the event type's backlog is in danger. Otherwise it asks for a plan at the time when it could be. */
export function retentionNear(
  { observed, recommendation, timers }: EventTypeContext,
  { claim, topics }: ObservedInput,
): Finding | undefined {
  if (!recommendation?.lag || (recommendation.lagSeconds ?? Infinity) < KEEPS_UP_SECONDS) return undefined;
  const lagMs = 1000 * (recommendation.lagSeconds ?? 0);
  for (const [topic, view] of topics) {
    const limits = retentionOf(observed, view);
    if (!limits || (limits.ms === Infinity && limits.bytes === Infinity)) continue;
    // The oldest record may wait in a partition with a small backlog, which only a thorough search finds.
    const thorough = lagMs >= DANGER_SHARE * limits.ms;
    const backlog = observed.inquiries.ask({ ask: 'Backlog', groupId: claim.group, topic, thorough });
    if (!backlog.known || backlog.value.records === 0) continue;
    if (isInDanger(backlog.value, limits, observed.now)) {
      timers.planAgainAt(observed.now + SLOW_RECHECK_MS);
      const message = `its unread records have used up half of what topic "${topic}" retains, and will be deleted unread: raise the topic's retention, or let the consumers catch up`;
      return waiting('RetentionNear', message);
    }
    const oldest = Math.min(backlog.value.oldest ?? Infinity, observed.now - lagMs);
    timers.planAgainAt(Math.max(observed.now + RECHECK_MS, oldest + DANGER_SHARE * limits.ms));
    if (limits.bytes < Infinity) timers.planAgainAt(observed.now + SLOW_RECHECK_MS);
  }
  return undefined;
}

/**
 * Raises an incident if a Global event type with a key has had a backlog on a compacted topic. Nothing shows which
 * records compaction has removed, so the whole backlog counts as possibly lost.
 */
export function reportCompaction(
  { observed, eventType, stored, incidents }: EventTypeContext,
  input: ObservedInput,
): void {
  const [topic, view] = [...input.topics][0] ?? [];
  if (eventType.key === undefined || !topic || !view || !retentionOf(observed, view)?.compacts) return;
  const keepsUp = Boolean(stored?.readyReplicas) && (stored?.lagSeconds ?? 0) < KEEPS_UP_SECONDS;
  if (!stored?.reads || !stored.lag || keepsUp) return;
  const earlier = incidents.of(eventType.name).find(({ reason }) => reason === 'GlobalKeyCompacted');
  incidents.raise({
    id: earlier?.id ?? occurrenceId(input.claim.group, view.id, input.group.committed.get(topic), 'compacted'),
    reason: 'GlobalKeyCompacted',
    eventType: eventType.name,
    records: stored.lag,
    message: `up to ${counted(stored.lag, 'record')} with its key waited while topic "${topic}" was compacted, and may have been deleted: set cleanup.policy to delete, restore what you can, then run`,
  });
}
