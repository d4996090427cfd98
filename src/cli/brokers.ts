/** Connects to a resource's broker as the operator would, with Secrets that the user may read. */
import { addressRule } from '../api/allowed-addresses.ts';
import { addressOf, BROKER_KINDS, brokerKindOf, type BrokerKind } from '../api/brokers/index.ts';
import type { Secret } from '../api/kubernetes.ts';
import type { Resource } from '../api/resource.ts';
import type { Credentials } from '../api/security.ts';
import { drivers } from '../drivers/index.ts';
import type { AdminClient } from '../model/admin-client.ts';
import { BrokerError } from '../model/broker-error.ts';
import { operatorCredentials, secretNames, type Secrets } from '../observe/credentials.ts';
import type { Kubectl } from './kubectl.ts';
import { Exit, Failure } from './outcome.ts';
import { printable } from './text.ts';

export interface Route {
  /** In place of the resource's own. */
  bootstrapServer?: string | undefined;
  adminUrl?: string | undefined;
  /** Without the resource's TLS and SASL. */
  plaintext?: boolean | undefined;
}

/** A cluster, by its driver and the address at which the plugin reaches it. */
export interface Endpoint {
  kind: BrokerKind;
  address: string;
}

const ignore = () => undefined;
const log = {
  info: ignore,
  warn: ignore,
  error: (message: string, fields?: object) =>
    process.stderr.write(printable([`${message}: ${JSON.stringify(fields)}`])),
};

/** The cluster that the flags name, if any. */
export function directEndpoint(route: Route): Endpoint | undefined {
  const endpoints = BROKER_KINDS.flatMap((kind) => {
    const address = route[drivers[kind].addressOption];
    return address === undefined ? [] : { kind, address };
  });
  return endpoints.at(-1);
}

export function explain({ kind, message }: Pick<BrokerError, 'kind' | 'message'>, route: Route): string {
  const outside = kind === 'Unreachable' && !directEndpoint(route);
  return outside ? `${message}. From outside the cluster, pass --bootstrap-server, or for Pulsar --admin-url` : message;
}

export class Brokers {
  readonly route: Route;
  readonly #kubectl: Kubectl;
  readonly #open = new Map<string, AdminClient>();
  readonly #secrets = new Map<string, Promise<Secret | undefined>>();

  constructor(kubectl: Kubectl, route: Route) {
    this.#kubectl = kubectl;
    this.route = route;
  }

  /** Takes a Secret that is about to be applied in place of the cluster's. */
  assume(namespace: string, secret: Secret): void {
    this.#secrets.set(`${namespace}/${secret.metadata.name}`, Promise.resolve(secret));
  }

  async secretsOf({ metadata: { namespace } }: Resource, names: string[]): Promise<Secrets> {
    const read = async (name: string) => {
      const secret =
        this.#secrets.get(`${namespace}/${name}`) ?? this.#kubectl.in(namespace).get<Secret>('secret', name);
      this.#secrets.set(`${namespace}/${name}`, secret);
      return [name, await secret] as const;
    };
    return new Map(await Promise.all((this.route.plaintext ? [] : names).map(read)));
  }

  async of(resource: Resource): Promise<AdminClient> {
    const { spec, status } = resource;
    const { value, finding } = operatorCredentials(spec, await this.secretsOf(resource, secretNames(spec)));
    if (finding && !this.route.plaintext) throw new Failure(Exit.unchecked, finding.message);
    const kind = brokerKindOf(spec);
    const address = this.route[drivers[kind].addressOption];
    const broker = this.at(
      { kind, address: address ?? addressOf(spec) },
      { ...(!this.route.plaintext && value), servers: address === undefined ? value?.servers : undefined },
    );

    const cluster = address !== undefined && status.servers === addressOf(spec) ? await broker.cluster() : undefined;
    if (cluster && !cluster.idVaries && cluster.id !== status.clusterId) {
      throw new Failure(
        Exit.unchecked,
        `${address ?? ''} reaches another cluster than the resource's, ${status.clusterId ?? ''}: correct it`,
      );
    }
    return broker;
  }

  at(endpoint: Endpoint, credentials: Credentials = {}): AdminClient {
    const id = JSON.stringify([endpoint, credentials]);
    const broker =
      this.#open.get(id) ??
      drivers[endpoint.kind].connect(endpoint.address, { credentials, log, allows: addressRule('') });
    this.#open.set(id, broker);
    return broker;
  }

  /** Why a read failed, if that is the broker's or the cluster's doing. Any other error is thrown on. */
  excuse(error: unknown): string {
    if (error instanceof BrokerError) return explain(error, this.route);
    if (error instanceof Failure) return error.message;
    throw error;
  }

  async close(): Promise<void> {
    await Promise.all([...this.#open.values()].map((broker) => broker.close()));
  }
}
