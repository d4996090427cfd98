import { setTimeout } from 'node:timers/promises';
import type { Container, Pod } from '../../src/api/kubernetes.ts';
import type { Api } from '../api.ts';
import type { Launch, Runtime, Task } from './runtime.ts';
import { ConfigError, sourceReader } from './sources.ts';
import { type ContainerStatus, timestamp } from './status.ts';

/** What a pod needs of its node. */
export interface Host {
  runtime: Runtime;
  /** Fails every call while the node is silent. */
  api: Api;
  /** False while the node is off. */
  powered: boolean;
  /** Aborted when the sandbox stops. */
  closed: AbortSignal;
}

type State = NonNullable<ContainerStatus['state']>;

const retryMs = 250;
/** A real kubelet updates mounted ConfigMaps and Secrets about once a minute. */
const refreshMs = 10_000;

/** The kubelet's back-off, from 0.5 s to 4 s in place of 10 s to 5 minutes. */
function backOffMs(failures: number): number {
  return Math.min(4000, 250 * 2 ** failures);
}

/** Runs one container by its pod's restart policy. Two runs never overlap, and `status` never runs ahead of the facts. */
export class ContainerRunner {
  readonly status: ContainerStatus;
  readonly #pod: Pod;
  readonly #container: Container;
  readonly #host: Host;
  readonly #onChange: () => void;
  readonly #stopping = new AbortController();
  #graceMs = 0;
  #task?: Task;
  #launch?: Launch;
  #attempts = 0;

  constructor(pod: Pod, container: Container, host: Host, onChange: () => void) {
    this.#pod = pod;
    this.#container = container;
    this.#host = host;
    this.#onChange = onChange;
    const { name, image = '' } = container;
    const state = { waiting: { reason: 'ContainerCreating' } };
    this.status = { name, image, imageID: '', ready: false, started: false, restartCount: 0, state };
  }

  /** Resolves when no process is left and none will be started. */
  async run(): Promise<void> {
    let failures = 0;
    while (this.#wanted()) {
      const launch = await this.#prepare();
      if (!launch || !this.#host.powered || !this.#wanted()) {
        await this.#pause(retryMs);
        continue;
      }
      const started = Date.now();
      if ((await this.#runOnce(launch)) === 'finished') return;
      failures = Date.now() - started > 10_000 ? 1 : failures + 1;
      await this.#pause(backOffMs(failures));
    }
    const unknown = { exitCode: 137, reason: 'ContainerStatusUnknown' };
    this.#enter({ terminated: this.status.lastState?.terminated ?? unknown });
  }

  /** SIGTERM, then SIGKILL after the grace period. */
  stop(graceMs: number): void {
    this.#graceMs = graceMs;
    this.#stopping.abort();
    void this.#task?.stop(graceMs);
  }

  async #prepare(): Promise<Launch | undefined> {
    const read = sourceReader(this.#host.api, this.#pod.metadata.namespace ?? '');
    try {
      this.#launch = await this.#host.runtime.prepare(this.#pod, this.#container, read);
    } catch (error) {
      // Cut off from the API server, a kubelet restarts containers with the configuration that it has.
      if (this.#launch && !(error instanceof ConfigError)) return this.#launch;
      this.#enter({ waiting: { reason: 'CreateContainerConfigError', message: (error as Error).message } });
      return undefined;
    }
    return this.#launch;
  }

  async #runOnce(launch: Launch): Promise<'finished' | 'again'> {
    try {
      this.#task = await this.#host.runtime.start(this.#pod, this.#container.name, launch);
    } catch (error) {
      this.#enter({ waiting: { reason: 'RunContainerError', message: (error as Error).message } });
      return 'again';
    }
    if (!this.#wanted()) this.stop(this.#graceMs);
    const startedAt = timestamp();
    this.status.restartCount = this.#attempts++;
    this.#enter({ running: { startedAt } });

    const ended = new AbortController();
    const refreshing = launch.file === undefined ? undefined : this.#refreshUntil(ended.signal);
    const exitCode = await this.#task.exited;
    ended.abort();
    // The next run writes the same files.
    await refreshing;
    const terminated = { exitCode, reason: exitCode === 0 ? 'Completed' : 'Error', startedAt, finishedAt: timestamp() };
    const policy = this.#pod.spec?.restartPolicy;
    if (!this.#wanted() || policy === 'Never' || (policy === 'OnFailure' && exitCode === 0)) {
      this.#enter({ terminated });
      return 'finished';
    }
    this.status.lastState = { terminated };
    this.#enter({ waiting: { reason: 'CrashLoopBackOff', message: 'back-off restarting failed container' } });
    return 'again';
  }

  async #refreshUntil(signal: AbortSignal): Promise<void> {
    while (await setTimeout(refreshMs, true, { signal }).catch(() => false)) {
      const read = sourceReader(this.#host.api, this.#pod.metadata.namespace ?? '');
      await this.#host.runtime.refresh(this.#pod, this.#container, read).catch(() => undefined);
    }
  }

  #enter(state: State): void {
    const running = state.running !== undefined;
    Object.assign(this.status, { state, ready: running, started: running });
    this.#onChange();
  }

  #wanted(): boolean {
    return !this.#stopping.signal.aborted;
  }

  async #pause(ms: number): Promise<void> {
    await setTimeout(ms, undefined, { signal: this.#stopping.signal }).catch(() => undefined);
  }
}
