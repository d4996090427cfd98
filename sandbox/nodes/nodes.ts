import type { Credentials } from '../api.ts';
import { Kubelet } from './kubelet.ts';
import type { Lifetime, Runtime } from './runtime.ts';

/** Stand-ins for kubelets, which run each pod's `command` as a local process. */
export class Nodes {
  readonly names: string[];
  readonly #kubelets: Map<string, Kubelet>;
  readonly #runtime: Runtime;

  constructor(count: number, credentials: Credentials, runtime: Runtime) {
    this.names = Array.from({ length: count }, (_, index) => `node-${index + 1}`);
    this.#kubelets = new Map(this.names.map((name) => [name, new Kubelet(name, credentials, runtime)]));
    this.#runtime = runtime;
  }

  async start(): Promise<void> {
    await Promise.all(this.names.map((name) => this.resume(name)));
  }

  /** Cuts the node off from the API server. Its processes run on, and are restarted if they exit. */
  silence(name: string): void {
    this.#kubelet(name).silence();
  }

  /** Silences the node and kills its processes. */
  powerOff(name: string): Promise<void> {
    return this.#kubelet(name).powerOff();
  }

  /** Brings a node back, registering it again if it was deleted. Resolves when it is ready. */
  resume(name: string): Promise<void> {
    return this.#kubelet(name).connect();
  }

  /** Signals every running container of a pod. Throws if there is none. */
  kill(namespace: string, pod: string, signal: NodeJS.Signals = 'SIGKILL'): void {
    const tasks = this.#runtime.running((run) => run.namespace === namespace && run.pod === pod);
    if (tasks.length === 0) throw new Error(`pod ${namespace}/${pod} has no running container`);
    for (const task of tasks) task.signal(signal);
  }

  /** Signals one run of a container, if it has not ended. Two pods of one name can run at once, after a failover. */
  signal(pid: number | undefined, signal: NodeJS.Signals): void {
    for (const task of this.#runtime.running((run) => pid !== undefined && run.pid === pid)) task.signal(signal);
  }

  /** The output of all containers and all runs of every pod that has had this name. */
  logs(namespace: string, pod: string): string {
    return this.#runtime.logs(namespace, pod);
  }

  /** The port of this machine that stands for a port of the pod with this UID. */
  hostPort(uid: string, port: number): Promise<number> {
    return this.#runtime.ports.hostPort(uid, port);
  }

  /** Every run of a container so far, in the order of their start. */
  lifetimes(): Lifetime[] {
    return this.#runtime.lifetimes();
  }

  async close(): Promise<void> {
    await Promise.all([...this.#kubelets.values()].map((kubelet) => kubelet.close()));
  }

  #kubelet(name: string): Kubelet {
    const kubelet = this.#kubelets.get(name);
    if (!kubelet) throw new Error(`there is no node "${name}": use one of ${this.names.join(', ')}`);
    return kubelet;
  }
}
