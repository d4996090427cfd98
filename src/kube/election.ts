/** Elects one leader among the operator's replicas, by a Lease. No replica's clock is compared with another's. */
import { setTimeout as sleep } from 'node:timers/promises';
import type { Logger } from '../telemetry/log.ts';
import type { KubeClient } from './client.ts';
import { KubeError } from './error.ts';
import { leases, type Lease } from './kinds.ts';

const LEASE_NAME = 'ordered-consumer-operator';

/** A rival takes a Lease that it has seen unchanged for this long. */
const LEASE_MS = 15_000;
/** The leader writes only this long after it sent a renewal. The rest of the Lease is for its last writes to land. */
const TERM_MS = 10_000;
const RENEW_EVERY_MS = 2000;
const LOOK_EVERY_MS = 1000;

/** The monotonic clock stops while a machine is suspended, and the wall clock can be set back, so both are read. */
const now = () => ({ steady: performance.now(), wall: Date.now() });

/** A Lease's times need exactly six decimals. */
const microTime = () => new Date().toISOString().replace('Z', '000Z');

export interface Candidate {
  kube: Pick<KubeClient, 'get' | 'create' | 'replace'>;
  namespace: string;
  /** No two live processes may share one. A restarted container keeps its pod's, and so leads again at once. */
  identity: string;
  log: Logger;
}

export class Election {
  /** Whether the Lease has been read, which shows that this replica could take over. */
  informed = false;
  readonly #candidate: Candidate;
  #held: { lease: Lease; since: ReturnType<typeof now> } | undefined;
  #rival: { version: string | undefined; since: number } | undefined;

  constructor(candidate: Candidate) {
    this.#candidate = candidate;
  }

  /** False while renewals fail, and true again if one succeeds before anyone else has led. */
  get leads(): boolean {
    if (!this.#held) return false;
    const [{ steady, wall }, { since }] = [now(), this.#held];
    return Math.max(steady - since.steady, wall - since.wall) < TERM_MS;
  }

  /** Resolves to true once this replica leads, or to false when the signal aborts. */
  async win(signal: AbortSignal): Promise<boolean> {
    while (!signal.aborted && !(await this.#attempt(() => this.#contend()))) await pause(LOOK_EVERY_MS, signal);
    return this.#held !== undefined;
  }

  /** Renews until the signal aborts, or until another replica has led. After that, nothing that was planned here is safe. */
  async keep(signal: AbortSignal): Promise<void> {
    for (let renewed = true; this.#held;) {
      await pause(renewed ? RENEW_EVERY_MS : LOOK_EVERY_MS / 2, signal);
      if (signal.aborted) return;
      renewed = await this.#attempt(() => this.#renew());
    }
  }

  /** Lets a rival lead at once. Every write of this replica must have ended. */
  async resign(): Promise<void> {
    const lease = this.#held?.lease;
    this.#held = undefined;
    if (!lease) return;
    await this.#attempt(async () => {
      const present = await this.#read();
      if (!present || !isSameTerm(present, lease)) return false;
      await this.#candidate.kube.replace(leases, { ...present, spec: { ...present.spec, holderIdentity: '' } });
      return true;
    });
  }

  async #contend(): Promise<boolean> {
    const { kube, identity, namespace } = this.#candidate;
    const lease = await this.#read();
    this.informed = true;
    if (!this.#isFree(lease)) return false;

    const since = now();
    const spec = {
      holderIdentity: identity,
      leaseDurationSeconds: LEASE_MS / 1000,
      acquireTime: microTime(),
      renewTime: microTime(),
      leaseTransitions: (lease?.spec?.leaseTransitions ?? -1) + 1,
    };
    const stored = lease
      ? await kube.replace(leases, { ...lease, spec })
      : await kube.create(leases, { metadata: { namespace, name: LEASE_NAME }, spec });
    this.#held = { lease: stored, since };
    return true;
  }

  /** A Lease that someone deletes under its holder is waited out like a silent one, since the holder may not know yet. */
  #isFree(lease: Lease | undefined): boolean {
    const holder = lease?.spec?.holderIdentity;
    if (lease ? !holder || holder === this.#candidate.identity : !this.#rival) return true;
    const version = lease?.metadata.resourceVersion;
    if (!this.#rival || this.#rival.version !== version) this.#rival = { version, since: performance.now() };
    return performance.now() - this.#rival.since >= LEASE_MS;
  }

  async #renew(): Promise<boolean> {
    const [lease, held] = [await this.#read(), this.#held];
    if (!held || !lease || !isSameTerm(lease, held.lease)) {
      this.#held = undefined;
      return false;
    }
    const since = now();
    await this.#candidate.kube.replace(leases, { ...lease, spec: { ...lease.spec, renewTime: microTime() } });
    this.#held = { lease, since };
    return true;
  }

  #read(): Promise<Lease | undefined> {
    return this.#candidate.kube.get(leases, { namespace: this.#candidate.namespace, name: LEASE_NAME });
  }

  #attempt(step: () => Promise<boolean>): Promise<boolean> {
    return step().catch((error: unknown) => {
      const raced = error instanceof KubeError && error.status === 409;
      if (!raced) this.#candidate.log.warn('cannot use the Lease', { error });
      return false;
    });
  }
}

const termOf = ({ metadata, spec }: Lease) => [metadata.uid, spec?.holderIdentity, spec?.leaseTransitions].join();
const isSameTerm = (one: Lease, other: Lease) => termOf(one) === termOf(other);
const pause = (ms: number, signal: AbortSignal) => sleep(ms, undefined, { signal }).catch(() => undefined);
