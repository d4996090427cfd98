/**
 * Resolves a consumer's settings from its options, its pod's configuration and its profile, in that order of
 * precedence.
 */
import { CLIENT_PROFILES } from '../../api/client-profiles.ts';
import { ANY_EVENT_TYPE } from '../../api/event-types-file.ts';
import { ORDERINGS } from '../../api/names.ts';
import {
  parseConsumerOptions,
  throwMissingOption,
  type ConsumerOptions,
  type ParsedConsumerOptions,
} from '../options.ts';
import { readPodConfig } from '../pod.ts';

/** The Durable profile commits almost at once, so that a crash repeats few records. */
export const DURABLE_COMMIT_INTERVAL_MS = 25;
/** The Available profile commits at the default interval of Java and librdkafka. */
const AVAILABLE_COMMIT_INTERVAL_MS = 5000;

/** Returns the event types to handle, if the options or the spec list them. All other types are then skipped. */
function acceptedTypes(
  parsed: ParsedConsumerOptions,
  { OCG_ACCEPTS, OCG_EVENT_TYPE }: NodeJS.ProcessEnv,
): string[] | undefined {
  const { accepts, eventType, skipOtherEventTypes } = parsed;
  if (skipOtherEventTypes === false) return [ANY_EVENT_TYPE];
  if (accepts) return accepts;
  if (eventType !== undefined && eventType !== OCG_EVENT_TYPE) return [eventType];
  if (OCG_ACCEPTS !== undefined) return OCG_ACCEPTS.split(',');
  return skipOtherEventTypes && OCG_EVENT_TYPE ? [OCG_EVENT_TYPE] : undefined;
}

export function consumerSettings(options: ConsumerOptions) {
  const parsed = parseConsumerOptions(options);
  const pod = readPodConfig(parsed.bootstrapServers);
  const topics = [
    parsed.topic ?? pod.variables.OCG_TOPIC?.split(',') ?? throwMissingOption('topic', 'OCG_TOPIC'),
  ].flat();
  const groupId = parsed.groupId ?? pod.variables.OCG_GROUP_ID ?? throwMissingOption('groupId', 'OCG_GROUP_ID');
  // The pod's event type does not apply to a second consumer in the pod that reads other topics or uses another group.
  const { OCG_TOPIC = topics.join(), OCG_GROUP_ID = groupId, OCG_PROFILE } = pod.variables;
  const ownVariables = OCG_TOPIC === topics.join() ? pod.variables : {};

  const ordering = ORDERINGS.find((it) => it === (parsed.ordering ?? ownVariables.OCG_ORDERING ?? 'PerKey'));
  if (!ordering) throw new TypeError(`OCG_ORDERING must be one of ${ORDERINGS.join(', ')}`);
  if (ownVariables.OCG_ORDERING === 'Global' && OCG_GROUP_ID === groupId && ordering !== 'Global')
    throw new TypeError("options.ordering would break the order of this pod's Global event type: remove it");
  if (parsed.deadLetter && topics.includes(parsed.deadLetter.topic))
    throw new TypeError('options.deadLetter.topic is also read: use another');

  const durable = (parsed.profile ?? OCG_PROFILE) !== 'Available';
  const { isolation, session, interval } = CLIENT_PROFILES[durable ? 'Durable' : 'Available'];
  const fileSettings = parsed.profile ? {} : pod.settings;
  return {
    ...parsed,
    pod,
    topics,
    groupId,
    ordering,
    accepts: acceptedTypes(parsed, ownVariables),
    podEventType: ownVariables.OCG_EVENT_TYPE,
    instanceId: (OCG_GROUP_ID === groupId ? ownVariables.OCG_GROUP_INSTANCE_ID : undefined) ?? null,
    concurrency: ordering === 'Global' ? 1 : parsed.concurrency,
    readCommitted: (fileSettings['isolation.level'] ?? isolation) === 'read_committed',
    sessionTimeoutMs: parsed.sessionTimeoutMs ?? Number(fileSettings['session.timeout.ms'] ?? session),
    rebalanceTimeoutMs: Number(fileSettings['max.poll.interval.ms'] ?? interval),
    minCommitIntervalMs: durable ? DURABLE_COMMIT_INTERVAL_MS : AVAILABLE_COMMIT_INTERVAL_MS,
  };
}

export type ConsumerSettings = ReturnType<typeof consumerSettings>;
