/** The rule is a pure function. Nothing here opens a connection or looks up a name. */
import { addressRule } from '../../../src/api/allowed-addresses.ts';

test.each([
  ['', 'kafka', '10.0.0.1', true],
  ['', 'kafka', '169.254.0.9', false],
  ['', 'kafka', '::ffff:169.254.0.9', false],
  ['', 'kafka', 'fe80::1', false],
  ['', 'kafka', 'fd00:ec2::9', false],
  ['0.0.0.0/0, kafka', 'kafka', '169.254.0.9', false],
  ['169.254.0.0/24', 'kafka', '169.254.0.9', true],
  ['10.0.0.0/8', 'kafka', '10.1.2.3', true],
  ['10.0.0.0/8', 'kafka', '11.1.2.3', false],
  ['fd12::/16', 'kafka', 'fd12::5', true],
  ['Kafka.prod.svc', 'kafka.PROD.svc.', '10.0.0.1', true],
  ['kafka.prod.svc:9093', 'kafka.prod.svc', '10.0.0.1', false],
  ['10.0.0.1:9092', '10.0.0.1', '10.0.0.1', true],
  ['*.prod.svc', 'a.b.prod.svc', '10.0.0.1', true],
  ['*.prod.svc', 'notprod.svc', '10.0.0.1', false],
])('with %j allowed, %s at %s: %s', (list, host, ip, allowed) => {
  expect(addressRule(list)({ host, port: 9092 }, ip)).toBe(allowed);
});

test.each(['10.0.0.0/33', '*', '*kafka', 'https://kafka'])('%s is refused, with examples', (entry) => {
  expect(() => addressRule(entry)).toThrow(/is not an address: write/);
});
