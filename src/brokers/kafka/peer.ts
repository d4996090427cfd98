/** What we say when there is no connection to a broker, or it is of no use. */
import { BrokerError } from '../broker.ts';
import { endingOf, type EndReason } from '../socket.ts';

export const closed = () => new BrokerError('Unreachable', 'the connection to Kafka was closed from this end');

export interface Peer {
  address: string;
  /** The user named it. Other addresses come from the cluster. */
  bootstrap: boolean;
}

const nameOf = ({ address, bootstrap }: Peer) =>
  bootstrap ? `the Kafka server ${address}` : `the broker that Kafka advertises at ${address}`;

export function unreachable(peer: Peer, reason: EndReason): BrokerError {
  const { kind, fact, cure } = endingOf(reason);
  const setting = peer.bootstrap ? 'bootstrapServers' : "the broker's advertised.listeners";
  return new BrokerError(kind, `${nameOf(peer)} ${fact}: ${cure}, or correct ${setting}`);
}

export function unsupported(peer: Peer, api: { name: string; version: number }, isBroker: boolean): BrokerError {
  const problem = isBroker
    ? `does not offer ${api.name} version ${api.version}: use Kafka 3.0 or later`
    : "is not a broker: name a broker's listener, not a controller's";
  return new BrokerError('Refused', `${nameOf(peer)} ${problem}`);
}
