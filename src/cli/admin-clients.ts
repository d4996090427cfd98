/**
 * Connects the plugin to a resource's Kafka or Pulsar cluster in the same way as the operator does. The credentials
 * come from the resource's Secrets, which are read with the user's own permissions.
 */
import { addressRule } from '../api/allowed-addresses.ts';
import { addressOf, BROKER_KINDS, brokerKindOf, type BrokerKind } from '../api/brokers/index.ts';
import type { Secret } from '../api/kubernetes.ts';
import type { Resource } from '../api/resource.ts';
import type { Credentials } from '../api/security.ts';
import { drivers } from '../drivers/index.ts';
import type { AdminClient } from '../model/admin-client.ts';
import { BrokerError } from '../model/broker-error.ts';
import { operatorCredentials, secretNames, type SecretsByName } from '../observe/credentials.ts';
import { CommandError, ExitCode } from './exit.ts';
import type { Kubectl } from './kubectl.ts';
import { printable } from './text.ts';

/** The flags that change how the plugin connects to the brokers. */
export interface ConnectionFlags {
  /** Replaces the Kafka address in the resource. */
  bootstrapServer?: string | undefined;
  /** Replaces the Pulsar address in the resource. */
  adminUrl?: string | undefined;
  /** Ignores the resource's TLS and SASL settings. */
  plaintext?: boolean | undefined;
}

/** The kind of a cluster, and the address at which the plugin reaches it. */
export interface PluginEndpoint {
  kind: BrokerKind;
  address: string;
}

const ignore = () => undefined;
/** The drivers log as they do in the operator, but the plugin shows only their errors. */
const log = {
  info: ignore,
  warn: ignore,
  error: (message: string, fields?: object) =>
    process.stderr.write(printable([`${message}: ${JSON.stringify(fields)}`])),
};

/** Returns the cluster that `--bootstrap-server` or `--admin-url` names, if either was given. */
export function endpointFromFlags(flags: ConnectionFlags): PluginEndpoint | undefined {
  const endpoints = BROKER_KINDS.flatMap((kind) => {
    const address = flags[drivers[kind].addressOption];
    return address === undefined ? [] : { kind, address };
  });
  return endpoints.at(-1);
}

/** Returns the error's message, with a hint if the cause may be that the plugin runs outside Kubernetes. */
export function describeBrokerError(error: Pick<BrokerError, 'kind' | 'message'>, flags: ConnectionFlags): string {
  if (error.kind !== 'Unreachable' || endpointFromFlags(flags)) return error.message;
  return `${error.message}. From outside the cluster, pass --bootstrap-server, or for Pulsar --admin-url`;
}

/** The admin clients of one command. It opens one client for each address and set of credentials. */
export class PluginAdminClients {
  readonly flags: ConnectionFlags;
  readonly #kubectl: Kubectl;
  readonly #clients = new Map<string, AdminClient>();
  readonly #secrets = new Map<string, Promise<Secret | undefined>>();

  constructor(kubectl: Kubectl, flags: ConnectionFlags) {
    this.#kubectl = kubectl;
    this.flags = flags;
  }

  /** Uses a Secret that is about to be applied instead of the Secret of that name in the cluster. */
  overrideSecret(namespace: string, secret: Secret): void {
    this.#secrets.set(`${namespace}/${secret.metadata.name}`, Promise.resolve(secret));
  }

  /** Reads each Secret at most once, and none at all with `--plaintext`. */
  async readSecrets({ metadata: { namespace } }: Resource, names: string[]): Promise<SecretsByName> {
    const read = async (name: string) => {
      const key = `${namespace}/${name}`;
      const secret = this.#secrets.get(key) ?? this.#kubectl.inNamespace(namespace).get<Secret>('secret', name);
      this.#secrets.set(key, secret);
      return [name, await secret] as const;
    };
    const needed = this.flags.plaintext ? [] : names;
    return new Map(await Promise.all(needed.map(read)));
  }

  async forResource(resource: Resource): Promise<AdminClient> {
    const { spec, status } = resource;
    const secrets = await this.readSecrets(resource, secretNames(spec));
    const { value: credentials, finding } = operatorCredentials(spec, secrets);
    if (finding && !this.flags.plaintext) throw new CommandError(ExitCode.unchecked, finding.message);

    const kind = brokerKindOf(spec);
    const flagAddress = this.flags[drivers[kind].addressOption];
    // The resource may keep its address in a Secret. A flag overrides that address too.
    const servers = flagAddress === undefined ? credentials?.servers : undefined;
    const admin = this.forEndpoint(
      { kind, address: flagAddress ?? addressOf(spec) },
      this.flags.plaintext ? { servers } : { ...credentials, servers },
    );

    // The cluster id in status can be compared only if it was read at the address that the spec has now.
    if (flagAddress === undefined || status.servers !== addressOf(spec)) return admin;
    const cluster = await admin.cluster();
    if (!cluster.idVaries && cluster.id !== status.clusterId) {
      const fact = `${flagAddress} is not the resource's cluster, which has the id ${status.clusterId ?? ''}`;
      throw new CommandError(ExitCode.unchecked, `${fact}: correct the address`);
    }
    return admin;
  }

  forEndpoint(endpoint: PluginEndpoint, credentials: Credentials = {}): AdminClient {
    const key = JSON.stringify([endpoint, credentials]);
    const admin =
      this.#clients.get(key) ??
      drivers[endpoint.kind].connect(endpoint.address, { credentials, log, allows: addressRule('') });
    this.#clients.set(key, admin);
    return admin;
  }

  /** Returns the message for an expected failure, such as of the broker or of kubectl. Any other error is rethrown. */
  messageOrRethrow(error: unknown): string {
    if (error instanceof BrokerError) return describeBrokerError(error, this.flags);
    if (error instanceof CommandError) return error.message;
    throw error;
  }

  async close(): Promise<void> {
    await Promise.all([...this.#clients.values()].map((admin) => admin.close()));
  }
}
