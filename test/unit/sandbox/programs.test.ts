import { mkdirSync, mkdtempSync, readdirSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { jest } from '@jest/globals';
import { cached } from '../../../sandbox/programs/cache.ts';
import { goModule } from '../../../sandbox/programs/kubernetes-source.ts';

const root = mkdtempSync(join(tmpdir(), 'cache-'));
beforeAll(() => jest.spyOn(process.stderr, 'write').mockReturnValue(true));
afterAll(() => {
  jest.restoreAllMocks();
  rmSync(root, { recursive: true });
});

test('two callers at once install a program only once', async () => {
  const install = jest.fn(async (dir) => mkdirSync(dir));
  await Promise.all([cached('shared', install, root), cached('shared', install, root)]);
  expect(install).toHaveBeenCalledTimes(1);
});

test('a failed installation is reported with its output, and the next one starts clean', async () => {
  const broken = (dir, run) => run('sh', ['-c', `mkdir -p '${dir}/half'; echo cut off; exit 1`]);
  await expect(cached('retried', broken, root)).rejects.toThrow('sh could not install retried:\ncut off');
  const dir = await cached('retried', async (dir) => mkdirSync(dir), root);
  expect(readdirSync(dir)).not.toContain('half');
});

test("the Go module gives each of Kubernetes' staging modules its published version", () => {
  const goMod = goModule('go 1.26.0\nreplace (\n\tk8s.io/api => ./staging/src/k8s.io/api\n)\n');
  expect(goMod).toMatch(/^go 1\.26\.0$/m);
  expect(goMod).toMatch(/^replace k8s\.io\/api => k8s\.io\/api v0\.\d+\.\d+$/m);
});
