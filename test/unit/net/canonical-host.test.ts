import { classicGroupFacts } from '../../../src/drivers/kafka/admin/groups.ts';
import { membersOf } from '../../../src/drivers/pulsar/admin/members.ts';

const onKafka = (host) => {
  const member = { id: 'm', instanceId: null, clientId: 'c', host };
  return classicGroupFacts({ state: 'Stable', protocolType: 'connect', members: [member] }).members[0].host;
};

const onPulsar = (address) => {
  const subscriptions = new Map([['g', { consumers: [{ consumerName: 'c', address, msgOutCounter: 0 }] }]]);
  return membersOf('g', [{ topic: 't', partitions: [{ subscriptions }] }])[0].host;
};

test.each([
  ['10.1.2.3', '10.1.2.3'],
  ['fd00:10:244:0:0:0:0:1a', 'fd00:10:244::1a'],
  ['[FD00:0:0:1:0:0:0:001A]', 'fd00:0:0:1::1a'],
  ['fe80:0:0:0:0:0:0:1%eth0', 'fe80::1'],
  ['[fe80:0:0:0:0:0:0:1%2]', 'fe80::1'],
  ['0:0:0:0:0:ffff:a01:203', '10.1.2.3'],
])("a member at %s has the address %s, as its pod's status does", (printed, expected) => {
  expect([onKafka(`/${printed}`), onPulsar(`/${printed}:40000`)]).toEqual([expected, expected]);
});
