import { brokerVerdicts } from '../../../src/drivers/kafka/doctor/broker-checks.ts';
import { topicVerdicts } from '../../../src/drivers/kafka/doctor/topic-checks.ts';

const clusterOf = (...racks) => ({ id: 'c', brokers: racks.map((rack, index) => ({ id: index + 1, rack })) });
const faults = (verdicts) =>
  Object.entries(verdicts).flatMap(([check, { level }]) => (level === 'ok' ? [] : `${level} ${check}`));
const healthy = { leader: 1, replicas: [1, 2, 3], inSync: [1, 2, 3] };
const spread = clusterOf('a', 'b', 'c');

test.each([
  ['Durable', spread, {}, {}, []],
  ['Durable', spread, { inSync: [1, 2] }, {}, ['warning in-sync replicas']],
  ['Durable', spread, { leader: 2, inSync: [2] }, {}, ['problem in-sync replicas', 'warning leaders']],
  ['Durable', clusterOf('a', 'a', 'b', 'c'), {}, {}, ['warning racks']],
  ['Durable', clusterOf(undefined, undefined, undefined), {}, {}, ['warning flushing']],
  ['Durable', clusterOf('a', 'a', 'a'), {}, { 'flush.messages': '1' }, []],
  [
    'Available',
    spread,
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
  expect(faults(topicVerdicts(profile, cluster, [{ ...healthy, ...partition }], { known: true, value }))).toEqual(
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
  const verdicts = brokerVerdicts(
    'Durable',
    spread,
    [usual, odd, usual].map((value) => ({ known: true, value })),
  );
  expect(faults(verdicts)).toEqual(['warning replica lag time', 'warning leader rebalancing']);
  expect(verdicts['replica lag time'].message).toMatch(/^on broker 2/);
});
