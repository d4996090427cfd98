import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, dirname, join } from 'node:path';
import { findAccess } from '../../../src/kube/kubeconfig.ts';

let home;
beforeEach(() => (home = mkdtempSync(join(tmpdir(), 'kubeconfig-'))));
afterEach(() => rmSync(home, { recursive: true }));

function file(name, content) {
  const path = join(home, name);
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, typeof content === 'string' ? content : JSON.stringify(content));
  return path;
}

const config = (user = {}, cluster = {}) => ({
  'current-context': 'c',
  contexts: [{ name: 'c', context: { cluster: 'k', user: 'u' } }],
  clusters: [{ name: 'k', cluster: { server: 'https://cluster.test', ...cluster } }],
  users: [{ name: 'u', user }],
});

test('with nothing configured, the error names the cures', () => {
  expect(() => findAccess({ HOME: home })).toThrow(/set KUBECONFIG, create .*config, or run in a pod/);
});

test('a KUBECONFIG that does not exist is an error, not a reason to use another cluster', () => {
  file('.kube/config', config());
  expect(() => findAccess({ HOME: home, KUBECONFIG: join(home, 'typo') })).toThrow('no such file');
});

test('~/.kube/config is the default, and its paths are relative to it', () => {
  file('.kube/config', config({ 'client-key': 'me.key', exec: { command: './login' } }));
  expect(findAccess({ HOME: home }).user).toEqual({
    'client-key': join(home, '.kube/me.key'),
    exec: { command: join(home, '.kube/login') },
  });
});

test('of several files, the first to define a name wins', () => {
  const first = file('first', { users: [{ name: 'u', user: { token: 'first' } }], clusters: null });
  const paths = [join(home, 'missing'), first, file('empty', ''), file('last', config({ token: 'last' }))];
  expect(findAccess({ KUBECONFIG: paths.join(delimiter) })).toEqual({
    cluster: { server: 'https://cluster.test' },
    user: { token: 'first' },
  });
});

test.each([
  ['no current context', { ...config(), 'current-context': '' }, 'kubectl config use-context'],
  ['a missing user', { ...config(), users: [] }, 'has no user "u"'],
  ['a proxy', config({}, { 'proxy-url': 'http://proxy.test' }), 'proxy-url: not supported: run `kubectl proxy`'],
  ['an auth provider', config({ 'auth-provider': { name: 'oidc' } }), 'use an exec plugin'],
  ['broken YAML', 'token: "secret', /^(?!.*secret).* is not valid YAML/s],
])('a kubeconfig with %s is refused, with the reason', (_fault, content, message) => {
  expect(() => findAccess({ KUBECONFIG: file('config', content) })).toThrow(message);
});
