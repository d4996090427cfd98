/** Today's operator starts on a cluster that holds what release 0.1.0 stored, with its pods running. */
import { produce } from '../../sandbox/traffic.ts';
import { eventually, PATIENT } from '../../sandbox/wait.ts';
import { restoreHold, restoreKafka, restoreObject, restorePulsar } from '../fixtures/restore.ts';
import { BOOTSTRAP, NAMESPACE, startFixtureKafka, startFixturePulsar } from '../fixtures/servers.ts';
import { isWorkload, pathOf, readFixture, ROLLED, UNTOUCHED } from '../fixtures/stored.ts';
import { committedOffsets, withAdmin } from '../support/kafka.ts';
import { afterPolls, Scene } from '../support/scene.ts';

const fixtures = Object.fromEntries([...ROLLED, ...UNTOUCHED, 'asleep'].map((name) => [name, readFixture(name)]));
const scene = Object.assign(new Scene(), { namespace: NAMESPACE });
const podsBefore = {};
let kafka, pulsar, holder;

const workloadsOf = (name) => fixtures[name].objects.filter(isWorkload);
const filesOf = (name) => fixtures[name].objects.filter((it) => !isWorkload(it));
const present = ({ kind, metadata }) => sandbox.api.get(pathOf(kind, metadata.name));
const metrics = async () => (await fetch(`${sandbox.operator.url}/metrics`)).text();
const isReady = ({ status }) => status.conditions?.some((it) => it.type === 'Ready' && it.status === 'True');

/** Waits until the resource has as many pods as the release asked for, all ready and none leaving, and gives their UIDs. */
function settledPods(name) {
  const wanted = workloadsOf(name).reduce((total, { spec }) => total + spec.replicas, 0);
  return eventually(async () => {
    const pods = (await scene.list('pods')).filter((it) => it.metadata.labels['orderedconsumers.io/group'] === name);
    expect(pods.map((pod) => isReady(pod) && !pod.metadata.deletionTimestamp)).toEqual(Array(wanted).fill(true));
    return pods.map(({ metadata }) => metadata.uid).sort();
  });
}

/** Most of these pods run no process, so on a slow machine the operator has time to see that they joined no group. */
const isTakenOver = (name) =>
  scene.condition('Ready', { reason: expect.stringMatching(/^(Ready|NotJoined)$/) }, { name });

async function prepareKafka() {
  kafka = await startFixtureKafka();
  const onKafka = Object.values(fixtures).filter(({ resource }) => resource.spec.kafka);
  await restoreKafka(kafka, onKafka);
  holder = await restoreHold(kafka, fixtures.growing);
}

async function preparePulsar() {
  pulsar = await startFixturePulsar();
  await restorePulsar(pulsar, fixtures.pulsar);
}

beforeAll(async () => {
  await sandbox.operator.stop();
  try {
    // Both must have ended before a failure is thrown, so that `afterAll` stops each server that has started.
    const restores = [prepareKafka(), preparePulsar()];
    await Promise.allSettled(restores);
    await Promise.all(restores);

    await sandbox.api.create('/api/v1/namespaces', { metadata: { name: NAMESPACE } });
    const objects = Object.values(fixtures).flatMap(({ resource, objects: children }) => [resource, ...children]);
    for (const object of [...readFixture('users-objects'), ...objects]) await restoreObject(object);
    for (const name of Object.keys(fixtures)) podsBefore[name] = await settledPods(name);
  } finally {
    await sandbox.operator.start();
  }
  // The stored status already says Ready, so only the metrics show that this process has looked at a resource.
  for (const name of Object.keys(fixtures)) {
    const series = `ocg_lag_records{namespace="${NAMESPACE}",name="${name}"`;
    await eventually(async () => expect(await metrics()).toContain(series));
  }
  await afterPolls();
}, 400_000);

afterAll(async () => {
  try {
    await scene.close();
  } finally {
    await holder?.disconnect();
    await Promise.all([kafka?.stop(), pulsar?.stop()]);
  }
});

test.each(UNTOUCHED)('%s keeps its pods, its workloads and its files', async (name) => {
  if (name !== 'growing') await isTakenOver(name);
  expect(await settledPods(name)).toEqual(podsBefore[name]);
  for (const workload of workloadsOf(name)) {
    const { metadata, spec } = await present(workload);
    expect([metadata.uid, metadata.deletionTimestamp, spec]).toEqual([workload.metadata.uid, undefined, workload.spec]);
  }
  for (const files of filesOf(name)) {
    const { metadata, data } = await present(files);
    // The list of event types is added in place, which replaces no pod.
    expect([metadata.uid, { ...data, 'event-types.json': undefined }]).toEqual([files.metadata.uid, files.data]);
  }
});

test.each(ROLLED)('%s gets new files in one rollout of the same workloads', async (name) => {
  // The old files are deleted once the last pod that mounts them has gone.
  for (const files of filesOf(name))
    await eventually(async () => expect(await present(files)).toBeUndefined(), PATIENT);
  await isTakenOver(name);
  expect((await settledPods(name)).filter((uid) => podsBefore[name].includes(uid))).toEqual([]);
  for (const workload of workloadsOf(name)) {
    const { metadata, spec } = await present(workload);
    expect([metadata.uid, spec.replicas]).toEqual([workload.metadata.uid, workload.spec.replicas]);
  }
  // Kubernetes keeps one ReplicaSet or ControllerRevision for each template that a workload has had.
  const selector = `--selector=orderedconsumers.io/group=${name}`;
  const { stdout } = await scene.kubectl(['get', 'replicasets,controllerrevisions', selector, '--output=name']);
  expect(stdout.split('\n')).toHaveLength(2 * workloadsOf(name).length);
});

test('the library still commits with the new files, and the two Global pods never ran together', async () => {
  await produce(BOOTSTRAP, 'durable', [{ partition: 0, key: 'logins', value: 'after the upgrade' }]);
  for (const { groupId } of fixtures.durable.resource.status.eventTypes) {
    await eventually(async () => expect(await committedOffsets(groupId, 'durable', BOOTSTRAP)).toEqual([1, 0]));
  }
  const [old, successor, ...others] = scene.runs().filter(({ pod }) => pod.startsWith('durable-login-'));
  expect(others).toEqual([]);
  expect(old.end).toBeLessThanOrEqual(successor.start);
});

test('a growth that the release left parked is finished in order, and the group is put back', async () => {
  const [groupId] = fixtures.growing.resource.status.topics[0].growth.groups;
  const growth = async () => (await scene.get('growing')).status.topics[0].growth;
  await eventually(async () => expect(await growth()).toMatchObject({ phase: 'Draining', parked: true }));

  const drained = { groupId, topic: 'growing', partitions: [{ partition: 0, offset: '1' }] };
  await eventually(() => withAdmin((admin) => admin.setOffsets(drained), BOOTSTRAP));
  await eventually(async () => expect(await growth()).toBeUndefined(), PATIENT);
  expect(await committedOffsets(groupId, 'growing', BOOTSTRAP)).toEqual([1, 0, 0, 0]);
  await scene.condition('Ordered', { status: 'True' }, { name: 'growing' });
});

test("the release's marker keeps a workload of the user's at zero, and wakes it when the resource goes", async () => {
  const [marker] = fixtures.asleep.objects;
  const replicas = async () => (await sandbox.api.get(pathOf('Deployment', 'theirs'))).spec.replicas;
  expect([(await present(marker)).metadata.uid, await replicas()]).toEqual([marker.metadata.uid, 0]);

  await scene.delete('asleep');
  await eventually(async () => expect([await present(marker), await replicas()]).toEqual([undefined, 1]));
});
