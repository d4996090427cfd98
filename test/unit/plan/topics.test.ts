import { Refusal } from '../../support/model/kafka.ts';
import { World } from '../../support/model/world.ts';
import { perKeyType } from '../../support/manifests.ts';
import { resourceOf } from '../../support/resource.ts';

function change(world, topic, rest = {}) {
  world.apply({ topics: [{ name: 't', ...topic }], ...rest });
  return world.settle().resource.status.conditions[0].reason;
}

function written(topic = {}) {
  const world = new World();
  change(world, { partitions: 2, ...topic });
  world.kafka.append('t');
  return world;
}

test("another resource's None reader does not let an output topic grow", () => {
  const world = written();
  const reader = resourceOf({ eventTypes: [perKeyType('t', { ordering: 'None' })] }, { namespace: 'other' });
  world.overrides = { neighbours: [{ ...reader, status: { clusterId: 'cluster' } }] };
  expect(change(world, { partitions: 4 })).toBe('GrowthRefused');
});

test('added partitions keep Ordered false while the config is refused', () => {
  const world = written();
  world.kafka.Grow({ topic: 't', partitions: 3 });
  expect([change(world, { partitions: 2, config: { a: [] } }), world.holds('Ordered')]).toEqual([
    'PartitionsAdded',
    false,
  ]);
});

test.each([
  ['at the same address is lost data', 'kafka:9092', 'DataLost'],
  ['at a new address is a move', 'other:9092', 'Ready'],
])('another cluster %s', (_what, bootstrapServers, reason) => {
  const world = written();
  Object.assign(world.resource.status, { clusterId: 'old', topics: [{ name: 't', id: 'old', acceptedPartitions: 2 }] });
  expect(change(world, {}, { kafka: { bootstrapServers } })).toBe(reason);
});

test('a lost topic is made again with the partitions that it had', () => {
  const world = written();
  world.kafka.topics.clear();
  change(world, {});
  expect(world.kafka.topics.get('t').partitions).toHaveLength(2);
});

test.each([
  [3, 2],
  [2, 3],
])('a cluster that forbids the move from %d to %d replicas is left as it was', (from, to) => {
  const world = written({ replicationFactor: from });
  const before = structuredClone(world.kafka.topics);
  world.kafka.Reassign = () => {
    throw new Refusal();
  };
  expect(change(world, { replicationFactor: to })).toBe('BrokerRefused');
  expect([world.kafka.topics, world.kafka.throttled.size]).toEqual([before, 0]);
});
