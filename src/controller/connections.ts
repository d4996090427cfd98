/**
 * Keeps the operator's connections to clusters. Resources that reach a cluster in the same way share one `AdminClient`,
 * which is closed when the last of them releases it. A client that uses credentials is never shared across namespaces.
 */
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
import type { OperatorMetrics } from '../telemetry/metrics.ts';

/** This is the whole SHA-256 digest, because two ids that collided would give one tenant the login of another. */
const ID_LENGTH = 64;

interface SharedAdminClient {
  id: string;
  admin: AdminClient;
  /** The keys of the resources that use the client, and the ids of its borrowers. */
  users: Set<string>;
}

/** Resources share a client if their ids are equal. `addressRule` names the rule that says where the namespace may connect. */
export function connectionIdOf({ spec, metadata }: Resource, credentials: Credentials, addressRule: string): string {
  const { servers, sasl, token, tls } = credentials;
  // Which Secret holds the address makes no difference to the connection.
  const cluster = { kind: brokerKindOf(spec), address: servers ?? addressOf(spec) };
  const isPrivate = Boolean(servers ?? sasl ?? token ?? tls?.client);
  const owner = isPrivate ? metadata.namespace : undefined;
  return digest(JSON.stringify([cluster, credentials, owner, addressRule]), ID_LENGTH);
}

export class AdminConnections {
  readonly #byId = new Map<string, SharedAdminClient>();
  readonly #byUser = new Map<string, SharedAdminClient>();
  readonly #tenancy: Tenancy;
  readonly #gate: WriteGate;
  readonly #log: Logger;
  readonly #onRequest: (api: string) => void;

  constructor(tenancy: Tenancy, gate: WriteGate, log: Logger, metrics: OperatorMetrics) {
    this.#tenancy = tenancy;
    this.#gate = gate;
    this.#log = log;
    const countRequest = metrics.counter('ocg_broker_requests_total', 'Requests to brokers.', ['api']);
    this.#onRequest = (api) => countRequest({ api });
    metrics.gauge('ocg_broker_connections', 'Open connections to brokers.', [], () => [
      { labels: {}, value: [...this.#byId.values()].reduce((total, { admin }) => total + admin.connections(), 0) },
    ]);
  }

  /** Returns the client for these settings. If the user had a client with other settings, that is released. */
  acquire(resource: Resource, credentials: Credentials, user = keyOf(resource)): AdminClient {
    const { pattern, allows } = this.#tenancy.addressesOf(resource.metadata.namespace);
    const id = connectionIdOf(resource, credentials, pattern);
    if (this.#byUser.get(user)?.id !== id) this.release(user);
    let shared = this.#byId.get(id);
    if (!shared) {
      const options = { credentials, allows, gate: this.#gate, log: this.#log, onRequest: this.#onRequest };
      const admin = driverOf(resource.spec).connect(addressOf(resource.spec), options);
      shared = { id, admin, users: new Set() };
      this.#byId.set(id, shared);
    }
    shared.users.add(user);
    this.#byUser.set(user, shared);
    return shared.admin;
  }

  /** Lends a client for as long as `use` runs. The resource keeps the client that it has acquired. */
  async borrow<T>(resource: Resource, credentials: Credentials, use: (admin: AdminClient) => Promise<T>): Promise<T> {
    const user = randomUUID();
    try {
      return await use(this.acquire(resource, credentials, user));
    } finally {
      this.release(user);
    }
  }

  /** The client that the resource last acquired. */
  of(resource: Resource): AdminClient {
    const shared = this.#byUser.get(keyOf(resource));
    if (!shared) throw new Error(`${keyOf(resource)} has no connection`);
    return shared.admin;
  }

  release(user: string): void {
    const shared = this.#byUser.get(user);
    if (!shared) return;
    this.#byUser.delete(user);
    shared.users.delete(user);
    if (shared.users.size > 0) return;
    this.#byId.delete(shared.id);
    void shared.admin.close();
  }

  async close(): Promise<void> {
    await Promise.all([...this.#byId.values()].map(({ admin }) => admin.close()));
  }
}
