/** Reads Secrets by name, and only in the resource's own namespace. The operator never lists or watches Secrets. */
import pLimit from 'p-limit';
import type { Secret } from '../api/kubernetes.ts';
import type { Resource } from '../api/resource.ts';
import { KubeError, type KubeClient } from '../kube/client.ts';
import { secrets } from '../kube/kinds.ts';
import { stalled, type Checked } from '../model/finding.ts';
import type { SecretsByName } from '../observe/credentials.ts';
import type { ReadPurpose } from './poller.ts';

/**
 * A poll may ask for hundreds of Secrets at once. Each read that finds no idle connection would open a new one, and TLS
 * connections take a lot of memory.
 */
const MAX_CONCURRENT_READS = 12;

export class SecretReader {
  readonly #kube: KubeClient;
  readonly #limits = { Reconcile: pLimit(MAX_CONCURRENT_READS), Poll: pLimit(MAX_CONCURRENT_READS) };
  readonly #pending = new Map<string, Promise<Secret | undefined>>();

  constructor(kube: KubeClient) {
    this.#kube = kube;
  }

  async read(
    { metadata: { namespace } }: Resource,
    names: string[],
    purpose: ReadPurpose = 'Reconcile',
  ): Promise<Checked<SecretsByName>> {
    const read = async (name: string) => [name, await this.#get(namespace, name, purpose)] as const;
    try {
      return { value: new Map(await Promise.all(names.map(read))) };
    } catch (error) {
      if (!(error instanceof KubeError) || error.status !== 403) throw error;
      const message = `the operator may not read the Secrets ${names.join(', ')}: allow its ServiceAccount to get them`;
      return { finding: stalled('AccessDenied', message) };
    }
  }

  /** Concurrent reads of the same Secret share one request. */
  #get(namespace: string, name: string, purpose: ReadPurpose): Promise<Secret | undefined> {
    const key = `${purpose} ${namespace}/${name}`;
    const pending = this.#pending.get(key);
    if (pending) return pending;
    const request = this.#limits[purpose](() => this.#kube.get(secrets, { namespace, name }));
    const read = request.finally(() => this.#pending.delete(key));
    this.#pending.set(key, read);
    return read;
  }
}
