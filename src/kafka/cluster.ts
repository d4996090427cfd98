import { formatAddress, type Address } from '../api/address.ts';
import { withinTimeout } from '../net/retry.ts';
import type { Decoded } from './codec.ts';
import { Link, slowMs, type LinkOptions } from './link.ts';
import { Tokens } from './oauth.ts';
import { Metadata, metadataRequest, type Api } from './protocol.ts';

/**
 * One broker. It answers the requests of a connection in turn, and a write can wait for seconds on another broker. So
 * writes have a connection of their own, which closes soon after them.
 */
export interface BrokerNode {
  reads: Link;
  writes: Link;
}

export type ClusterMetadata = Decoded<typeof Metadata.response>;

/** Shorter than the time after which cloud load balancers drop a connection without telling either end. */
const readIdleMs = 120_000;
const writeIdleMs = 1000;
const healthOrder = ['answering', 'untried', 'failing'];

const healthiestFirst = (nodes: BrokerNode[]) =>
  nodes.toSorted((a, b) => healthOrder.indexOf(a.reads.health) - healthOrder.indexOf(b.reads.health));

/** Knows the brokers, and finds one that answers. */
export class Cluster {
  /** As the last metadata gave it. */
  id = '';
  readonly #options: LinkOptions;
  readonly #byAddress = new Map<string, BrokerNode>();
  readonly #bootstrap: BrokerNode[];
  #byId = new Map<number, BrokerNode>();
  #closed = false;

  constructor(servers: Address[], options: LinkOptions) {
    const { sasl, allows } = options;
    this.#options = { ...options, tokens: sasl?.mechanism === 'OAUTHBEARER' ? new Tokens(sasl, allows) : undefined };
    this.#bootstrap = servers.map((server) => this.at(server, true));
  }

  at({ host, port }: Address, bootstrap = false): BrokerNode {
    const address = formatAddress({ host, port });
    let node = this.#byAddress.get(address);
    if (!node) {
      const link = (idleMs: number) =>
        new Link(
          { host, port, address: this.#options.discreet ? '(address withheld)' : address, bootstrap },
          idleMs,
          this.#options,
        );
      node = { reads: link(readIdleMs), writes: link(this.#options.keepsWriting ? readIdleMs : writeIdleMs) };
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
   * Sends a read that any broker can answer. It keeps to one broker while that is well, so that answers do not go back
   * in time, and asks others too when that one fails or is slow. If all fail, the error is the first bootstrap server's.
   */
  async askAny<Request, Response>(api: Api<Request, Response>, request: Request): Promise<[Response, BrokerNode]> {
    const ask = async (node: BrokerNode): Promise<[Response, BrokerNode]> => [
      await node.reads.send(api, request),
      node,
    ];
    const asked = new Map(this.#candidates(1).map((node) => [node, ask(node)]));
    const prompt = await withinTimeout(slowMs, Promise.any(asked.values())).catch(() => undefined);
    if (prompt) return prompt;
    const nodes = new Set([...this.#bootstrap, ...asked.keys(), ...this.#candidates(3)]);
    try {
      return await Promise.any([...nodes].map((node) => asked.get(node) ?? ask(node)));
    } catch (error) {
      throw (error as AggregateError).errors[0];
    }
  }

  /** Never creates a topic. */
  async metadata(topics: string[]): Promise<[ClusterMetadata, BrokerNode]> {
    const answer = await this.askAny(Metadata, metadataRequest(topics));
    this.id = answer[0].clusterId;
    const brokers = answer[0].brokers.toSorted((a, b) => a.id - b.id);
    if (brokers.length > 0) this.#byId = new Map(brokers.map((broker) => [broker.id, this.at(broker)]));
    return answer;
  }

  /** Where to send a change. Under KRaft this is any broker, which forwards it. */
  async controller(): Promise<BrokerNode> {
    const [{ controllerId }, node] = await this.metadata([]);
    const named = this.#byId.get(controllerId);
    return named && named.reads.health !== 'failing' ? named : node;
  }

  /** What up to three brokers say, leaving out those that fail or are slow. Each learns of a change in its own time. */
  async opinions(topics: string[]): Promise<ClusterMetadata[]> {
    const nodes = healthiestFirst([...this.#byId.values()]).slice(0, 3);
    const answers = nodes.map(({ reads }) =>
      withinTimeout(reads.health === 'failing' ? 0 : 2 * slowMs, reads.send(Metadata, metadataRequest(topics))).catch(
        () => undefined,
      ),
    );
    return (await Promise.all(answers)).filter((answer) => answer !== undefined);
  }

  /** The longest time for which a broker has still asked us to send nothing. */
  get throttledMs(): number {
    return Math.max(
      0,
      ...[...this.#byAddress.values()].flatMap(({ reads, writes }) => [reads.throttledMs, writes.throttledMs]),
    );
  }

  get connections(): number {
    return [...this.#byAddress.values()].flatMap(({ reads, writes }) => [reads, writes]).filter(({ isOpen }) => isOpen)
      .length;
  }

  close(): void {
    this.#closed = true;
    for (const { reads, writes } of this.#byAddress.values()) {
      reads.close();
      writes.close();
    }
  }

  /** Advertised addresses come first, so that a connection through a load balancer falls idle and closes. */
  #candidates(count: number): BrokerNode[] {
    return healthiestFirst([...new Set([...this.#byId.values(), ...this.#bootstrap])]).slice(0, count);
  }
}
