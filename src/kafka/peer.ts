/** What we say when there is no connection to a broker, or it is of no use. */
import { BrokerError } from '../model/broker-error.ts';
import { endingOf, type EndReason } from '../net/socket.ts';
import type { Api } from './protocol.ts';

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

export const notABroker = (peer: Peer) =>
  new BrokerError('Refused', `${nameOf(peer)} is not a broker: name a broker's listener, not a controller's`);

export function unsupported(
  peer: Peer,
  { name, versions: [first, last], neededFor }: Api<unknown, unknown>,
): BrokerError {
  const lack = `${nameOf(peer)} does not offer ${name} in ${first === last ? `version ${first}` : `versions ${first} to ${last}`}`;
  const message =
    neededFor === undefined
      ? `${lack}, which every client needs: use a newer broker`
      : `${lack}, which is needed for ${neededFor}: do without that, or use a broker that offers it`;
  return new BrokerError('Refused', message);
}

export class TooLarge extends BrokerError {
  constructor(peer: Peer, { name }: Api<unknown, unknown>) {
    const cure = 'use topics with fewer partitions, or check that it is the right server';
    super('Refused', `${nameOf(peer)} gives an answer to ${name} that is too large to be read: ${cure}`);
  }
}

export const throttled = (peer: Peer) =>
  new BrokerError('Unavailable', `${nameOf(peer)} throttles this client: raise the quota of its Kafka user`);
