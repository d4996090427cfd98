/** Follows the runbooks, with the commands taken from their pages, while a producer writes without a break. */
import { overlaps } from '../../chaos/check-order.ts';
import { startKafka } from '../../sandbox/kafka.ts';
import { eventually, PATIENT } from '../../sandbox/wait.ts';
import { podOf } from '../support/manifests.ts';
import { commandsOf, OnCall } from '../support/runbook.ts';
import { afterPolls, sceneTest } from '../support/scene.ts';

const HOUR_MS = 3600_000;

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
  await scene.condition('Ordered', { status: 'True' }, { name: 'users' });
  expect(overlaps(onCall.runsOf('user_login'))).toEqual([]);
  if (!options?.checksRepeatsItself) expect(onCall.repeats()).toEqual([]);
};

test('the pages have no commands other than those that are followed here', () => {
  const counts = (page) => Object.fromEntries(Object.entries(page).map(([title, { length }]) => [title, length]));
  expect([replay, moving, backup, maintenance].map(counts)).toEqual([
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

sceneTest.concurrent(
  'a skip frees the key that a poison record has blocked, and passes over nothing else',
  underLoad(
    async (onCall) => {
      const { partition, offset } = await onCall.sendPoison();
      const [command] = replay['Skip one record'];
      await onCall.run(command.replace('--partition 3 --offset 7', `--partition ${partition} --offset ${offset}`));
    },
    { template: podOf({ command: ['node', 'test/support/poisoned-consumer.js'] }) },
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
    await eventually(() => onCall.run(check));
  }),
);

async function pauseAndResume(onCall) {
  const [pause, resume] = maintenance['Pause consumers'];
  await onCall.run(pause);
  expect(onCall.runsOf('page_view').filter(({ end }) => end === undefined)).toEqual([]);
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
  const pods = () => ['user_login', 'page_view'].flatMap((it) => onCall.runsOf(it)).map(({ pid }) => pid);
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
  await eventually(isInSync);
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
      await eventually(() => onCall.run(maintenance.Maintenance[0]));
    },
    { replicas: 2, checksRepeatsItself: true, mayRebalance: true },
  ),
);
