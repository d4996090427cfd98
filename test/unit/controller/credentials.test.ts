import { createPrivateKey } from 'node:crypto';
import { operatorCredentials, podCredentials } from '../../../src/observe/credentials.ts';
import { authority, certificate } from '../../support/certificates.ts';
import { resourceOf } from '../../support/resource.ts';

const ca = await authority('Test');
const client = await certificate(ca, 'client');
const sasl = { mechanism: 'SCRAM-SHA-512', username: 'app', password: { secretName: 's' } };
const tls = { ca: { secretName: 's' }, client: { secretName: 's' } };

function read(reader, changes, security = { tls, sasl }) {
  const files = { 'ca.crt': ca.cert, 'tls.crt': client.cert, 'tls.key': client.key, password: 'hunter2', ...changes };
  const data = Object.fromEntries(
    Object.entries(files).flatMap(([key, text]) =>
      text === undefined ? [] : [[key, Buffer.from(text).toString('base64')]],
    ),
  );
  return reader(resourceOf({ kafka: { bootstrapServers: 'k:1', ...security } }).spec, new Map([['s', { data }]]));
}

test.each([
  ['a final line break', { password: 'hunter2\r\n' }],
  ['a byte order mark', { password: '\uFEFFhunter2', 'ca.crt': `\uFEFF${ca.cert}`, 'tls.key': `\uFEFF${client.key}` }],
  ['a PKCS#8 key', { 'tls.key': createPrivateKey(client.key).export({ type: 'pkcs8', format: 'pem' }) }],
  ['key and certificate in one file', { 'tls.crt': client.key + client.cert, 'tls.key': client.cert + client.key }],
])('%s changes nothing', (_what, changes) => {
  const { value } = read(podCredentials, changes);
  expect(value).toEqual(read(podCredentials, {}).value);
  expect(value.tls.client.key).toMatch(/^-----BEGIN PRIVATE KEY-----\n/);
});

test.each([
  [{ password: undefined }, /kafka\.sasl\.password: Secret "s" has no key "password".*ca\.crt, tls\.crt/],
  [{ password: '\n' }, /is empty/],
  [{ password: 'hunter2\nmore' }, /not one line/],
  [{ 'ca.crt': btoa(ca.cert) }, /kafka\.tls\.ca.*no PEM certificate/],
  [{ 'ca.crt': ca.cert.replace('MII', 'AAA') }, /damaged certificate/],
  [{ 'tls.key': 'hunter2' }, /no PEM private key/],
  [{ 'tls.key': ca.key }, /the key of another certificate/],
  [
    {
      'tls.key': createPrivateKey(client.key).export({
        type: 'pkcs8',
        format: 'pem',
        cipher: 'aes-128-cbc',
        passphrase: 'x',
      }),
    },
    /without a passphrase/,
  ],
])('an unusable Secret is named, and not quoted (%#)', (changes, message) => {
  const { finding } = read(podCredentials, changes);
  expect(finding.message).toMatch(message);
  expect(finding.message).not.toMatch(/hunter2|MII/);
});

test("kafka.admin replaces only what it names, and does not need the pods' part to be usable", () => {
  const admin = { sasl: { ...sasl, username: 'operator', password: { secretName: 's', key: 'admin' } } };
  const { value } = read(operatorCredentials, { admin: 'root', password: undefined }, { tls, sasl, admin });
  expect(value).toEqual({
    tls: read(podCredentials, {}).value.tls,
    sasl: { mechanism: sasl.mechanism, username: 'operator', password: 'root' },
  });
});
