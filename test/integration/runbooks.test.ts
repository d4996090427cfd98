/** Follows the runbooks, with the commands taken from their pages, while a producer writes without a break. */
import { readFileSync } from 'node:fs';
import { overlaps } from '../../chaos/check-order.ts';
import { startKafka } from '../../sandbox/kafka.ts';
import { eventually, PATIENT } from '../../sandbox/wait.ts';
import { createTopic } from '../support/kafka.ts';
import { withLibrdkafkaProducer } from '../support/librdkafka-producer.ts';
import { libraryConsumer, podOf } from '../support/manifests.ts';
import { likeJava } from '../support/placement.ts';
import { commandsOf, OnCall, PARTITIONS, VIEW_KEYS } from '../support/runbook.ts';
import { afterPolls, sceneTest } from '../support/scene.ts';

// A page has many steps, and each may be slow on a busy machine.
import.meta.jest.setTimeout(420_000);

const HOUR_MS = 3600_000;
const USERS = { name: 'users', ...PATIENT };

const producers = commandsOf('docs/producers.md');
const poison = commandsOf('docs/poison-records.md');
const rollouts = commandsOf('docs/rollouts.md');
const replay = commandsOf('docs/replay.md');
const moving = commandsOf('docs/moving.md');
const backup = commandsOf('docs/backup.md');
const maintenance = commandsOf('docs/maintenance.md');

/** Gives `body` a running resource under load. Afterwards, every record must have been handled, and in order. */
const underLoad = (body, options) => async (scene) => {
  const onCall = new OnCall(scene);
  try {
    await onCall.start(options);
    await body(onCall, scene);
    await onCall.recordsFlow();
  } finally {
    await onCall.stopLoad();
  }
  await onCall.expectAllInOrder();
  await scene.condition('Ordered', { status: 'True' }, USERS);
  expect(overlaps(onCall.runsOf('user_login'))).toEqual([]);
  if (!options?.checksRepeatsItself) expect(onCall.repeats()).toEqual([]);
};

test('the pages have no commands other than those that are followed here', () => {
  const counts = (page) => Object.fromEntries(Object.entries(page).map(([title, { length }]) => [title, length]));
  expect([producers, poison, rollouts, replay, moving, backup, maintenance].map(counts)).toEqual([
    { SplitKeys: 2 },
    {
      'Find the record': 1,
      'Look at the record': 1,
      'How bytes are shown': 1,
      'Pass over the record': 1,
      'Send dead letters back': 1,
    },
    { 'Roll out a release, and recover from a bad one': 1, 'Recognise a bad release': 1 },
    { 'Replay the last two hours': 1, 'Undo it': 1, 'Skip one record': 1 },
    { 'Move to another topic': 3, 'Move to another cluster': 3 },
    { 'Back up': 1, Restore: 3 },
    {
      Maintenance: 1,
      'Pause consumers': 2,
      'Drain a node': 2,
      "Restart Kafka's brokers": 1,
      'Upgrade the operator': 2,
    },
  ]);
});

// Jest runs five tests at a time, so those that mostly wait for the operator come first.
sceneTest.concurrent(
  "librdkafka beside Java's partitioner breaks the order, until it has the page's setting",
  underLoad(async (onCall, scene) => {
    const [showKeys, waitForOrder] = producers.SplitKeys;
    const [, name, value] = /\| librdkafka +\| `(\w+)=(\w+)`/.exec(readFileSync('docs/producers.md', 'utf8'));
    const producerOf = (label, settings) => ({
      topic: scene.topic,
      settings,
      records: VIEW_KEYS.map((key) => ({ key, value: `${label} ${key}`, headers: { 'event-type': 'page_view' } })),
    });

    await withLibrdkafkaProducer(producerOf('before'), async () => {
      await scene.condition('Ordered', { status: 'False', reason: 'SplitKeys', message: `${name}=${value}` }, USERS);
      const { exitCode, stdout } = await onCall.run(showKeys, { reject: false });
      expect(stdout).toMatch(new RegExp(`several partitions, which breaks order: "(${VIEW_KEYS.join('|')})"`));
      expect(exitCode).toBe(1);
      await onCall.recordsFlow();
    });

    await withLibrdkafkaProducer(producerOf('after', { [name]: value }), () => onCall.run(waitForOrder));
    const placements = scene
      .processed('page_view')
      .filter((it) => it.value.startsWith('after'))
      .map((it) => `${it.value} ${it.partition}`);
    expect(new Set(placements)).toEqual(new Set(VIEW_KEYS.map((key) => `after ${key} ${likeJava(key, PARTITIONS)}`)));
    await scene.condition('Ready', { status: 'True' }, USERS);
  }),
);

