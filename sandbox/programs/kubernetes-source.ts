import { mkdir, readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { execa } from 'execa';
import { cached, type Run } from './cache.ts';

const minor = 36;
const patch = 3;
const version = `v1.${minor}.${patch}`;

/** Each program and its main package. */
const mains = {
  etcd: 'go.etcd.io/etcd/server/v3',
  'kube-apiserver': 'k8s.io/kubernetes/cmd/kube-apiserver',
  'kube-controller-manager': 'k8s.io/kubernetes/cmd/kube-controller-manager',
  'kube-scheduler': 'k8s.io/kubernetes/cmd/kube-scheduler',
  kubectl: 'k8s.io/kubernetes/cmd/kubectl',
  helm: 'helm.sh/helm/v4/cmd/helm',
};

/** Without these stamps the programs call themselves v0.0.0. */
const stamps = Object.entries({ gitVersion: version, gitMajor: 1, gitMinor: minor })
  .map(([name, value]) => `-X k8s.io/component-base/version.${name}=${value}`)
  .join(' ');

/** Builds the programs from source, which takes upwards of 15 CPU-minutes. Go's own cache resumes a broken build. */
export async function buildKubernetes(go: string): Promise<string> {
  const dir = await cached(`kubernetes-${version}-from-source`, async (cwd, run) => {
    await resolveModule(go, cwd, run);
    for (const [name, main] of Object.entries(mains)) {
      const args = ['build', '-ldflags', `-s -w ${stamps}`, '-o', join('bin', name), main];
      await run(go, args, { cwd, env: { CGO_ENABLED: '0' } });
    }
  });
  return join(dir, 'bin');
}

/** Writes a Go module whose tools are the programs, and downloads what they need. */
async function resolveModule(go: string, cwd: string, run: Run): Promise<void> {
  await mkdir(cwd, { recursive: true });
  const download = await execa(go, ['list', '-m', '-json', `k8s.io/kubernetes@${version}`], { cwd });
  const { GoMod } = JSON.parse(download.stdout) as { GoMod: string };
  await writeFile(join(cwd, 'go.mod'), goModule(await readFile(GoMod, 'utf8')));
  await run(go, ['mod', 'tidy'], { cwd });
}

/** Kubernetes points its staging modules at folders of its repository, so each needs its published version here. */
export function goModule(kubernetesGoMod: string): string {
  const staging = kubernetesGoMod.match(/k8s\.io\/\S+(?= => \.\/staging)/g) ?? [];
  return [
    'module sandbox',
    /^go .*/m.exec(kubernetesGoMod)?.[0],
    `require k8s.io/kubernetes ${version}`,
    'require helm.sh/helm/v4 v4.2.0',
    ...Object.values(mains).map((main) => `tool ${main}`),
    ...staging.map((name) => `replace ${name} => ${name} v0.${minor}.${patch}`),
    '',
  ].join('\n');
}
