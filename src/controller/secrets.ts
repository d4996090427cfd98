import pLimit from 'p-limit';
import type { Secret } from '../api/kubernetes.ts';
import type { Resource } from '../api/resource.ts';
import { KubeError, type KubeClient } from '../kube/client.ts';
import { secrets } from '../kube/kinds.ts';
import { stalled, type Checked } from '../model/finding.ts';
import type { Secrets } from '../observe/credentials.ts';

/** A poll asks for hundreds at once. Each read beyond the idle connections would open one, and TLS is costly in memory. */
const READS_AT_ONCE = 16;

/** Reads Secrets by name, and only in the resource's own namespace. It never lists or watches them. */
export class SecretReader {
  readonly #kube: KubeClient;
  readonly #limit = pLimit(READS_AT_ONCE);
  readonly #pending = new Map<string, Promise<Secret | undefined>>();

  constructor(kube: KubeClient) {
    this.#kube = kube;
  }

  async read({ metadata: { namespace } }: Resource, names: string[]): Promise<Checked<Secrets>> {
    const read = async (name: string) => [name, await this.#get(namespace, name)] as const;
    try {
      return { value: new Map(await Promise.all(names.map(read))) };
    } catch (error) {
      if (!(error instanceof KubeError) || error.status !== 403) throw error;
      const message = `the operator may not read the Secrets ${names.join(', ')}: allow its ServiceAccount to get them`;
      return { finding: stalled('AccessDenied', message) };
    }
  }

  /** Resources that name one Secret at one time share a request. */
  #get(namespace: string, name: string): Promise<Secret | undefined> {
    const key = `${namespace}/${name}`;
    const read =
      this.#pending.get(key) ??
      this.#limit(() => this.#kube.get(secrets, { namespace, name })).finally(() => this.#pending.delete(key));
    this.#pending.set(key, read);
    return read;
  }
}