const poisonedConsumer = (env = []) => podOf({ command: ['node', 'test/support/poisoned-consumer.js'], env });

/** Puts the place of a real record into a command. */
const withPlace = (command, { partition, offset }) =>
  command.replace(/--partition \d+ --offset \d+/, `--partition ${partition} --offset ${offset}`);

sceneTest.concurrent(
  'a poison record is found, saved and skipped, and nothing else is passed over',
  underLoad(
    async (onCall, scene) => {
      const record = await onCall.sendPageView('poison');
      const place = `partition ${record.partition}\\b.* offset ${record.offset}\\b`;
      const isStuck = { reason: 'StuckPartition', message: expect.stringMatching(place) };
      await eventually(async () => expect(await onCall.statusOf('page_view')).toMatchObject(isStuck), PATIENT);
      await eventually(async () => {
        const { stdout } = await onCall.run(poison['Find the record'][0], { reject: false });
        expect(stdout).toMatch(/page_view is StuckPartition/);
        expect(stdout).toMatch(new RegExp(place));
      }, PATIENT);

      const { stdout } = await onCall.run(poison['Look at the record'][0]);
      expect(stdout).toMatch(new RegExp(`${scene.topic}, ${place}\\n(.+\\n)+ +value +"poison"`));
      await onCall.run(withPlace(poison['How bytes are shown'][0], record));
      expect(onCall.read('record.bin')).toBe('poison');

      // Both pages have this command.
      const skip = withPlace(poison['Pass over the record'][0], record);
      expect(withPlace(replay['Skip one record'][0], record)).toBe(skip);
      await onCall.run(skip);
    },
    { template: poisonedConsumer() },
  ),
);

const [WAIT_FOR_RELEASE] = rollouts['Roll out a release, and recover from a bad one'];

sceneTest.concurrent(
  'the old PerKey pod works on through a bad release, and the wait ends only after the roll-back',
  underLoad(async (onCall, scene) => {
    const oldPods = onCall.pidsOf('page_view');
    await onCall.release(podOf({ command: ['sh', '-c', 'sleep 1; exit 1'] }));
    const waiting = onCall.run(WAIT_FOR_RELEASE, { reject: false });

    await scene.condition('Ready', { status: 'False', reason: 'CrashLoop' }, USERS);
    await eventually(async () => {
      const status = await onCall.run(rollouts['Recognise a bad release'][0], { reject: false });
      expect(status).toMatchObject({ exitCode: 1, stdout: expect.stringContaining('CrashLoop') });
    }, PATIENT);
    await onCall.recordsFlow(VIEW_KEYS);
    // The process has no exit code while it runs.
    expect(waiting.exitCode).toBeNull();

    await onCall.release(libraryConsumer());
    expect(await waiting).toMatchObject({ exitCode: 0 });
    await eventually(() => expect(onCall.pidsOf('page_view')).toEqual(oldPods));
  }),
);

sceneTest.concurrent('a dead letter is sent back once, after a release has repaired the consumer', async (scene) => {
  const deadLetterTopic = `${scene.topic}-dead`;
  await createTopic(deadLetterTopic);
  const body = async (onCall) => {
    await onCall.sendPageView('malformed');
    await onCall.recordsFlow();

    const oldPods = onCall.pidsOf('page_view');
    await onCall.release(libraryConsumer());
    await onCall.run(WAIT_FOR_RELEASE);
    await eventually(() => expect(onCall.pidsOf('page_view')).not.toEqual(expect.arrayContaining(oldPods)), PATIENT);

    const { stdout } = await onCall.run(
      poison['Send dead letters back'][0].replaceAll('user_events-dead', deadLetterTopic),
    );
    expect(stdout).toMatch(/cannot be parsed[^]*Nothing was sent[^]*Sent 1 dead letter\./);
  };
  const template = poisonedConsumer([{ name: 'DEAD_LETTER_TOPIC', value: deadLetterTopic }]);
  await underLoad(body, { template })(scene);
  expect(scene.values('page_view').filter((value) => value === 'malformed')).toHaveLength(1);
});

