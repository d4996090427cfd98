/** A librdkafka application that takes all of its settings from our file, and crashes with a record in hand. */
import { eventually, PATIENT, waitFor } from '../../sandbox/wait.ts';
import { committedOffsets } from '../support/kafka.ts';
import { globalType, podOf } from '../support/manifests.ts';
import { sceneTest } from '../support/scene.ts';

/** Its first run never finishes the record "slow". `STORES` says whether it stores each offset after the record. */
const APPLICATION = `
import json, os, time
from confluent_kafka import Consumer
with open(os.environ["OCG_CONFIG_DIR"] + "/librdkafka.properties") as file:
    settings = dict(line.rstrip("\\n").split("=", 1) for line in file)
consumer = Consumer(settings)
consumer.subscribe([os.environ["OCG_TOPIC"]])
while True:
    message = consumer.poll(0.1)
    if message is None or message.error():
        continue
    value = message.value().decode()
    if value == "slow" and not os.path.exists(os.environ["CRASHED"]):
        open(os.environ["CRASHED"], "w").close()
        # Several commit intervals pass while it works.
        time.sleep(2)
        os._exit(1)
    print(json.dumps({"at": time.time_ns() / 10**6, "value": value}), flush=True)
    if os.environ["STORES"] == "true":
        consumer.store_offsets(message)
`;

async function crashAndRecover(scene, { stores, librdkafka = {} }) {
  const env = [
    { name: 'STORES', value: String(stores) },
    { name: 'CRASHED', value: `${sandbox.dir}/${scene.namespace}-crashed` },
  ];
  await scene.apply({
    topics: [{ name: scene.topic }],
    eventTypes: [globalType(scene.topic, { groupId: scene.topic })],
    clientConfig: { librdkafka: { 'auto.commit.interval.ms': 100, ...librdkafka } },
    template: podOf({ command: [await sandbox.programs.python(), '-c', APPLICATION], env }),
  });
  await scene.ready();
  await scene.send(['first', 'slow', 'last'].map((value) => ({ value })));
  const processed = () => scene.processed('login').map(({ value }) => value);
  await waitFor('the last record', () => processed().includes('last'), PATIENT);
  expect(scene.runs()).toHaveLength(2);
  return processed();
}

sceneTest.concurrent('one that stores its offsets gets the record again, and commits', async (scene) => {
  expect(await crashAndRecover(scene, { stores: true })).toEqual(['first', 'slow', 'last']);
  await eventually(async () => expect(await committedOffsets(scene.topic, scene.topic)).toEqual([3]));
});

sceneTest.concurrent('one that stores none loses nothing either, and is told the cure', async (scene) => {
  expect(await crashAndRecover(scene, { stores: false })).toEqual(['first', 'first', 'slow', 'last']);
  const message = /store_offsets.*enable\.auto\.offset\.store to true in clientConfig\.librdkafka/;
  await scene.condition('Ready', { status: 'False', reason: 'NotCommitting', message }, PATIENT);
});

sceneTest.concurrent('one whose resource turns the automatic store back on loses the record', async (scene) => {
  const librdkafka = { 'enable.auto.offset.store': true };
  expect(await crashAndRecover(scene, { stores: false, librdkafka })).toEqual(['first', 'last']);
});
