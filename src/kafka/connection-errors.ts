/** The errors for a broker that cannot be reached or cannot be used. Each message states the fact and the cure. */
import { BrokerError } from '../model/broker-error.ts';
import { explainEndReason, type EndReason } from '../net/socket.ts';
import type { KafkaApi } from './protocol.ts';

export const closedError = () => new BrokerError('Unreachable', 'the connection to Kafka was closed from this end');

export interface BrokerEndpoint {
  address: string;
  /** True if the address is one of `bootstrapServers`, and false if the cluster advertised it. */
  bootstrap: boolean;
}

const describePeer = ({ address, bootstrap }: BrokerEndpoint) =>
  bootstrap ? `the Kafka server ${address}` : `the broker that Kafka advertises at ${address}`;

export function unreachableError(peer: BrokerEndpoint, reason: EndReason): BrokerError {
  const { kind, fact, cure } = explainEndReason(reason);
  const setting = peer.bootstrap ? 'bootstrapServers' : "the broker's advertised.listeners";
  return new BrokerError(kind, `${describePeer(peer)} ${fact}: ${cure}, or correct ${setting}`);
}

export const notABrokerError = (peer: BrokerEndpoint) =>
  new BrokerError('Refused', `${describePeer(peer)} is not a broker: name a broker's listener, not a controller's`);

export function unsupportedApiError(
  peer: BrokerEndpoint,
  { name, versions: [first, last], neededFor }: KafkaApi<unknown, unknown>,
): BrokerError {
  const versions = first === last ? `version ${first}` : `versions ${first} to ${last}`;
  const lack = `${describePeer(peer)} does not offer ${name} in ${versions}`;
  const message =
    neededFor === undefined
      ? `${lack}, which every client needs: use a newer broker`
      : `${lack}, which is needed for ${neededFor}: do without that, or use a broker that offers it`;
  return new BrokerError('Refused', message);
}

export class ResponseTooLargeError extends BrokerError {
  constructor(peer: BrokerEndpoint, { name }: KafkaApi<unknown, unknown>) {
    const cure = 'use topics with fewer partitions, or check that it is the right server';
    super('Refused', `${describePeer(peer)} gives an answer to ${name} that is too large to be read: ${cure}`);
  }
}

export const throttledError = (peer: BrokerEndpoint) =>
  new BrokerError('Unavailable', `${describePeer(peer)} throttles this client: raise the quota of its Kafka user`);
