/** Tests how a producer in a pod chooses the topic and key of a record. */
import { Addressing } from '../../../src/client/producer/addressing.ts';

const LISTED = [
  { name: 'view', topics: ['events'], ordering: 'PerKey', accepts: ['view', 'login'] },
  { name: 'login', topics: ['events'], ordering: 'Global', key: 'logins' },
  { name: 'audit', topics: ['audit'], ordering: 'Global', key: 'audits', accepts: ['login', 'audited'] },
  { name: 'joined', topics: ['left', 'right'], ordering: 'PerKey' },
];
const POD = { name: 'view', topic: 'events', ordering: 'PerKey' };

function address(defaultRoute, record) {
  const addressing = new Addressing(defaultRoute, { eventTypes: [] }, { eventTypes: () => LISTED });
  const { topic, key } = addressing.address({ key: 'own', value: '', ...record });
  return `${topic} ${key}`;
}

test.each([
  [POD, {}, 'events own'],
  [POD, { eventType: 'login' }, 'events logins'],
  [POD, { eventType: 'login', topic: 'audit' }, 'audit audits'],
  [POD, { eventType: 'audited' }, 'audit audits'],
  [POD, { eventType: 'joined', topic: 'left' }, 'left own'],
  [{ name: 'login', topic: 'events' }, {}, 'events logins'],
  [{ ...POD, name: 'login' }, { eventType: 'login' }, 'events logins'],
  [{ topic: 'other', explicit: { topic: 'other' } }, { eventType: 'login' }, 'other own'],
  [{}, { eventType: 'login', topic: 'events' }, 'events logins'],
])('in a pod whose default route is %j, %j goes to %s', (defaultRoute, record, expected) => {
  expect(address(defaultRoute, record)).toBe(expected);
});

test.each([
  [{ eventType: 'logon' }, '"logon" is not known'],
  [{ eventType: 'joined' }, "needs a topic's name"],
  [{ eventType: 'audit', topic: 'audit' }, 'set eventType to one of login, audited'],
])('%j is refused', (record, message) => {
  expect(() => address(POD, record)).toThrow(message);
});
