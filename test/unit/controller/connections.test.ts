import { connectionIdOf } from '../../../src/controller/connections.ts';
import { resourceOf } from '../../support/resource.ts';

const idIn = (namespace, credentials, rule = '') => connectionIdOf(resourceOf({}, { namespace }), credentials, rule);

test.each([
  ['no credentials', {}, true],
  ['only a CA', { tls: { ca: 'ca' } }, true],
  ['a password', { sasl: { mechanism: 'PLAIN', username: 'app', password: 'p' } }, false],
  ['a token', { token: 't' }, false],
  ['a client certificate', { tls: { client: { cert: 'c', key: 'k' } } }, false],
  ['an address from a Secret', { servers: 'kafka:9092' }, false],
])('whether two namespaces share a connection with %s', (_what, credentials, isShared) => {
  expect(idIn('one', credentials) === idIn('other', credentials)).toBe(isShared);
});

test('namespaces that may reach different addresses share no connection', () => {
  expect(idIn('one', {}, 'one')).not.toBe(idIn('other', {}, 'other'));
});
