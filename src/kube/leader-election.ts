/**
 * Elects one leader among the operator's replicas by means of a Lease. Each replica measures time on its own clocks
 * only, so clock skew between replicas does not matter.
 */
import { setTimeout as sleep } from 'node:timers/promises';
import type { Logger } from '../telemetry/log.ts';
import type { KubeClient } from './client.ts';
import { KubeError } from './error.ts';
import { leases, type Lease } from './kinds.ts';

const LEASE_NAME = 'ordered-consumer-operator';

/** Another replica takes over a Lease that it has seen unchanged for this long. */
const LEASE_DURATION_MS = 15_000;
/**
 * The leader may write for only this long after it sent its last successful renewal. The rest of the Lease's duration
 * gives its last writes time to arrive.
 */
const RENEW_DEADLINE_MS = 10_000;
const RENEW_PERIOD_MS = 2000;
/** How often a standby checks the Lease. */
const RETRY_PERIOD_MS = 1000;
/** A failed renewal is retried sooner, because the renew deadline is running. */
const RENEW_RETRY_MS = RETRY_PERIOD_MS / 2;

/** The monotonic clock stops while a machine is suspended, and the wall clock can be set back, so both are read. */
const now = () => ({ monotonic: performance.now(), wall: Date.now() });

/** The timestamps in a Lease must have exactly six decimal places. */
const microTime = () => new Date().toISOString().replace('Z', '000Z');

export interface LeaderElectorOptions {
  kube: Pick<KubeClient, 'get' | 'create' | 'replace'>;
  namespace: string;
  /**
   * No two running processes may share an identity. A restarted container keeps the identity of its pod, and so becomes
   * the leader again at once.
   */
  identity: string;
  log: Logger;
}

export class LeaderElector {
  /** Whether the Lease has been read, which shows that this replica could take over. */
  hasReadLease = false;
  readonly #options: LeaderElectorOptions;
  /** The Lease while this replica owns it, and when the last successful write of it was sent. */
  #owned: { lease: Lease; since: ReturnType<typeof now> } | undefined;
  /** The version of another replica's Lease that was last seen, and when that version was first seen. */
  #observed: { version: string | undefined; since: number } | undefined;

  constructor(options: LeaderElectorOptions) {
    this.#options = options;
  }

  /**
   * Turns false when the renew deadline passes, and true again if a renewal succeeds before another replica has led.
   */
  get isLeader(): boolean {
    if (!this.#owned) return false;
    const { monotonic, wall } = now();
    const { since } = this.#owned;
    return Math.max(monotonic - since.monotonic, wall - since.wall) < RENEW_DEADLINE_MS;
  }

  /** Resolves to true once this replica leads, or to false when the signal aborts. */
  async acquire(signal: AbortSignal): Promise<boolean> {
    while (!signal.aborted) {
      const acquired = await this.#attempt(() => this.#tryAcquire());
      if (acquired) break;
      await pause(RETRY_PERIOD_MS, signal);
    }
    return this.#owned !== undefined;
  }

  /**
   * Renews the Lease until the signal aborts or another replica has become the leader. In the second case, nothing that
   * this replica has planned is safe to carry out any more.
   */
  async keepRenewing(signal: AbortSignal): Promise<void> {
    let renewed = true;
    while (this.#owned) {
      await pause(renewed ? RENEW_PERIOD_MS : RENEW_RETRY_MS, signal);
      if (signal.aborted) return;
      renewed = await this.#attempt(() => this.#renew());
    }
  }

  /**
   * Releases the Lease so that another replica can lead at once. All writes of this replica must have finished first.
   */
  async release(): Promise<void> {
    const lease = this.#owned?.lease;
    this.#owned = undefined;
    if (!lease) return;
    await this.#attempt(async () => {
      const current = await this.#read();
      if (!current || !isSameTerm(current, lease)) return false;
      await this.#options.kube.replace(leases, { ...current, spec: { ...current.spec, holderIdentity: '' } });
      return true;
    });
  }

  async #tryAcquire(): Promise<boolean> {
    const { kube, identity, namespace } = this.#options;
    const lease = await this.#read();
    this.hasReadLease = true;
    if (!this.#isFree(lease)) return false;

    const since = now();
    const spec = {
      holderIdentity: identity,
      leaseDurationSeconds: LEASE_DURATION_MS / 1000,
      acquireTime: microTime(),
      renewTime: microTime(),
      leaseTransitions: (lease?.spec?.leaseTransitions ?? -1) + 1,
    };
    const stored = lease
      ? await kube.replace(leases, { ...lease, spec })
      : await kube.create(leases, { metadata: { namespace, name: LEASE_NAME }, spec });
    this.#owned = { lease: stored, since };
    return true;
  }

  /**
   * Whether this replica may take the Lease. If someone deletes a Lease that another replica owns, we wait for the full
   * duration as if it had stopped being renewed, because its holder may not have noticed yet.
   */
  #isFree(lease: Lease | undefined): boolean {
    const holder = lease?.spec?.holderIdentity;
    if (lease && (!holder || holder === this.#options.identity)) return true;
    if (!lease && !this.#observed) return true;
    const version = lease?.metadata.resourceVersion;
    if (!this.#observed || this.#observed.version !== version) this.#observed = { version, since: performance.now() };
    return performance.now() - this.#observed.since >= LEASE_DURATION_MS;
  }

  async #renew(): Promise<boolean> {
    const lease = await this.#read();
    const owned = this.#owned;
    if (!owned || !lease || !isSameTerm(lease, owned.lease)) {
      this.#owned = undefined;
      return false;
    }
    const since = now();
    await this.#options.kube.replace(leases, { ...lease, spec: { ...lease.spec, renewTime: microTime() } });
    this.#owned = { lease, since };
    return true;
  }

  #read(): Promise<Lease | undefined> {
    return this.#options.kube.get(leases, { namespace: this.#options.namespace, name: LEASE_NAME });
  }

  /** Turns a failure into `false`. A conflict only means that another write came first, so it is not logged. */
  #attempt(step: () => Promise<boolean>): Promise<boolean> {
    return step().catch((error: unknown) => {
      const isConflict = error instanceof KubeError && error.status === 409;
      if (!isConflict) this.#options.log.warn('cannot read or update the Lease', { error });
      return false;
    });
  }
}

/** A term is one unbroken period of leadership by one replica. */
const termOf = ({ metadata, spec }: Lease) => [metadata.uid, spec?.holderIdentity, spec?.leaseTransitions].join();
const isSameTerm = (one: Lease, other: Lease) => termOf(one) === termOf(other);
const pause = (ms: number, signal: AbortSignal) => sleep(ms, undefined, { signal }).catch(() => undefined);
