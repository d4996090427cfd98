import { setTimeout } from 'node:timers/promises';
import pLimit from 'p-limit';
import type { Pod } from '../../src/api/kubernetes.ts';
import { ContainerRunner, type Host } from './container.ts';
import { statusPatch, timestamp } from './status.ts';

/** A kubelet gives even a force-deleted pod this long between SIGTERM and SIGKILL. */
const minimumGraceSeconds = 2;

/** Runs one pod and reports on it. The pod is shown as ended, and removed, only after all its processes have gone. */
export class PodRunner {
  readonly #host: Host;
  readonly #containers: ContainerRunner[];
  readonly #startTime = timestamp();
  readonly #inTurn = pLimit(1);
  #pod: Pod;
  #graceSeconds = Infinity;
  #readiness = { ready: false, since: this.#startTime };
  #reported?: string;
  #removed = false;

  constructor(pod: Pod, host: Host) {
    this.#pod = pod;
    this.#host = host;
    const containers = pod.spec?.containers ?? [];
    this.#containers = containers.map((container) => new ContainerRunner(pod, container, host, () => this.#report()));
    this.update(pod);
    for (const container of this.#containers) void container.run();
  }

  /** Takes the pod as the API server has it now. */
  update(pod: Pod): void {
    this.#pod = pod;
    if (pod.metadata.deletionTimestamp) this.#stop(pod.metadata.deletionGracePeriodSeconds ?? 0);
    // The control plane marks the pods of a silent node as not ready, and it is for the node to correct that.
    const ready = pod.status?.conditions?.find(({ type }) => type === 'Ready')?.status === 'True';
    if (ready !== this.#readiness.ready) this.#reported = undefined;
    this.#report();
  }

  /** The pod is no longer in the API. */
  remove(): void {
    this.#removed = true;
    this.#stop(0);
  }

  #stop(requestedSeconds: number): void {
    const seconds = Math.max(minimumGraceSeconds, requestedSeconds);
    if (seconds >= this.#graceSeconds) return;
    this.#graceSeconds = seconds;
    for (const container of this.#containers) container.stop(seconds * 1000);
  }

  /** Writes go one at a time, and each sends the state of its moment, so an old state never overtakes a new one. */
  #report(): void {
    if (this.#inTurn.pendingCount > 0) return;
    void this.#inTurn(async () => {
      while (!this.#removed && !this.#host.closed.aborted) {
        try {
          await this.#write();
          return;
        } catch {
          await setTimeout(250);
        }
      }
    });
  }

  async #write(): Promise<void> {
    const { name, namespace = '', uid, deletionTimestamp } = this.#pod.metadata;
    const path = `/api/v1/namespaces/${namespace}/pods/${name}`;
    const containers = this.#containers.map(({ status }) => status);
    const ended = containers.every(({ state }) => state?.terminated);
    const ready = containers.every((container) => container.ready);
    if (ready !== this.#readiness.ready) this.#readiness = { ready, since: timestamp() };

    // The UID keeps both writes off a successor with the same name.
    const patch = { metadata: { uid }, status: statusPatch(containers, this.#startTime, this.#readiness.since) };
    const report = JSON.stringify(patch);
    if (report !== this.#reported) {
      await this.#host.api.patch(`${path}/status`, patch, 'strategic-merge');
      this.#reported = report;
    }
    if (ended && deletionTimestamp)
      await this.#host.api.delete(path, { gracePeriodSeconds: 0, preconditions: { uid } });
  }
}
