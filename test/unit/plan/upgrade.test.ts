/** Today's planner, on what release 0.1.0 stored. A failure here means that an upgrade would replace users' pods. */
import { EVENT_TYPES_FILE } from '../../../src/api/event-types-file.ts';
import { withDefaults } from '../../../src/api/resource.ts';
import { decodeFinished, encodeFinished } from '../../../src/api/finished.ts';
import { statusOf } from '../../../src/plan/status.ts';
import { LOGIN } from '../../fixtures/servers.ts';
import { isWorkload, readFixture, ROLLED, UNTOUCHED } from '../../fixtures/stored.ts';
import { World } from '../../support/model/world.ts';

const CLAIM = 'orderedconsumers.io/reads';
const FILES = 'orderedconsumers.io/files';
const REVISION = 'orderedconsumers.io/revision';

function readyPodsOf({ metadata, spec: { replicas, template } }) {
  return Array.from({ length: replicas }, (_, index) => ({
    kind: 'Pod',
    metadata: {
      ...template.metadata,
      namespace: metadata.namespace,
      name: `${metadata.name}-${index}`,
      uid: `${metadata.uid}-${index}`,
    },
    spec: template.spec,
    status: { phase: 'Running', conditions: [{ type: 'Ready', status: 'True' }] },
  }));
}

/** The Secret that the fixtures with a login name. */
function loginSecret(namespace) {
  const data = Object.fromEntries(Object.entries(LOGIN).map(([key, value]) => [key, btoa(value)]));
  return { kind: 'Secret', metadata: { namespace, name: 'login' }, data };
}

/** What a new operator process finds: the stored objects with their pods running, and the broker that status describes. */
function worldOf({ resource, objects, broker }) {
  const world = new World();
  world.kube.storeResource(resource);
  world.kube.children = [...objects, loginSecret(resource.metadata.namespace)];
  world.kube.pods = objects.filter(isWorkload).flatMap(readyPodsOf);
  world.refresh();

  const { clusterId, topics, eventTypes } = resource.status;
  world.kafka.clusterId = clusterId;
  for (const { name, id, partitions, replicationFactor, groups = [] } of topics) {
    world.kafka.CreateTopic({ topic: { name, partitions, replicationFactor, config: {} } });
    world.kafka.topics.get(name).id = id;
    for (const groupId of groups)
      world.kafka.Commit({ groupId, offsets: new Map([[name, Array(partitions).fill(0)]]) });
  }
  for (const { groupId } of eventTypes) {
    for (const { topic, partitions } of broker.offsets?.[groupId] ?? []) {
      const list = partitions.toSorted((a, b) => a.partition - b.partition).map(({ offset }) => Number(offset));
      world.kafka.Commit({ groupId, offsets: new Map([[topic, list]]) });
    }
  }
  return world;
}

/** The cache keeps only parts of each object, so `observed` in these actions is the whole object that is stored. */
async function actionsIn(world, overrides = {}) {
  const { tasks } = await world.decide({ ...(await world.observe()), ...overrides });
  return tasks
    .flatMap(({ actions }) => actions)
    .map((action) => (action.observed ? { ...action, observed: world.kube.find(action.observed) } : action));
}

/** The list is added to the files in place, which replaces no pod. */
function onlyListsEventTypes({ child, observed }) {
  const { [EVENT_TYPES_FILE]: list, ...others } = child?.data ?? {};
  return (
    list !== undefined &&
    JSON.stringify(Object.entries(others).sort()) === JSON.stringify(Object.entries(observed?.data ?? {}).sort())
  );
}

/** The writes to workloads, pods and client files. Other objects and the broker's config are not pinned. */
async function writesFor(fixture, overrides = {}) {
  const isOwned = ({ kind, metadata }) => kind === 'Pod' || metadata.ownerReferences !== undefined;
  const actions = await actionsIn(worldOf(fixture), overrides);
  return actions.filter((action) => {
    const object = action.observed ?? action.child;
    return object !== undefined && isOwned(object) && !onlyListsEventTypes(action);
  });
}

const summary = (action) => {
  const { kind, metadata } = action.child ?? action.observed;
  return `${action.do} ${kind} ${metadata.name}`;
};

/** A new process applies each workload once, which changes nothing if the applied fields are the stored ones. */
async function expectNoChange(fixture, overrides = {}) {
  const writes = await writesFor(fixture, overrides);
  const workloads = fixture.objects.filter(isWorkload);
  expect(writes.map(summary).sort()).toEqual(workloads.map((child) => summary({ do: 'Update', child })).sort());
  for (const { child, observed } of writes) {
    // The stored spec also holds the API server's defaults.
    expect(observed.spec).toMatchObject(JSON.parse(JSON.stringify(child.spec)));
    expect(child.spec.template.metadata).toEqual(observed.spec.template.metadata);
    expect(child.metadata.labels).toEqual(observed.metadata.labels);
    expect(child.metadata.ownerReferences).toEqual(observed.metadata.ownerReferences);
    expect(child.metadata.annotations[FILES]).toBe(observed.metadata.annotations[FILES]);
    expect(JSON.parse(observed.metadata.annotations[CLAIM])).toMatchObject(
      JSON.parse(child.metadata.annotations[CLAIM]),
    );
  }
}

