import { checkBrokers } from '../../../src/drivers/kafka/doctor/broker-checks.ts';
import { checkTopic } from '../../../src/drivers/kafka/doctor/topic-checks.ts';

const clusterOf = (...racks) => ({ id: 'c', brokers: racks.map((rack, index) => ({ id: index + 1, rack })) });
const faults = (results) =>
  Object.entries(results).flatMap(([check, { level }]) => (level === 'ok' ? [] : `${level} ${check}`));
const healthy = { leader: 1, replicas: [1, 2, 3], inSync: [1, 2, 3] };
const threeRacks = clusterOf('a', 'b', 'c');

test.each([
  ['Durable', threeRacks, {}, {}, []],
  ['Durable', threeRacks, { inSync: [1, 2] }, {}, ['warning in-sync replicas']],
  ['Durable', threeRacks, { leader: 2, inSync: [2] }, {}, ['problem in-sync replicas', 'warning leaders']],
  ['Durable', clusterOf('a', 'a', 'b', 'c'), {}, {}, ['warning racks']],
  ['Durable', clusterOf(undefined, undefined, undefined), {}, {}, ['warning flushing']],
  ['Durable', clusterOf('a', 'a', 'a'), {}, { 'flush.messages': '1' }, []],
  [
    'Available',
    threeRacks,
    {},
    { 'flush.ms': '10' },
    ['warning minimum in sync', 'warning unclean election', 'warning flushing'],
  ],
])('a topic under %s on %j with %j and %j', (profile, cluster, partition, settings, expected) => {
  const all = {
    'min.insync.replicas': '2',
    'flush.ms': '9223372036854775807',
    'unclean.leader.election.enable': 'false',
    ...settings,
  };
  const value = Object.fromEntries(Object.entries(all).map(([key, value]) => [key, { value }]));
  expect(faults(checkTopic(profile, cluster, [{ ...healthy, ...partition }], { known: true, value }))).toEqual(
    expected,
  );
});

test('one broker that differs is named', () => {
  const usual = {
    'replica.lag.time.max.ms': '30000',
    'auto.leader.rebalance.enable': 'true',
    'offsets.topic.replication.factor': '3',
  };
  const odd = { ...usual, 'replica.lag.time.max.ms': '90000', 'auto.leader.rebalance.enable': 'false' };
  const results = checkBrokers(
    'Durable',
    threeRacks,
    [usual, odd, usual].map((value) => ({ known: true, value })),
  );
  expect(faults(results)).toEqual(['warning replica lag time', 'warning leader rebalancing']);
  expect(results['replica lag time'].message).toMatch(/^on broker 2/);
});
