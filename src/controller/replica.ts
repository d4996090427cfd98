/** One process of the operator. It waits to win the leader election, runs the controller while it leads, and resigns when it stops. */
import { randomUUID } from 'node:crypto';
import { hostname } from 'node:os';
import { setTimeout as sleep } from 'node:timers/promises';
import { Tenancy } from '../api/tenancy.ts';
import { KubeClient } from '../kube/client.ts';
import { contextNamespace, loadKubeconfig } from '../kube/kubeconfig.ts';
import { LeaderElector } from '../kube/leader-election.ts';
import { WriteGate } from '../model/write-gate.ts';
import type { OperatorSettings } from '../settings.ts';
import type { Logger } from '../telemetry/log.ts';
import type { OperatorMetrics } from '../telemetry/metrics.ts';
import { startOperator, type RunningOperator } from './operator.ts';

/** Requests for the Lease have a short deadline, so that a dead connection costs one renewal and not the leadership. */
const LEASE_DEADLINE_MS = 3000;
/**
 * How long a stopping leader waits for the reconciles under way. A reconcile can safely be cut off after any write, so a
 * slow reconcile is no reason to keep the next leader waiting.
 */
const FINISH_WITHIN_MS = 500;

export class Replica {
  readonly #election: LeaderElector;
  readonly #gate = new WriteGate(() => this.#election.isLeader);
  readonly #startOperator: () => RunningOperator;
  readonly #log: Logger;
  #operator: RunningOperator | undefined;

  constructor(settings: OperatorSettings, log: Logger, metrics: OperatorMetrics) {
    const config = loadKubeconfig();
    const identity = settings.OCG_POD_NAME ?? `${hostname()}_${randomUUID()}`;
    const namespace = settings.OCG_LEASE_NAMESPACE ?? contextNamespace(config);
    const leaseClient = new KubeClient(config, metrics, { deadlineMs: LEASE_DEADLINE_MS });
    this.#election = new LeaderElector({ kube: leaseClient, namespace, identity, log });
    this.#log = log.child({ identity, namespace });
    this.#startOperator = () =>
      startOperator(new KubeClient(config, metrics, { gate: this.#gate }), log, metrics, {
        gate: this.#gate,
        tenancy: new Tenancy({
          trusted: settings.OCG_TRUSTED_NAMESPACES,
          addresses: settings.OCG_ALLOWED_ADDRESSES,
          addressesByNamespace: settings.OCG_ALLOWED_ADDRESSES_BY_NAMESPACE,
        }),
        dispatcherImage: settings.OCG_DISPATCHER_IMAGE,
        throttleRate: settings.OCG_REPLICATION_THROTTLE,
        checksProducers: settings.OCG_CHECK_PRODUCERS,
        namespaces: settings.OCG_WATCH_NAMESPACES,
        readsNodes: settings.OCG_READ_NODES,
      });
    metrics.gauge('ocg_leader', '1 while this replica leads and serves resources.', [], () => {
      const isServing = this.#election.isLeader && this.#operator?.ready() === true;
      return [{ labels: {}, value: isServing ? 1 : 0 }];
    });
  }

  /** A leader is ready once its caches have synced, and a standby once it has read the Lease. */
  get ready(): boolean {
    return this.#operator?.ready() ?? this.#election.hasReadLease;
  }

  /**
   * Runs until `signalled` resolves or the leadership is lost. A standby keeps no cache, because only a list that is made
   * after the election is sure to include every write of the previous leader.
   */
  async run(signalled: Promise<unknown>): Promise<'stopped' | 'deposed'> {
    const stopping = new AbortController();
    void signalled.then(() => stopping.abort());
    this.#log.info('standing by');
    const hasWon = await this.#election.acquire(stopping.signal);
    if (!hasWon) return 'stopped';

    this.#log.info('leading');
    const operator = this.#startOperator();
    this.#operator = operator;
    await this.#election.keepRenewing(stopping.signal);
    if (!stopping.signal.aborted) return 'deposed';

    await Promise.race([operator.stop(), sleep(FINISH_WITHIN_MS)]);
    // This waits for the writes under way. If a write hangs, it is aborted when the Lease, which is no longer renewed, runs out.
    await this.#gate.close();
    await this.#election.release();
    return 'stopped';
  }
}