test.each(UNTOUCHED)('%s keeps its names, claims, revisions and files', async (name) => {
  await expectNoChange(readFixture(name));
});

describe.each(ROLLED)('%s', (name) => {
  const textOf = ({ kind, data }, file) => (kind === 'Secret' ? atob(data[file]) : data[file]);

  test('gets files that differ only by enable.auto.offset.store=false', async () => {
    const fixture = readFixture(name);
    const stored = fixture.objects.filter((it) => !isWorkload(it));
    const created = (await writesFor(fixture)).filter((it) => it.do === 'Create');
    expect(created).toHaveLength(stored.length);
    for (const { child } of created) {
      const withoutDigest = ({ kind, metadata }) => `${kind} ${metadata.name.replace(/-\w+$/, '')}`;
      const old = stored.find((it) => withoutDigest(it) === withoutDigest(child));
      const file = 'librdkafka.properties';
      expect({ ...child.data, [file]: undefined, [EVENT_TYPES_FILE]: undefined }).toEqual({
        ...old.data,
        [file]: undefined,
      });
      const lines = (files) => textOf(files, file).split('\n').sort();
      expect(lines(child)).toEqual([...lines(old), 'enable.auto.offset.store=false'].sort());
    }
  });

  test('is rolled out in place, with nothing deleted and no claim or size changed', async () => {
    const fixture = readFixture(name);
    const writes = (await writesFor(fixture)).filter((it) => it.do !== 'Create');
    expect(writes.map((it) => it.do)).toEqual(['Update', 'Update']);
    for (const { child, observed } of writes) {
      const [before, after] = [observed, child].map(({ spec }) => spec.template.metadata.annotations);
      expect(after[CLAIM]).toBe(before[CLAIM]);
      expect(after[REVISION]).not.toBe(before[REVISION]);
      const withOldNames = JSON.stringify(child.spec)
        .replaceAll(after[FILES], before[FILES])
        .replaceAll(after[REVISION], before[REVISION]);
      expect(observed.spec).toMatchObject(JSON.parse(withOldNames));
    }
  });
});

describe.each([
  ['has its fields in another order', (claim) => Object.fromEntries(Object.entries(claim).reverse())],
  ['has a field that this version does not know', (claim) => ({ ...claim, addedLater: true })],
])('a workload whose claim %s is neither deleted nor rolled out', (_what, rewrite) => {
  function rewritten() {
    const fixture = readFixture('available');
    for (const { metadata, spec } of fixture.objects.filter(isWorkload)) {
      for (const { annotations } of [metadata, spec.template.metadata]) {
        annotations[CLAIM] = JSON.stringify(rewrite(JSON.parse(annotations[CLAIM])));
      }
    }
    return fixture;
  }

  test('by a planner that sees the whole workload', async () => {
    const fixture = rewritten();
    await expectNoChange(fixture, { children: fixture.objects });
  });

  test('by the operator, whose cache keeps only a part of it', async () => {
    await expectNoChange(rewritten());
  });
});

test.each([...ROLLED, ...UNTOUCHED])('no field of the status of %s is lost in reading it', (name) => {
  const { resource } = readFixture(name);
  expect(withDefaults(resource).status).toMatchObject(resource.status);
});

test('a parked growth stays on record, and no offset moves, while its barrier cannot be read', async () => {
  const fixture = readFixture('growing');
  const { growth } = fixture.resource.status.topics[0];
  const world = worldOf(fixture);
  const observed = await world.observe();
  const actions = await actionsIn(world);
  expect(growth.parked).toBe(true);
  expect(statusOf(observed, await world.decide(observed), []).topics[0].growth).toMatchObject(growth);
  expect(actions.filter((it) => ['Commit', 'Barrier', 'Grow'].includes(it.do))).toEqual([]);
});

describe("the marker for a workload of the user's that was left at zero", () => {
  const actionsWith = async (edit) => {
    const fixture = readFixture('asleep');
    edit(fixture.resource.spec);
    const world = worldOf(fixture);
    world.kube.targets.set('theirs', 0);
    const actions = await actionsIn(world);
    return actions.filter((it) => it.ref ?? (it.child ?? it.observed)?.metadata.name.startsWith('ocg-asleep-'));
  };

  test('is recognised, and not written again', async () => {
    expect(await actionsWith(() => undefined)).toEqual([]);
  });

  test('wakes the workload once its event type has gone', async () => {
    expect(await actionsWith((spec) => spec.eventTypes.pop())).toMatchObject([
      { do: 'ScaleTargetUpFromZero', ref: { kind: 'Deployment', name: 'theirs' } },
      { do: 'Delete' },
    ]);
  });
});

test("the library reads the release's commit metadata, and writes what the release can read", () => {
  const { records, finished, offset, metadata } = readFixture('commit');
  const from = Number(offset);
  const beyond = Array.from({ length: records - from }, (_, index) => from + index);
  expect(beyond.filter(decodeFinished(from, metadata))).toEqual(finished.filter((it) => it >= from));
  const unfinished = beyond.filter((it) => !finished.includes(it));
  expect(encodeFinished(from, records, unfinished)).toBe(metadata);
});
