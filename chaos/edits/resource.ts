/** The resource as a user sees it: it is written, watched and restored through the API server alone. */
import { setTimeout as sleep } from 'node:timers/promises';
import type { Api } from '../../sandbox/api.ts';
import { waitFor } from '../../sandbox/wait.ts';
import type { StatusSample } from './checker/history.ts';
import { RESOURCE_NAME } from './model.ts';

export interface Condition {
  type: string;
  status: string;
  reason: string;
  message: string;
}

export interface Reads {
  cluster: string;
  group: string;
  topics: string[];
  ordering: string;
  key?: string;
}

export interface Status {
  observedGeneration: number;
  conditions?: Condition[];
  topics?: { name: string; growth?: { from: number } }[];
  eventTypes?: { name: string; reads?: Reads }[];
}

interface Stored {
  metadata: { uid: string; generation: number };
  status?: Status;
}

/** Ready and Ordered, as far as they are not true. */
export const complaintsOf = ({ conditions = [] }: Status) =>
  conditions.filter(({ type, status }) => ['Ready', 'Ordered'].includes(type) && status !== 'True');

const isGreen = ({ conditions = [] }: Status) =>
  ['Ready', 'Ordered'].every((wanted) => conditions.some(({ type, status }) => type === wanted && status === 'True'));

export class Resource {
  readonly samples: StatusSample[] = [];
  readonly #api: Api;
  readonly #collection: string;
  readonly #path: string;
  #manifest: object = {};
  /** Undefined while a write is under way, since no status can speak of it yet. */
  #written: Stored | undefined;
  #seen: Stored | undefined;
  #closed = false;

  constructor(api: Api, namespace: string) {
    this.#api = api;
    this.#collection = `/apis/orderedconsumers.io/v1alpha1/namespaces/${namespace}/orderedconsumergroups`;
    this.#path = `${this.#collection}/${RESOURCE_NAME}`;
    void this.#watch();
  }

  /** The status, if it speaks of the present generation. */
  get status(): Status | undefined {
    const written = this.#written?.metadata;
    const seen = this.#seen;
    const current = written && seen?.metadata.uid === written.uid;
    return current && seen.status?.observedGeneration === written.generation ? seen.status : undefined;
  }

  get green(): boolean {
    return this.status !== undefined && isGreen(this.status);
  }

  /** From now until the write is done, the stored status speaks of a spec that is no longer wanted. */
  expectWrite(): void {
    this.#written = undefined;
    this.#sample();
  }

  async apply(spec: object, acceptedIds: string[]): Promise<void> {
    const annotations = acceptedIds.length > 0 ? { 'orderedconsumers.io/accept-data-loss': acceptedIds.join() } : {};
    this.#manifest = {
      apiVersion: 'orderedconsumers.io/v1alpha1',
      kind: 'OrderedConsumerGroup',
      metadata: { name: RESOURCE_NAME, annotations },
      spec: { minReadySeconds: 0, ...spec },
    };
    await this.#write();
  }

  /** Deletes the resource and makes it again without status. `Background` is what `kubectl replace --force` does. */
  async recreate(propagationPolicy: 'Background' | 'Orphan'): Promise<void> {
    await this.#api.delete(this.#path, { propagationPolicy });
    this.expectWrite();
    await waitFor('the resource to go', async () => !(await this.#api.get(this.#path)), { timeoutMs: 60_000 });
    await this.#write();
  }

  /** Stops watching, and deletes the resource. The admission policy refuses that in mid-growth, hence the empty spec. */
  async close(): Promise<void> {
    this.#closed = true;
    await this.#api.delete(this.#path).catch(() => this.#api.patch(this.#path, { spec: { eventTypes: [] } }));
  }

  async #write(): Promise<void> {
    this.#written = await this.#api.apply<Stored>(this.#path, this.#manifest);
    this.#sample();
  }

  #sample(): void {
    const { status, green } = this;
    const complaints =
      status && complaintsOf(status).map((it) => `${it.type}=${it.status} ${it.reason}: ${it.message}`);
    const summary = green ? 'green' : (complaints?.join(' | ') ?? '');
    if (summary !== this.samples.at(-1)?.summary) this.samples.push({ at: Date.now(), green, summary });
  }

  async #watch(): Promise<void> {
    while (!this.#closed) await this.#watchOnce().catch(() => sleep(500));
  }

  async #watchOnce(): Promise<void> {
    for await (const { type, object } of this.#api.watch<Stored>(`${this.#collection}?watch=true`)) {
      if (this.#closed || type === 'ERROR') return;
      this.#seen = type === 'DELETED' ? undefined : object;
      this.#sample();
    }
  }
}
