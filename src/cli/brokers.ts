/** Connects to a resource's broker as the operator would, with Secrets that the user may read. */
import { parseServers } from '../api/address.ts';
import type { Secret } from '../api/kubernetes.ts';
import type { Resource } from '../api/resource.ts';
import type { Credentials } from '../api/security.ts';
import { BrokerError, type Broker, type Inspector } from '../brokers/broker.ts';
import { connectKafka } from '../brokers/kafka/index.ts';
import { operatorCredentials, secretNames, type Secrets } from '../controller/credentials.ts';
import { bootstrapOf } from '../plan/children/client-files.ts';
import type { Kubectl } from './kubectl.ts';
import { Exit, Failure } from './outcome.ts';

export interface Route {
  /** In place of the resource's own. */
  bootstrapServer?: string | undefined;
  /** Without the resource's TLS and SASL. */
  plaintext?: boolean | undefined;
}

export type Inspected = Broker & Inspector;

const ignore = () => undefined;
const log = { info: ignore, warn: ignore, error: ignore };

/** The plugin logs in as the operator, but a refusal may be the user's own to mend. */
export function explain({ kind, message }: Pick<BrokerError, 'kind' | 'message'>, route: Route): string {
  const outside = kind === 'Unreachable' && !route.bootstrapServer;
  return outside ? `${message}. From outside the cluster, pass --bootstrap-server` : message;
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
    return new Map(await Promise.all((this.route.plaintext ? [] : secretNames(spec.kafka)).map(read)));
  }

  async of(resource: Resource): Promise<Inspected> {
    const { spec, status } = resource;
    const { value, finding } = operatorCredentials(spec.kafka, await this.secretsOf(resource));
    if (finding && !this.route.plaintext) throw new Failure(Exit.unchecked, finding.message);
    const broker = this.at(spec.kafka.bootstrapServers, this.route.plaintext ? {} : value);

    const comparable = this.route.bootstrapServer !== undefined && status.servers === bootstrapOf(spec);
    if (comparable && (await broker.cluster()).id !== status.clusterId) {
      throw new Failure(
        Exit.unchecked,
        `--bootstrap-server reaches another cluster than the resource's, ${status.clusterId ?? ''}: correct it`,
      );
    }
    return broker;
  }

  at(address: string, credentials: Credentials = {}): Inspected {
    const servers = parseServers(this.route.bootstrapServer ?? address);
    const id = JSON.stringify([servers, credentials]);
    const broker = this.#open.get(id) ?? connectKafka({ servers, credentials, log });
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
