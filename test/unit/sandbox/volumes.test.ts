import { mkdtempSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { mountVolumes, pathRewriter } from '../../../sandbox/nodes/volumes.ts';

const dir = mkdtempSync(join(tmpdir(), 'volumes-'));
afterAll(() => rmSync(dir, { recursive: true }));

const read = async () => new Map(['a', 'b'].map((key) => [key, Buffer.from(key.toUpperCase())]));
const mount = (name, volume, ...mounts) => {
  const pod = { metadata: { name: 'pod' }, spec: { volumes: [{ name: 'volume', ...volume }] } };
  return mountVolumes(pod, { name, volumeMounts: mounts.map((each) => ({ name: 'volume', ...each })) }, dir, read);
};

test.each([
  ['/etc/app', '/root/etc/app'],
  ['--config=/etc/app/tls/ca.crt', '--config=/root/etc/app/tls/ca.crt'],
  ['${dir:/etc/app:key}', '${dir:/root/etc/app:key}'],
  ['file:///etc/app/a', 'file:///root/etc/app/a'],
  ['/etc/apple /etc/app.d /usr/etc/app', '/etc/apple /etc/app.d /usr/etc/app'],
])('%s is rewritten as %s', (text, expected) => {
  expect(pathRewriter('/root', ['/etc/app/', '/etc/app/tls'])(text)).toBe(expected);
});

test('items choose the files and their names, and defaultMode their permissions', async () => {
  const secret = { secretName: 'any', defaultMode: 0o400, items: [{ key: 'b', path: 'sub/file' }] };
  const rewrite = await mount('items', { secret }, { mountPath: '/data' });
  expect(readdirSync(rewrite('/data'))).toEqual(['sub']);
  expect(readFileSync(rewrite('/data/sub/file'), 'utf8')).toBe('B');
  expect(statSync(rewrite('/data/sub/file')).mode & 0o777).toBe(0o400);
});

test('a subPath mounts one file', async () => {
  const rewrite = await mount('sub', { configMap: { name: 'any' } }, { mountPath: '/etc/a.conf', subPath: 'a' });
  expect(readFileSync(rewrite('/etc/a.conf'), 'utf8')).toBe('A');
});

test('an emptyDir is shared by containers, and outlasts their restarts', async () => {
  const writer = await mount('writer', { emptyDir: {} }, { mountPath: '/out' });
  writeFileSync(writer('/out/note'), 'kept');
  await mount('writer', { emptyDir: {} }, { mountPath: '/out' });
  const reader = await mount('reader', { emptyDir: {} }, { mountPath: '/in' });
  expect(readFileSync(reader('/in/note'), 'utf8')).toBe('kept');
});
