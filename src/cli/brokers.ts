/** Connects to a resource's broker as the operator would, with Secrets that the user may read. */
import { addressRule } from '../api/allowed-addresses.ts';
import type { Secret } from '../api/kubernetes.ts';
import { addressOf, type Resource } from '../api/resource.ts';
import type { Credentials } from '../api/security.ts';
import { BrokerError, type Broker, type Inspector } from '../brokers/broker.ts';
import { connectBroker, endpointOf, type Endpoint } from '../brokers/index.ts';
import { operatorCredentials, secretNames, type Secrets } from '../controller/credentials.ts';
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

export type Inspected = Broker & Inspector;

const ignore = () => undefined;
const log = {
  info: ignore,
  warn: ignore,
  error: (message: string, fields?: object) =>
    process.stderr.write(printable([`${message}: ${JSON.stringify(fields)}`])),
};

/** The cluster that the flags name, if any. */
export function directEndpoint({ bootstrapServer, adminUrl }: Route): Endpoint | undefined {
  if (adminUrl !== undefined) return { kind: 'pulsar', address: adminUrl };
  return bootstrapServer === undefined ? undefined : { kind: 'kafka', address: bootstrapServer };
}

export function explain({ kind, message }: Pick<BrokerError, 'kind' | 'message'>, route: Route): string {
  const outside = kind === 'Unreachable' && !directEndpoint(route);
  return outside ? `${message}. From outside the cluster, pass --bootstrap-server, or for Pulsar --admin-url` : message;
}

export class Brokers {
  readonly route: Route;
  readonly #kubectl: Kubectl;
  readonly #open = new Map<string, Inspected>();
  readonly #secrets = new Map<string, Promise<Secret | undefined>>();

  constructor(kubectl: Kubectl, route: Route) {
    this.#kubectl = kubectl;
    this.route = route;
  }

  /** Takes a Secret that is about to be applied in place of the cluster's. */
  assume(namespace: string, secret: Secret): void {
    this.#secrets.set(`${namespace}/${secret.metadata.name}`, Promise.resolve(secret));
  }

  async secretsOf({ metadata: { namespace }, spec }: Resource): Promise<Secrets> {
    const read = async (name: string) => {
      const secret =
        this.#secrets.get(`${namespace}/${name}`) ?? this.#kubectl.in(namespace).get<Secret>('secret', name);
      this.#secrets.set(`${namespace}/${name}`, secret);
      return [name, await secret] as const;
    };
    return new Map(await Promise.all((this.route.plaintext ? [] : secretNames(spec)).map(read)));
  }

  async of(resource: Resource): Promise<Inspected> {
    const { spec, status } = resource;
    const { value, finding } = operatorCredentials(spec, await this.secretsOf(resource));
    if (finding && !this.route.plaintext) throw new Failure(Exit.unchecked, finding.message);
    const own = endpointOf(spec);
    const address = own.kind === 'pulsar' ? this.route.adminUrl : this.route.bootstrapServer;
    const broker = this.at(
      { ...own, address: address ?? own.address },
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

  at(endpoint: Endpoint, credentials: Credentials = {}): Inspected {
    const id = JSON.stringify([endpoint, credentials]);
    const broker = this.#open.get(id) ?? connectBroker(endpoint, { credentials, log, allows: addressRule('') });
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
