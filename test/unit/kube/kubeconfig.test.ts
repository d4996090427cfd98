import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { loadKubeconfig } from '../../../src/kube/kubeconfig.ts';

const env = process.env;
let home;
beforeEach(() => {
  home = mkdtempSync(join(tmpdir(), 'kubeconfig-'));
});
afterEach(() => {
  process.env = env;
  rmSync(home, { recursive: true });
});

test('loading fails if nothing is configured, and does not fall back to localhost', () => {
  process.env = { HOME: home };
  expect(loadKubeconfig).toThrow('set KUBECONFIG, create ~/.kube/config, or run in a pod');
});

test('a broken kubeconfig is refused without being quoted', () => {
  process.env = { KUBECONFIG: join(home, 'config') };
  writeFileSync(process.env.KUBECONFIG, 'token: "secret');
  expect(loadKubeconfig).toThrow(/^cannot read the kubeconfig(?!.*secret)/s);
});
