/** Lays a consumer's options over what its pod says. */
import { consumerChoices, missing, type ConsumerOptions, type Ordering } from '../options.ts';
import { podOn } from '../pod.ts';

const ORDERINGS = ['Global', 'PerKey', 'None'];

export function consumerSettings(options: ConsumerOptions) {
  const choices = consumerChoices(options);
  const pod = podOn(choices.bootstrapServers);
  const topics = [choices.topic ?? pod.variables.OCG_TOPIC?.split(',') ?? missing('topic', 'OCG_TOPIC')].flat();
  const groupId = choices.groupId ?? pod.variables.OCG_GROUP_ID ?? missing('groupId', 'OCG_GROUP_ID');
  // A second consumer in the pod, on other topics or in another group, is not the pod's event type.
  const { OCG_TOPIC = topics.join(), OCG_GROUP_ID = groupId, OCG_PROFILE } = pod.variables;
  const own = OCG_TOPIC === topics.join() ? pod.variables : {};

  const ordering = choices.ordering ?? own.OCG_ORDERING ?? 'PerKey';
  if (!ORDERINGS.includes(ordering)) throw new TypeError(`OCG_ORDERING must be one of ${ORDERINGS.join(', ')}`);
  if (own.OCG_ORDERING === 'Global' && OCG_GROUP_ID === groupId && ordering !== 'Global')
    throw new TypeError("options.ordering would break the order of this pod's Global event type: remove it");
  if (choices.deadLetter && topics.includes(choices.deadLetter.topic))
    throw new TypeError('options.deadLetter.topic is also read: use another');

  const durable = (choices.profile ?? OCG_PROFILE) !== 'Available';
  const file = choices.profile ? {} : pod.settings;
  return {
    ...choices,
    ...{ pod, topics, groupId, ordering: ordering as Ordering },
    eventType: choices.skipOtherEventTypes ? (choices.eventType ?? own.OCG_EVENT_TYPE) : undefined,
    instanceId: (OCG_GROUP_ID === groupId ? own.OCG_GROUP_INSTANCE_ID : undefined) ?? null,
    concurrency: ordering === 'Global' ? 1 : choices.concurrency,
    readCommitted: (file['isolation.level'] ?? (durable ? 'read_committed' : '')) === 'read_committed',
    sessionTimeoutMs: choices.sessionTimeoutMs ?? Number(file['session.timeout.ms'] ?? (durable ? 15_000 : 45_000)),
    rebalanceTimeoutMs: Number(file['max.poll.interval.ms'] ?? (durable ? 300_000 : 600_000)),
    /** The least time between two commits. */
    commitGapMs: durable ? 25 : 5000,
  };
}

export type Settings = ReturnType<typeof consumerSettings>;
