/** Changes of how the consumers run, and restores of the resource. None of them has an excuse for any harm. */
import { setTimeout as sleep } from 'node:timers/promises';
import { ApiError } from '../../../sandbox/api.ts';
import type { Feed, Model } from '../model.ts';
import type { Random } from '../random.ts';
import { editUnderBacklog, managedEventTypes, type Change } from './change.ts';

const simpleEdit =
  (mutate: (model: Model, feed: Feed, random: Random) => string): Change =>
  (round, feed, random) =>
    editUnderBacklog(round, feed, () => mutate(round.model, feed, random));

const address = simpleEdit((model, _feed, random) => {
  const brokers = random.shuffle(model.cluster.bootstrap.split(',')).slice(0, random.between(1, 2)).join();
  const spellings = [brokers, brokers.replaceAll('127.0.0.1', 'localhost')];
  model.bootstrapServers = random.pick(spellings.filter((it) => it !== model.bootstrapServers));
  return `the same cluster is now at ${model.bootstrapServers}`;
});

const scaling = simpleEdit((model, _feed, random) => {
  const scalings = [
    { minReplicas: 0, maxReplicas: 2, scaleDownAfter: '1s' },
    { minReplicas: 2, maxReplicas: 3 },
    { maxReplicas: 3, targetLag: '2s' },
    { maxReplicas: 1 },
    { mode: 'External', minReplicas: 2 },
  ];
  const scaling = random.pick(scalings);
  for (const eventType of model.feeds.flatMap(managedEventTypes)) eventType.scaling = scaling;
  return `scaling is ${JSON.stringify(scaling)}`;
});

const readCommitted = simpleEdit((_model, feed, random) => {
  const eventType = random.pick(feed.eventTypes);
  eventType.readCommitted = !eventType.readCommitted;
  return `${eventType.name} has readCommitted ${eventType.readCommitted}`;
});

const failoverAfter = simpleEdit((model, _feed, random) => {
  const duration = `${random.between(30, 600)}s`;
  for (const { eventTypes } of model.feeds) eventTypes[0].failoverAfter = duration;
  return `Global event types have failoverAfter ${duration}`;
});

const template = simpleEdit((model, feed, random) => {
  if (random.chance(0.5)) return `the template has version ${++model.version}`;
  const eventType = random.pick(managedEventTypes(feed));
  eventType.template = { metadata: { annotations: { 'example.com/build': String(random.between(1, 9999)) } } };
  return `${eventType.name} has a new template`;
});

const workload = simpleEdit((model, feed, random) => {
  const owner = random.pick([model, ...managedEventTypes(feed)]);
  owner.workload = { labels: { team: `team-${random.between(1, 9999)}` } };
  return `${'name' in owner ? owner.name : 'every workload'} has new labels`;
});

const clientConfig = simpleEdit((model, _feed, random) => {
  model.clientConfig = { 'max.partition.fetch.bytes': random.between(500, 5000), 'queued.min.messages': 10 };
  return `clientConfig is ${JSON.stringify(model.clientConfig)}`;
});

const profile = simpleEdit((model) => {
  model.profile = model.profile === 'Durable' ? 'Available' : 'Durable';
  return `the profile is ${model.profile}`;
});

/** It waits, since an edit during the start of a new group would leave open which position was asked for. */
const startFrom: Change = async (round, feed, random) => {
  await round.untilInForce(feed);
  await editUnderBacklog(round, feed, () => {
    const [eventType] = feed.eventTypes;
    eventType.startFrom = eventType.startFrom === 'Earliest' ? 'Latest' : 'Earliest';
    return `${eventType.name} has startFrom ${eventType.startFrom}`;
  });
  // The field has an effect only on a new group, so one often follows.
  if (random.chance(0.5)) return;
  await editUnderBacklog(round, feed, () => {
    const [eventType] = feed.eventTypes;
    round.journal.startAfresh(eventType, `${round.model.namespace}.${eventType.id}.${round.nextNumber()}`);
    return `${eventType.name} starts afresh from ${eventType.startFrom}`;
  });
};

const paused: Change = async (round, feed, random) => {
  const eventType = random.pick(feed.eventTypes);
  const pauseMs = random.between(3000, 10_000);
  const setPaused = (value: boolean) => () => {
    eventType.paused = value;
    return `${value ? 'pause' : 'resume'} ${eventType.name}`;
  };
  await editUnderBacklog(round, feed, setPaused(true));
  round.followUp(async () => {
    await sleep(pauseMs);
    await round.edit(setPaused(false));
  });
};

const restore =
  (policy: 'Background' | 'Orphan', description: string): Change =>
  async (round) => {
    await round.buildBacklog(...round.model.feeds);
    await round.exclusively(async () => {
      round.journal.note(description);
      await round.resource.recreate(policy).catch((error: unknown) => {
        // The chart's admission policy refuses to delete a resource whose groups are parked.
        if (!(error instanceof ApiError) || !/DELETE.*ValidatingAdmissionPolicy/s.test(error.message)) throw error;
        round.journal.note(`that was refused: ${error.message}`);
      });
    });
  };

export const settingChanges = {
  address,
  scaling,
  readCommitted,
  failoverAfter,
  template,
  workload,
  clientConfig,
  profile,
  startFrom,
  paused,
  replaceForce: restore('Background', 'replace --force'),
  restoreBackup: restore('Orphan', 'restore without status, beside children that have no owner'),
};
