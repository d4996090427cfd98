import { setTimeout } from 'node:timers/promises';
import type { Pod } from '../../src/api/kubernetes.ts';
import { Api, type Credentials } from '../api.ts';
import { waitFor } from '../wait.ts';
import type { Host } from './container.ts';
import { heartbeat, isAccepted, register } from './heartbeat.ts';
import { PodRunner } from './pod.ts';
import type { Runtime } from './runtime.ts';

interface PodList {
  metadata: { resourceVersion: string };
  items: Pod[];
}

/** One node. All that it knows or says passes through one connection, so closing that makes it truly silent. */
export class Kubelet implements Host {
  readonly runtime: Runtime;
  api: Api;
  powered = true;
  readonly #name: string;
  readonly #credentials: Credentials;
  readonly #pods = new Map<string | undefined, PodRunner>();
  readonly #closing = new AbortController();
  readonly closed = this.#closing.signal;
  #session = new AbortController();

  constructor(name: string, credentials: Credentials, runtime: Runtime) {
    this.#name = name;
    this.#credentials = credentials;
    this.runtime = runtime;
    this.api = new Api(credentials);
  }

  /** Resolves when the control plane takes the node to be healthy. */
  async connect(): Promise<void> {
    this.silence();
    const api = (this.api = new Api(this.#credentials));
    const { signal } = (this.#session = new AbortController());
    await register(api, this.#name);
    void repeat(() => heartbeat(api, this.#name), 2000, signal);
    void repeat(() => this.#followPods(api, signal), 250, signal);
    await waitFor(`node ${this.#name} to be ready`, () => isAccepted(api, this.#name), { signal, timeoutMs: 60_000 });
  }

  silence(): void {
    this.#session.abort();
    this.api.close();
  }

  async powerOff(): Promise<void> {
    this.silence();
    this.powered = false;
    const tasks = this.runtime.running(({ node }) => node === this.#name);
    for (const task of tasks) task.signal('SIGKILL');
    await Promise.all(tasks.map((task) => task.exited));
  }

  async close(): Promise<void> {
    this.#closing.abort();
    for (const uid of this.#pods.keys()) this.#remove(uid);
    await this.powerOff();
  }

  /** Lists, then watches until the watch breaks. */
  async #followPods(api: Api, signal: AbortSignal): Promise<void> {
    const path = `/api/v1/pods?fieldSelector=spec.nodeName=${this.#name}`;
    const list = await api.get<PodList>(path);
    if (!list || signal.aborted) return;
    const present = new Set(list.items.map((pod) => pod.metadata.uid));
    for (const uid of this.#pods.keys()) if (!present.has(uid)) this.#remove(uid);
    for (const pod of list.items) this.#update(pod);
    // A node that boots starts nothing before it has learnt which pods are still its own.
    this.powered = true;

    for await (const event of api.watch<Pod>(`${path}&watch=true&resourceVersion=${list.metadata.resourceVersion}`)) {
      signal.throwIfAborted();
      if (event.type === 'ERROR') return;
      if (event.type === 'DELETED') this.#remove(event.object.metadata.uid);
      else this.#update(event.object);
    }
  }

  #update(pod: Pod): void {
    const runner = this.#pods.get(pod.metadata.uid);
    const finished = ['Succeeded', 'Failed'].includes(pod.status?.phase ?? '');
    if (runner) runner.update(pod);
    else if (!finished) this.#pods.set(pod.metadata.uid, new PodRunner(pod, this));
  }

  #remove(uid: string | undefined): void {
    this.#pods.get(uid)?.remove();
    this.#pods.delete(uid);
  }
}

/** A step that fails is simply taken again: the API server may be restarting. */
async function repeat(step: () => Promise<void>, pauseMs: number, signal: AbortSignal): Promise<void> {
  while (!signal.aborted) {
    await step().catch(() => undefined);
    await setTimeout(pauseMs, undefined, { signal }).catch(() => undefined);
  }
}
