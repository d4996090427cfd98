/** A librdkafka application that takes all of its settings from our file, and crashes with a record in hand. */
import { eventually, PATIENT } from '../../sandbox/wait.ts';
import { committedOffsets } from '../support/kafka.ts';
import { librdkafkaApp } from '../support/librdkafka-app.ts';
import { globalType } from '../support/manifests.ts';
import { sceneTest } from '../support/scene.ts';

async function crashAndRecover(scene, { stores, librdkafka = {} }) {
  await scene.apply({
    topics: [{ name: scene.topic }],
    eventTypes: [globalType(scene.topic, { groupId: scene.topic })],
    clientConfig: { librdkafka: { 'auto.commit.interval.ms': 100, ...librdkafka } },
    template: await librdkafkaApp(scene, { stores }),
  });
  await scene.ready();
  await scene.send(['first', 'slow', 'last'].map((value) => ({ value })));
  await eventually(() => expect(scene.values('login')).toContain('last'), PATIENT);
  expect(scene.runs()).toHaveLength(2);
  return scene.values('login');
}

sceneTest.concurrent('one that stores its offsets gets the record again, and commits', async (scene) => {
  expect(await crashAndRecover(scene, { stores: true })).toEqual(['first', 'slow', 'last']);
  await eventually(async () => expect(await committedOffsets(scene.topic, scene.topic)).toEqual([3]));
});

sceneTest.concurrent('one that stores none loses nothing either', async (scene) => {
  expect(await crashAndRecover(scene, { stores: false })).toEqual(['first', 'first', 'slow', 'last']);
});

sceneTest.concurrent('one whose resource turns the automatic store back on loses the record', async (scene) => {
  const librdkafka = { 'enable.auto.offset.store': true };
  expect(await crashAndRecover(scene, { stores: false, librdkafka })).toEqual(['first', 'last']);
});
