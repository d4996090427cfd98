/** One process of the operator: it stands by, leads, and hands over. */
import { randomUUID } from 'node:crypto';
import { hostname } from 'node:os';
import { setTimeout as sleep } from 'node:timers/promises';
import { Tenancy } from '../api/tenancy.ts';
import { KubeClient } from '../kube/client.ts';
import { Election } from '../kube/election.ts';
import { contextNamespace, loadKubeconfig } from '../kube/kubeconfig.ts';
import { WriteGate } from '../model/write-gate.ts';
import type { OperatorSettings } from '../settings.ts';
import type { Logger } from '../telemetry/log.ts';
import type { Metrics } from '../telemetry/metrics.ts';
import { startOperator, type Operator } from './operator.ts';

/** Short, so that a dead connection costs one renewal and not the term. */
const LEASE_DEADLINE_MS = 3000;
/** A reconcile may be cut off after any write, so a slow one is not worth a late hand-over. */
const FINISH_WITHIN_MS = 500;

export class Replica {
  readonly #election: Election;
  readonly #gate = new WriteGate(() => this.#election.leads);
  readonly #start: () => Operator;
  readonly #log: Logger;
  #operator: Operator | undefined;

  constructor(settings: OperatorSettings, log: Logger, metrics: Metrics) {
    const config = loadKubeconfig();
    const identity = settings.OCG_POD_NAME ?? `${hostname()}_${randomUUID()}`;
    const namespace = settings.OCG_LEASE_NAMESPACE ?? contextNamespace(config);
    const kube = new KubeClient(config, metrics, { deadlineMs: LEASE_DEADLINE_MS });
    this.#election = new Election({ kube, namespace, identity, log });
    this.#log = log.child({ identity, namespace });
    this.#start = () =>
      startOperator(new KubeClient(config, metrics, { gate: this.#gate }), log, metrics, {
        gate: this.#gate,
        tenancy: new Tenancy({
          trusted: settings.OCG_TRUSTED_NAMESPACES,
          addresses: settings.OCG_ALLOWED_ADDRESSES,
          addressesByNamespace: settings.OCG_ALLOWED_ADDRESSES_BY_NAMESPACE,
        }),
        throttleRate: settings.OCG_REPLICATION_THROTTLE,
        namespaces: settings.OCG_WATCH_NAMESPACES,
        readsNodes: settings.OCG_READ_NODES,
      });
    metrics.gauge('ocg_leader', '1 while this replica leads and serves resources.', [], () => [
      { labels: {}, value: Number(this.#election.leads && this.#operator?.ready() === true) },
    ]);
  }

  get ready(): boolean {
    return this.#operator?.ready() ?? this.#election.informed;
  }

  /** A standby keeps no cache: what it lists after it has won holds every write of the last leader. */
  async run(signalled: Promise<unknown>): Promise<'stopped' | 'deposed'> {
    const stopping = new AbortController();
    void signalled.then(() => stopping.abort());
    this.#log.info('standing by');
    if (!(await this.#election.win(stopping.signal))) return 'stopped';

    this.#log.info('leading');
    const operator = (this.#operator = this.#start());
    await this.#election.keep(stopping.signal);
    if (!stopping.signal.aborted) return 'deposed';

    await Promise.race([operator.stop(), sleep(FINISH_WITHIN_MS)]);
    // This ends even if a write hangs: the Lease is no longer renewed, so the term runs out and cuts it.
    await this.#gate.shut();
    await this.#election.resign();
    return 'stopped';
  }
}
