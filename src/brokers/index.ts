import { parseServers } from '../api/address.ts';
import { addressOf } from '../api/resource.ts';
import type { Spec } from '../api/spec.ts';
import type { Access, Broker, Inspector } from './broker.ts';
import { connectKafka } from './kafka/index.ts';
import { connectPulsar } from './pulsar/index.ts';

/** Kafka's bootstrap servers, or the URL of Pulsar's admin API. */
export interface Endpoint {
  kind: 'kafka' | 'pulsar';
  address: string;
}

export const endpointOf = (spec: Spec): Endpoint => ({
  kind: spec.pulsar ? 'pulsar' : 'kafka',
  address: addressOf(spec),
});

export function connectBroker({ kind, address }: Endpoint, access: Access): Broker & Inspector {
  return kind === 'pulsar'
    ? connectPulsar(address, access)
    : connectKafka({ servers: parseServers(access.credentials.servers ?? address), ...access });
}
