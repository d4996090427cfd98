import { fromConda, condaClient, findOnPath } from './conda.ts';
import { buildKubernetes } from './kubernetes-source.ts';

const packages = ['etcd=3.4.16', 'kubernetes-server=1.34.3', 'kubernetes-client=1.34.3', 'kubernetes-helm=4.2.0'];

/** The folder with etcd, the control plane, kubectl and helm. conda-forge has them all for x86-64 only. */
export async function kubernetesPrograms(): Promise<string> {
  const go = findOnPath('go');
  const packaged = process.arch === 'x64' && condaClient() !== undefined;
  if (go && !packaged) return buildKubernetes(go);
  try {
    return await fromConda('kubernetes-1.34.3', packages, 'Go');
  } catch (cause) {
    if (process.arch === 'x64') throw cause;
    throw new Error(`no Kubernetes packages were found for ${process.arch}: install Go to build them`, { cause });
  }
}
