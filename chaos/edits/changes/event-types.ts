/** Event types come and go. */
import { CLIENT_SETTINGS, groupOf, newEventType, podSpec, type EventType, type Feed } from '../model.ts';
import type { Round } from '../round.ts';
import { editUnderBacklog, type Change } from './change.ts';

const deploymentPath = ({ model }: Round, { id }: EventType) =>
  `/apis/apps/v1/namespaces/${model.namespace}/deployments/${id}`;

/** The suffix keeps one id from being the beginning of another, since messages are searched for ids. */
const newId = (round: Round, prefix: string) => `${prefix}${round.nextNumber()}x`;

async function remove(round: Round, feed: Feed, eventType: EventType): Promise<void> {
  feed.eventTypes.splice(feed.eventTypes.indexOf(eventType), 1);
  if (eventType.ownWorkload) await round.environment.sandbox.api.delete(deploymentPath(round, eventType));
}

/** The operator cannot point a person's own workload at another topic, so the person removes it before a move. */
export async function removeOwnWorkloads(round: Round, feed: Feed): Promise<void> {
  for (const eventType of feed.eventTypes.filter(({ ownWorkload }) => ownWorkload)) {
    round.journal.note(`remove ${eventType.name} and its Deployment`);
    await remove(round, feed, eventType);
  }
}

const addEventType: Change = (round, feed, random) =>
  editUnderBacklog(round, feed, () => {
    const eventType = newEventType(newId(round, 'audit'), random.pick(['PerKey', 'PerKey', 'None']));
    eventType.startFrom = random.pick(['Earliest', 'Earliest', 'Latest']);
    feed.eventTypes.push(eventType);
    return `add ${eventType.name} on ${feed.name}: ${eventType.ordering}, from ${eventType.startFrom}`;
  });

const removeEventType: Change = async (round, feed, random) => {
  const crowded = round.model.feeds.find(({ eventTypes }) => eventTypes.length > 1) ?? feed;
  if (crowded.eventTypes.length === 1) {
    await addEventType(round, crowded, random);
    await round.untilInForce(crowded);
  }
  await editUnderBacklog(round, crowded, async () => {
    const eventType = random.pick(crowded.eventTypes.slice(1));
    await remove(round, crowded, eventType);
    return `remove ${eventType.name}`;
  });
};

const scaleTargetRef: Change = (round, feed) =>
  editUnderBacklog(round, feed, async () => {
    const { model, environment } = round;
    const id = newId(round, 'legacy');
    const eventType = { ...newEventType(id, 'PerKey'), groupId: `${model.namespace}.${id}`, ownWorkload: true };
    const settings = {
      ...CLIENT_SETTINGS,
      'bootstrap.servers': model.cluster.bootstrap,
      'group.id': groupOf(model, eventType),
      'auto.offset.reset': 'earliest',
    };
    const spec = podSpec(environment.python, {
      SETTINGS: JSON.stringify(settings),
      OCG_TOPIC: feed.topics.map(({ name }) => name).join(),
      OCG_EVENT_TYPE: id,
      OCG_ORDERING: eventType.ordering,
    });
    const labels = { app: id };
    await environment.sandbox.api.apply(deploymentPath(round, eventType), {
      apiVersion: 'apps/v1',
      kind: 'Deployment',
      metadata: { name: id },
      spec: { replicas: 0, selector: { matchLabels: labels }, template: { metadata: { labels }, spec } },
    });
    feed.eventTypes.push(eventType);
    return `add ${id} on ${feed.name}, with scaleTargetRef`;
  });

export const eventTypeChanges = { addEventType, removeEventType, scaleTargetRef };
