/** Lays a consumer's options over what its pod says. */
import { CLIENT_PROFILES } from '../../api/client-profiles.ts';
import { ANY_EVENT_TYPE } from '../../api/event-types-file.ts';
import { ORDERINGS } from '../../api/names.ts';
import { consumerChoices, missing, type ConsumerChoices, type ConsumerOptions } from '../options.ts';
import { podOn } from '../pod.ts';

/** The event types to handle, if the options or the spec have said so. All others are then skipped. */
function statedTypes(
  choices: ConsumerChoices,
  { OCG_ACCEPTS, OCG_EVENT_TYPE }: NodeJS.ProcessEnv,
): string[] | undefined {
  const { accepts, eventType, skipOtherEventTypes } = choices;
  if (skipOtherEventTypes === false) return [ANY_EVENT_TYPE];
  if (accepts) return accepts;
  if (eventType !== undefined && eventType !== OCG_EVENT_TYPE) return [eventType];
  return OCG_ACCEPTS?.split(',') ?? (skipOtherEventTypes && OCG_EVENT_TYPE ? [OCG_EVENT_TYPE] : undefined);
}

export function consumerSettings(options: ConsumerOptions) {
  const choices = consumerChoices(options);
  const pod = podOn(choices.bootstrapServers);
  const topics = [choices.topic ?? pod.variables.OCG_TOPIC?.split(',') ?? missing('topic', 'OCG_TOPIC')].flat();
  const groupId = choices.groupId ?? pod.variables.OCG_GROUP_ID ?? missing('groupId', 'OCG_GROUP_ID');
  // A second consumer in the pod, on other topics or in another group, is not the pod's event type.
  const { OCG_TOPIC = topics.join(), OCG_GROUP_ID = groupId, OCG_PROFILE } = pod.variables;
  const own = OCG_TOPIC === topics.join() ? pod.variables : {};

  const ordering = ORDERINGS.find((it) => it === (choices.ordering ?? own.OCG_ORDERING ?? 'PerKey'));
  if (!ordering) throw new TypeError(`OCG_ORDERING must be one of ${ORDERINGS.join(', ')}`);
  if (own.OCG_ORDERING === 'Global' && OCG_GROUP_ID === groupId && ordering !== 'Global')
    throw new TypeError("options.ordering would break the order of this pod's Global event type: remove it");
  if (choices.deadLetter && topics.includes(choices.deadLetter.topic))
    throw new TypeError('options.deadLetter.topic is also read: use another');

  const durable = (choices.profile ?? OCG_PROFILE) !== 'Available';
  const { isolation, session, interval } = CLIENT_PROFILES[durable ? 'Durable' : 'Available'];
  const file = choices.profile ? {} : pod.settings;
  return {
    ...choices,
    ...{ pod, topics, groupId, ordering },
    accepts: statedTypes(choices, own),
    podEventType: own.OCG_EVENT_TYPE,
    instanceId: (OCG_GROUP_ID === groupId ? own.OCG_GROUP_INSTANCE_ID : undefined) ?? null,
    concurrency: ordering === 'Global' ? 1 : choices.concurrency,
    readCommitted: (file['isolation.level'] ?? isolation) === 'read_committed',
    sessionTimeoutMs: choices.sessionTimeoutMs ?? Number(file['session.timeout.ms'] ?? session),
    rebalanceTimeoutMs: Number(file['max.poll.interval.ms'] ?? interval),
    /** The least time between two commits. */
    commitGapMs: durable ? 25 : 5000,
  };
}

export type Settings = ReturnType<typeof consumerSettings>;