sceneTest.concurrent(
  'a replay repeats the last two hours once, and its undo repeats nothing',
  underLoad(
    async (onCall) => {
      await onCall.run(replay['Replay the last two hours'][0]);
      const { from, endTime } = (await onCall.statusOf('page_view')).offsetMove;
      await onCall.recordsFlow();
      await onCall.run(replay['Undo it'][0]);
      await onCall.recordsFlow();

      const before = onCall.handled('page_view').filter(({ at }) => at < Date.parse(endTime));
      const asked = before.filter(({ isOld }) => !isOld).map(({ id }) => id);
      expect(from[0].offsets.some((offset) => offset > 0)).toBe(true);
      expect(asked.length).toBeGreaterThan(0);
      expect(asked.length).toBeLessThan(before.length);
      expect(onCall.repeats().toSorted()).toEqual(asked.toSorted());
    },
    { oldRecordsAgeMs: 3 * HOUR_MS, checksRepeatsItself: true },
  ),
);

async function move(onCall, [apply, waitForDraining, waitForSwitch], destination) {
  await onCall.writeManifest(destination);
  await onCall.run(apply);
  await onCall.run(waitForDraining);
  await onCall.moveProducer(destination);
  await onCall.run(waitForSwitch);
}

sceneTest.concurrent(
  'consumers move to another topic',
  underLoad((onCall, scene) => move(onCall, moving['Move to another topic'], { topic: `${scene.topic}-v2` })),
);

sceneTest.concurrent('consumers move to another cluster', async (scene) => {
  const starting = startKafka();
  const body = async (onCall) =>
    move(onCall, moving['Move to another cluster'], { bootstrapServers: (await starting).bootstrap });
  try {
    await underLoad(body, { replicationFactor: 1 })(scene);
  } finally {
    await (await starting).stop();
  }
});

sceneTest.concurrent(
  'a resource that was lost with its checkpoint is restored from an older backup',
  underLoad(async (onCall, scene) => {
    await onCall.run(backup['Back up'][0]);
    await onCall.recordsFlow();
    await scene.kubectl(['delete', 'ocg', 'users', '--cascade=foreground']);
    await scene.kubectl(['delete', 'configmap', '-l', 'orderedconsumers.io/checkpoint']);

    const [checkpoint, resource, check] = backup.Restore;
    await onCall.run(checkpoint);
    await onCall.run(resource);
    await eventually(() => onCall.run(check), PATIENT);
  }),
);

async function pauseAndResume(onCall) {
  const [pause, resume] = maintenance['Pause consumers'];
  await onCall.run(pause);
  expect(onCall.pidsOf('page_view')).toEqual([]);
  await onCall.run(resume);
}

async function drainNode(onCall, scene) {
  const [{ node }] = onCall.runsOf('user_login');
  const [drain, uncordon] = maintenance['Drain a node'].map((it) => it.replace('node1', node));
  try {
    // The node also has the pods of other tests.
    await onCall.run(drain.replace('kubectl drain', `kubectl drain --pod-selector=scene=${scene.namespace}`));
    await onCall.recordsFlow();
    expect(onCall.runsOf('user_login').at(-1).node).not.toBe(node);
  } finally {
    await onCall.run(uncordon);
  }
}

async function upgradeOperator(onCall) {
  const [before, after] = maintenance['Upgrade the operator'];
  const pods = () => ['user_login', 'page_view'].flatMap((it) => onCall.pidsOf(it));
  // The successor of a pod that the drain has evicted may not have started yet.
  await eventually(() => expect(pods()).toHaveLength(3), PATIENT);
  const podsBefore = pods();
  await onCall.run(before);
  await onCall.run(commandsOf('docs/installing.md').Upgrade[0], { cwd: '.' });
  // The chart's pods run no process in the sandbox, so the operator's own is replaced here.
  await sandbox.operator.stop();
  await sandbox.operator.start();
  await onCall.run(after);
  await afterPolls(1);
  expect(pods()).toEqual(podsBefore);
}

async function restartBroker(onCall) {
  const [check] = maintenance["Restart Kafka's brokers"];
  const isInSync = async () => expect((await onCall.run(check)).stdout).toMatch(/every replica is in sync/);
  const broker = sandbox.kafka.brokers.at(-1);
  await eventually(isInSync, PATIENT);
  try {
    await broker.stop();
    await onCall.recordsFlow();
  } finally {
    await broker.start();
  }
  await eventually(isInSync, PATIENT);
}

// This one restarts servers that all tests share, so it runs alone.
sceneTest(
  'a pause, a drain, an upgrade of the operator and the restart of a broker',
  underLoad(
    async (onCall, scene) => {
      await pauseAndResume(onCall);
      await drainNode(onCall, scene);
      await upgradeOperator(onCall);
      expect(onCall.repeats()).toEqual([]);
      // A rebalance may repeat records from here on.
      await restartBroker(onCall);
      await eventually(() => onCall.run(maintenance.Maintenance[0]), PATIENT);
    },
    { replicas: 2, checksRepeatsItself: true, mayRebalance: true },
  ),
);
