import { writeFile } from 'node:fs/promises';
import { stringify } from 'yaml';
import type { Credentials } from './api.ts';

export async function writeKubeconfig(path: string, credentials: Credentials, namespace = 'default'): Promise<void> {
  const { server, ca, token } = credentials;
  const name = 'sandbox';
  const kubeconfig = {
    apiVersion: 'v1',
    kind: 'Config',
    clusters: [{ name, cluster: { server, 'certificate-authority-data': btoa(ca) } }],
    users: [{ name, user: { token } }],
    contexts: [{ name, context: { cluster: name, user: name, namespace } }],
    'current-context': name,
  };
  await writeFile(path, stringify(kubeconfig), { mode: 0o600 });
}
