/** Connects to a Kafka cluster. The application's options take precedence over the pod's configuration. */
import { createSecureContext } from 'node:tls';
import { parseServers } from '../api/address.ts';
import { saslCredentialsOf } from '../api/sasl.ts';
import { Cluster } from '../kafka/cluster.ts';
import { TopicMetadataCache } from '../kafka/topics.ts';
import type { Log } from './log.ts';
import { throwMissingOption, type ParsedProducerOptions } from './options.ts';
import type { PodConfig } from './pod.ts';

export interface ClientConnection {
  cluster: Cluster;
  topics: TopicMetadataCache;
  log: Log;
}

export type ClientConnectionOptions = Pick<
  ParsedProducerOptions,
  'bootstrapServers' | 'tls' | 'sasl' | 'clientId' | 'log'
>;

export type PodConnectionConfig = Omit<PodConfig, 'eventTypes'>;

/**
 * A broker answers the requests of one connection in order, so work that must not wait for other work needs a
 * connection of its own.
 */
export function connect(
  options: ClientConnectionOptions,
  { variables, settings, credentials }: PodConnectionConfig,
): ClientConnection {
  const { tls = credentials.tls, log } = options;
  const sasl = options.sasl ? saslCredentialsOf(options.sasl) : credentials.sasl;
  const servers =
    options.bootstrapServers ??
    variables.OCG_BOOTSTRAP_SERVERS ??
    throwMissingOption('bootstrapServers', 'OCG_BOOTSTRAP_SERVERS');
  const cluster = new Cluster(parseServers(servers), {
    log,
    sasl,
    tls: tls && createSecureContext({ ca: tls.ca, ...tls.client }),
    clientId: options.clientId ?? settings['client.id'] ?? variables.HOSTNAME ?? 'ordered-consumer',
    allows: () => true,
    keepsWriting: true,
  });
  return { cluster, topics: new TopicMetadataCache(cluster), log };
}
