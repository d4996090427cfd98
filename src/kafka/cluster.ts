/** The client's view of one Kafka cluster: its brokers, the connections to them, and which of them to ask. */
import { formatAddress, type Address } from '../api/address.ts';
import { withinTimeout } from '../net/retry.ts';
import { BrokerConnection, SLOW_BROKER_MS, type BrokerConnectionOptions } from './broker-connection.ts';
import type { Decoded } from './codec.ts';
import { OAuthTokenCache } from './oauth.ts';
import { Metadata, metadataRequest, type KafkaApi } from './protocol.ts';

/**
 * The two connections to one broker. A broker answers the requests of a connection in order, and a write can wait for
 * seconds on another broker. So writes have a connection of their own, which closes soon after they end.
 */
export interface BrokerNode {
  reads: BrokerConnection;
  writes: BrokerConnection;
}

export type ClusterMetadata = Decoded<typeof Metadata.response>;

/** This is shorter than the idle time after which cloud load balancers drop a connection without telling either end. */
const READ_IDLE_MS = 120_000;
const WRITE_IDLE_MS = 1000;
const HEALTH_ORDER = ['answering', 'untried', 'failing'];
/** How many brokers are asked where the response of one is not enough. */
const MAX_BROKERS_ASKED = 3;

const healthiestFirst = (nodes: BrokerNode[]) =>
  nodes.toSorted((a, b) => HEALTH_ORDER.indexOf(a.reads.health) - HEALTH_ORDER.indexOf(b.reads.health));

/** Tracks the brokers that the metadata lists, and finds one that responds. */
export class Cluster {
  /** The cluster id from the latest Metadata response. */
  id = '';
  readonly #options: BrokerConnectionOptions;
  readonly #byAddress = new Map<string, BrokerNode>();
  readonly #bootstrap: BrokerNode[];
  #byId = new Map<number, BrokerNode>();
  #closed = false;

  constructor(servers: Address[], options: BrokerConnectionOptions) {
    const { sasl, allows } = options;
    this.#options = {
      ...options,
      tokens: sasl?.mechanism === 'OAUTHBEARER' ? new OAuthTokenCache(sasl, allows) : undefined,
    };
    this.#bootstrap = servers.map((server) => this.brokerAt(server, true));
  }

  /** Returns the broker at this address. No connection is opened until a request is sent. */
  brokerAt({ host, port }: Address, bootstrap = false): BrokerNode {
    const address = formatAddress({ host, port });
    let node = this.#byAddress.get(address);
    if (!node) {
      const peer = { host, port, address: this.#options.hideAddresses ? '(address withheld)' : address, bootstrap };
      const writerIdleMs = this.#options.keepsWriting ? READ_IDLE_MS : WRITE_IDLE_MS;
      node = {
        reads: new BrokerConnection(peer, READ_IDLE_MS, this.#options),
        writes: new BrokerConnection(peer, writerIdleMs, this.#options),
      };
      this.#byAddress.set(address, node);
      if (this.#closed) this.close();
    }
    return node;
  }

  /** The broker with this id, if the last metadata listed it. */
  broker(id: number): BrokerNode | undefined {
    return this.#byId.get(id);
  }

  /**
   * Sends a read that any broker can answer, and also returns the broker that did. It stays with one broker while that
   * broker is healthy, so that a response is never older than the one before. If the broker fails or is slow, others
   * are asked too. If all of them fail, it throws the error of the first bootstrap server.
   */
  async sendToAnyBroker<Request, Response>(
    api: KafkaApi<Request, Response>,
    request: Request,
  ): Promise<[Response, BrokerNode]> {
    const ask = async (node: BrokerNode): Promise<[Response, BrokerNode]> => [
      await node.reads.send(api, request),
      node,
    ];
    const asked = new Map(this.#candidates(1).map((node) => [node, ask(node)]));
    const earlyResponse = await withinTimeout(SLOW_BROKER_MS, Promise.any(asked.values())).catch(() => undefined);
    if (earlyResponse) return earlyResponse;
    const nodes = new Set([...this.#bootstrap, ...asked.keys(), ...this.#candidates(MAX_BROKERS_ASKED)]);
    try {
      return await Promise.any([...nodes].map((node) => asked.get(node) ?? ask(node)));
    } catch (error) {
      throw (error as AggregateError).errors[0];
    }
  }

  /** Fetches the metadata of these topics and refreshes the list of brokers. It never auto-creates a topic. */
  async metadata(topics: string[]): Promise<[ClusterMetadata, BrokerNode]> {
    const [response, node] = await this.sendToAnyBroker(Metadata, metadataRequest(topics));
    this.id = response.clusterId;
    const brokers = response.brokers.toSorted((a, b) => a.id - b.id);
    if (brokers.length > 0) this.#byId = new Map(brokers.map((broker) => [broker.id, this.brokerAt(broker)]));
    return [response, node];
  }

  /** Returns the broker to send an admin write to. Under KRaft any broker will do, since it forwards the request. */
  async controller(): Promise<BrokerNode> {
    const [{ controllerId }, node] = await this.metadata([]);
    const controller = this.#byId.get(controllerId);
    return controller && controller.reads.health !== 'failing' ? controller : node;
  }

  /**
   * Fetches metadata from up to three brokers, since each learns of a change at a different time. Brokers that fail or
   * are slow are left out.
   */
  async metadataFromSeveralBrokers(topics: string[]): Promise<ClusterMetadata[]> {
    const nodes = healthiestFirst([...this.#byId.values()]).slice(0, MAX_BROKERS_ASKED);
    const responses = nodes.map(({ reads }) => {
      const timeoutMs = reads.health === 'failing' ? 0 : 2 * SLOW_BROKER_MS;
      return withinTimeout(timeoutMs, reads.send(Metadata, metadataRequest(topics))).catch(() => undefined);
    });
    return (await Promise.all(responses)).filter((response) => response !== undefined);
  }

  /** The longest throttle time that remains on any broker. */
  get throttledMs(): number {
    return Math.max(0, ...this.#links().map((link) => link.throttledMs));
  }

  /** The number of open sockets. */
  get connections(): number {
    return this.#links().filter((link) => link.isOpen).length;
  }

  close(): void {
    this.#closed = true;
    for (const { reads, writes } of this.#byAddress.values()) {
      reads.close();
      writes.close();
    }
  }

  #links(): BrokerConnection[] {
    return [...this.#byAddress.values()].flatMap(({ reads, writes }) => [reads, writes]);
  }

  /** Advertised addresses come first, so that a bootstrap connection through a load balancer falls idle and closes. */
  #candidates(count: number): BrokerNode[] {
    return healthiestFirst([...new Set([...this.#byId.values(), ...this.#bootstrap])]).slice(0, count);
  }
}
