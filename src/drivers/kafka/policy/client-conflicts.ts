/** Settings that are each allowed, but with which a client refuses to start. The profile's are among them. */
import type { ConfigValues } from '../../../model/config-values.ts';
import type { Client } from './profiles.ts';

/** Gives the key at fault and its cure, or nothing. */
type Check = (settings: ConfigValues) => [key: string, why: string] | undefined;

const isNewProtocol = (settings: ConfigValues) => settings['group.protocol']?.toLowerCase() === 'consumer';
const firstSet = (settings: ConfigValues, keys: string[]) => keys.find((key) => settings[key] !== undefined);
const numberIn = (settings: ConfigValues, keys: string[], usual: number) =>
  Number(settings[firstSet(settings, keys) ?? ''] ?? usual);

const classicOnly: Check = (settings) => {
  const key = firstSet(settings, ['session.timeout.ms', 'heartbeat.interval.ms', 'partition.assignment.strategy']);
  return key !== undefined && isNewProtocol(settings)
    ? [key, 'is up to the broker under group.protocol=consumer: remove it']
    : undefined;
};

const noRetries: Check = (settings) => {
  const key = ['retries', 'message.send.max.retries'].find((it) => Number(settings[it]) === 0);
  return key === undefined ? undefined : [key, 'must be above 0 for an idempotent producer: remove it'];
};

const javaHeartbeat: Check = (settings) => {
  const session = numberIn(settings, ['session.timeout.ms'], Infinity);
  const heartbeat = numberIn(settings, ['heartbeat.interval.ms'], 3000);
  return heartbeat >= session
    ? ['heartbeat.interval.ms', `is ${heartbeat}, and must be below session.timeout.ms, ${session}: change one`]
    : undefined;
};

const javaRemoteAssignor: Check = (settings) =>
  settings['group.remote.assignor'] !== undefined && !isNewProtocol(settings)
    ? ['group.remote.assignor', 'needs group.protocol=consumer: set that, or remove it']
    : undefined;

const javaDeliveryTimeout: Check = (settings) => {
  // From Kafka 4.0 on, the default of linger.ms is 5.
  const least = numberIn(settings, ['linger.ms'], 5) + numberIn(settings, ['request.timeout.ms'], 30_000);
  return numberIn(settings, ['delivery.timeout.ms'], Infinity) < least
    ? ['delivery.timeout.ms', `must be at least linger.ms plus request.timeout.ms, ${least}: raise it`]
    : undefined;
};

const pollInterval: Check = (settings) => {
  const session = numberIn(settings, ['session.timeout.ms'], 0);
  const interval = numberIn(settings, ['max.poll.interval.ms'], Infinity);
  return interval < session
    ? ['max.poll.interval.ms', `is ${interval}, and must be at least session.timeout.ms, ${session}: change one`]
    : undefined;
};

const fetchSize: Check = (settings) => {
  const least = numberIn(settings, ['message.max.bytes'], 1_000_000);
  return numberIn(settings, ['fetch.max.bytes'], Infinity) < least
    ? ['fetch.max.bytes', `must be at least message.max.bytes, ${least}: change one`]
    : undefined;
};

const receiveSize: Check = (settings) => {
  const queued = 1024 * numberIn(settings, ['queued.max.messages.kbytes'], 65_536);
  const usualFetch = Math.max(Math.min(52_428_800, queued), numberIn(settings, ['message.max.bytes'], 1_000_000));
  const least = numberIn(settings, ['fetch.max.bytes'], usualFetch) + 512;
  return numberIn(settings, ['receive.message.max.bytes'], Infinity) < least
    ? ['receive.message.max.bytes', `must be at least fetch.max.bytes plus 512, ${least}: change one`]
    : undefined;
};

const mixedAssignors: Check = (settings) => {
  const names = settings['partition.assignment.strategy']?.split(',').map((name) => name.trim()) ?? [];
  return names.includes('cooperative-sticky') && names.some((name) => name !== 'cooperative-sticky')
    ? ['partition.assignment.strategy', 'mixes cooperative-sticky with an eager assignor: keep one kind']
    : undefined;
};

const lingering: Check = (settings) => {
  const key = firstSet(settings, ['linger.ms', 'queue.buffering.max.ms']);
  const timeout = numberIn(settings, ['message.timeout.ms', 'delivery.timeout.ms'], 300_000);
  return key !== undefined && timeout > 0 && Number(settings[key]) >= timeout
    ? [key, `must be below message.timeout.ms, ${timeout}: change one`]
    : undefined;
};

/** Java's client only warns of a key that it does not know. These are the ones that people most often copy from it. */
const JAVA_ONLY =
  /^(max\.poll\.records|fetch\.max\.wait\.ms|max\.block\.ms|max\.request\.size|buffer\.memory|default\.api\.timeout\.ms|ssl\.truststore\..*)$/;

const javaKeys: Check = (settings) => {
  const key = Object.keys(settings).find((it) => JAVA_ONLY.test(it));
  return key === undefined ? undefined : [key, "is known only to Java's client: move it to clientConfig.java"];
};

const CHECKS: Record<Client, Check[]> = {
  java: [classicOnly, noRetries, javaHeartbeat, javaRemoteAssignor, javaDeliveryTimeout],
  librdkafka: [classicOnly, noRetries, pollInterval, fetchSize, receiveSize, mixedAssignors, lingering, javaKeys],
};

export const conflictIn = (settings: ConfigValues, client: Client) =>
  CHECKS[client].map((check) => check(settings)).find(Boolean);
