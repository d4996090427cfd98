import { constants } from 'node:os';
import { join } from 'node:path';
import type { Container, Pod } from '../../src/api/kubernetes.ts';
import { type Command, type ProcessGroup, readLog } from '../process-group.ts';
import { repositoryRoot, type Workspace } from '../workspace.ts';
import { expand, resolveEnvironment } from './environment.ts';
import { PodPorts } from './pod-ports.ts';
import type { ReadSource } from './sources.ts';
import { mountVolumes, refreshVolumes } from './volumes.ts';

/** One run of one container. The span is never shorter than that of its processes. */
export interface Lifetime {
  namespace: string;
  pod: string;
  uid: string;
  labels: Record<string, string>;
  node: string;
  container: string;
  /** Absent for a container without a command. */
  pid?: number;
  /** Milliseconds since the epoch. */
  start: number;
  /** Absent while it runs. */
  end?: number;
}

export type Task = Pick<ProcessGroup, 'exited' | 'signal' | 'stop'> & { pid?: number };

/** What a container runs. Without a `file` it has no process. */
export type Launch = Omit<Command, 'file'> & { file?: string };

/** Stands in for the container runtime and the image: it runs containers as local processes, and records each run. */
export class Runtime {
  readonly #workspace: Workspace;
  readonly #imageEnv: Record<string, string>;
  readonly ports = new PodPorts();
  readonly #runs: { lifetime: Lifetime; task: Task }[] = [];

  constructor(workspace: Workspace, imageEnv: Record<string, string>) {
    this.#workspace = workspace;
    this.#imageEnv = imageEnv;
  }

  /** Writes the container's volumes and resolves its command. Throws a `ConfigError` if something is missing. */
  async prepare(pod: Pod, container: Container, read: ReadSource): Promise<Launch> {
    const { name, namespace = '', uid = '' } = pod.metadata;
    const variables = await this.ports.assign(uid, await resolveEnvironment(pod, container, read));
    const rewrite = await mountVolumes(pod, container, this.#workspace.folder('pods', uid), read);
    const words = container.command?.length ? [...container.command, ...(container.args ?? [])] : [];
    const [file, ...args] = words.map((word) => rewrite(expand(word, variables)));
    const own = Object.fromEntries([...variables].map(([key, value]) => [key, rewrite(value)]));
    const env = { ...this.#imageEnv, HOSTNAME: name, ...own };
    return { file, args, env, cwd: repositoryRoot, log: this.#logFile(namespace, name) };
  }

  refresh(pod: Pod, container: Container, read: ReadSource): Promise<void> {
    return refreshVolumes(pod, container, this.#workspace.folder('pods', pod.metadata.uid ?? ''), read);
  }

  /** Rejects if the command cannot be started. */
  async start({ metadata, spec }: Pod, container: string, { file, ...command }: Launch): Promise<Task> {
    const { name, namespace = '', uid = '', labels = {} } = metadata;
    const start = Date.now();
    const task = file === undefined ? idleTask() : await this.#workspace.start({ file, ...command });
    const node = spec?.nodeName ?? '';
    const lifetime: Lifetime = { namespace, pod: name, uid, labels, node, container, pid: task.pid, start };
    this.#runs.push({ lifetime, task });
    void task.exited.then(() => (lifetime.end = Date.now()));
    return task;
  }

  /** The containers that run now and match. */
  running(matches: (lifetime: Lifetime) => boolean): Task[] {
    return this.#runs.filter(({ lifetime }) => !lifetime.end && matches(lifetime)).map(({ task }) => task);
  }

  lifetimes(): Lifetime[] {
    return this.#runs.map(({ lifetime }) => ({ ...lifetime }));
  }

  logs(namespace: string, pod: string): string {
    return readLog(this.#logFile(namespace, pod));
  }

  #logFile(namespace: string, pod: string): string {
    return join(this.#workspace.folder('logs', 'pods', namespace), `${pod}.log`);
  }
}

/** Behaves like a process that does nothing, and exits at the first signal. */
function idleTask(): Task {
  const { promise: exited, resolve } = Promise.withResolvers<number>();
  const signal = (name: NodeJS.Signals) => resolve(name === 'SIGTERM' ? 0 : 128 + constants.signals[name]);
  const stop = () => {
    signal('SIGTERM');
    return exited;
  };
  return { exited, signal, stop };
}
