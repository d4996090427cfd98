import { randomUUID } from 'node:crypto';
import { addressOf, brokerKindOf } from '../api/brokers/index.ts';
import { keyOf, type Resource } from '../api/resource.ts';
import type { Credentials } from '../api/security.ts';
import type { Tenancy } from '../api/tenancy.ts';
import { driverOf } from '../drivers/index.ts';
import type { AdminClient } from '../model/admin-client.ts';
import type { WriteGate } from '../model/write-gate.ts';
import { digest } from '../plan/children/naming.ts';
import type { Logger } from '../telemetry/log.ts';
import type { Metrics } from '../telemetry/metrics.ts';

interface Shared {
  id: string;
  broker: AdminClient;
  users: Set<string>;
}

/**
 * Resources that reach a cluster in the same way share one `Broker`, which closes when the last of them lets go. One that
 * logs in serves a single namespace.
 */
export class Connections {
  readonly #byId = new Map<string, Shared>();
  readonly #byUser = new Map<string, Shared>();
  readonly #tenancy: Tenancy;
  readonly #gate: WriteGate;
  readonly #log: Logger;
  readonly #onRequest: (api: string) => void;

  constructor(tenancy: Tenancy, gate: WriteGate, log: Logger, metrics: Metrics) {
    this.#tenancy = tenancy;
    this.#gate = gate;
    this.#log = log;
    const count = metrics.counter('ocg_broker_requests_total', 'Requests to brokers.', ['api']);
    metrics.gauge('ocg_broker_connections', 'Open connections to brokers.', [], () => [
      { labels: {}, value: [...this.#byId.values()].reduce((total, { broker }) => total + broker.connections(), 0) },
    ]);
    this.#onRequest = (api) => count({ api });
  }

  acquire(resource: Resource, credentials: Credentials, user = keyOf(resource)): AdminClient {
    const address = addressOf(resource.spec);
    // Which Secret holds the address makes no difference to the connection.
    const target = { kind: brokerKindOf(resource.spec), address: credentials.servers ?? address };
    const owner =
      (credentials.servers ?? credentials.sasl ?? credentials.token ?? credentials.tls?.client) &&
      resource.metadata.namespace;
    const { pattern, allows } = this.#tenancy.addressesOf(resource.metadata.namespace);
    const id = digest(JSON.stringify([target, credentials, owner, pattern]), 64);
    if (this.#byUser.get(user)?.id !== id) this.release(user);
    const shared = this.#byId.get(id) ?? {
      id,
      broker: driverOf(resource.spec).connect(address, {
        credentials,
        allows,
        gate: this.#gate,
        log: this.#log,
        onRequest: this.#onRequest,
      }),
      users: new Set(),
    };
    shared.users.add(user);
    this.#byId.set(id, shared);
    this.#byUser.set(user, shared);
    return shared.broker;
  }

  /** For the time of `use`, beside the resource's own. */
  async borrow<T>(resource: Resource, credentials: Credentials, use: (broker: AdminClient) => Promise<T>): Promise<T> {
    const user = randomUUID();
    try {
      return await use(this.acquire(resource, credentials, user));
    } finally {
      this.release(user);
    }
  }

  /** The one that the resource last acquired. */
  of(resource: Resource): AdminClient {
    const shared = this.#byUser.get(keyOf(resource));
    if (!shared) throw new Error(`${keyOf(resource)} has no connection`);
    return shared.broker;
  }

  release(user: string): void {
    const shared = this.#byUser.get(user);
    this.#byUser.delete(user);
    if (!shared?.users.delete(user) || shared.users.size > 0) return;
    this.#byId.delete(shared.id);
    void shared.broker.close();
  }

  async close(): Promise<void> {
    await Promise.all([...this.#byId.values()].map(({ broker }) => broker.close()));
  }
}
