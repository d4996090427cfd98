import { createSecureContext } from 'node:tls';
import pRetry from 'p-retry';
import { parseServers } from '../api/address.ts';
import { saslCredentialsOf } from '../api/sasl.ts';
import { Cluster } from '../kafka/cluster.ts';
import { TopicMetadataCache } from '../kafka/topics.ts';
import { isKind } from '../net/retry.ts';
import type { Log } from './log.ts';
import { missing, type ProducerChoices } from './options.ts';
import type { Pod } from './pod.ts';

export interface Connection {
  cluster: Cluster;
  topics: TopicMetadataCache;
  log: Log;
}

export type ConnectionChoices = Pick<ProducerChoices, 'bootstrapServers' | 'tls' | 'sasl' | 'clientId' | 'log'>;

export type PodAccess = Omit<Pod, 'eventTypes'>;

/** A broker answers the requests of a connection in turn, so work that must not wait for other work gets its own. */
export function connect(choices: ConnectionChoices, { variables, settings, credentials }: PodAccess): Connection {
  const { tls = credentials.tls, log } = choices;
  const sasl = choices.sasl ? saslCredentialsOf(choices.sasl) : credentials.sasl;
  const servers =
    choices.bootstrapServers ?? variables.OCG_BOOTSTRAP_SERVERS ?? missing('bootstrapServers', 'OCG_BOOTSTRAP_SERVERS');
  const cluster = new Cluster(parseServers(servers), {
    log,
    sasl,
    tls: tls && createSecureContext({ ca: tls.ca, ...tls.client }),
    clientId: choices.clientId ?? settings['client.id'] ?? variables.HOSTNAME ?? 'ordered-consumer',
    allows: () => true,
    keepsWriting: true,
  });
  return { cluster, topics: new TopicMetadataCache(cluster), log };
}

export const isPassing = (error: unknown) => isKind(error, 'Unreachable') || isKind(error, 'Unavailable');

/** Tries again through outages and elections, until the signal aborts or the time is up. */
export function persist<T>(attempt: () => Promise<T>, until: { signal?: AbortSignal; forMs?: number }): Promise<T> {
  return pRetry(attempt, {
    ...{ retries: Infinity, minTimeout: 20, maxTimeout: 500, signal: until.signal },
    maxRetryTime: Math.max(0, until.forMs ?? Infinity),
    shouldRetry: ({ error }) => isPassing(error),
  });
}
