/**
 * Finds combinations of settings with which a Kafka client refuses to start, although each is valid alone. The checks
 * run on the merged settings, because a user's value may conflict with one of the profile's.
 */
import type { ConfigValues } from '../../../model/config-values.ts';
import type { ClientFlavor } from './profiles.ts';

/** Returns the offending key with the rest of the message, or `undefined` if the settings pass. */
type StartupCheck = (settings: ConfigValues) => [key: string, why: string] | undefined;

/** The clients' own defaults, which apply where neither the profile nor the user sets a value. */
const JAVA_DEFAULTS = {
  heartbeatIntervalMs: 3000,
  // This is the default from Kafka 4.0 on.
  lingerMs: 5,
  requestTimeoutMs: 30_000,
};
const LIBRDKAFKA_DEFAULTS = {
  messageMaxBytes: 1_000_000,
  queuedMaxKbytes: 65_536,
  fetchMaxBytes: 52_428_800,
  messageTimeoutMs: 300_000,
};

/** librdkafka requires this much room for the protocol's framing around the records of a fetch. */
const FETCH_OVERHEAD_BYTES = 512;

const isNewProtocol = (settings: ConfigValues) => settings['group.protocol']?.toLowerCase() === 'consumer';
const firstSet = (settings: ConfigValues, keys: string[]) => keys.find((key) => settings[key] !== undefined);

/** Reads a number from the first of `keys` that is set. Several keys are aliases of one setting. */
const numberIn = (settings: ConfigValues, keys: string[], clientDefault: number) =>
  Number(settings[firstSet(settings, keys) ?? ''] ?? clientDefault);

const classicProtocolKeys: StartupCheck = (settings) => {
  const key = firstSet(settings, ['session.timeout.ms', 'heartbeat.interval.ms', 'partition.assignment.strategy']);
  return key !== undefined && isNewProtocol(settings)
    ? [key, 'is up to the broker under group.protocol=consumer: remove it']
    : undefined;
};

const noRetries: StartupCheck = (settings) => {
  const key = ['retries', 'message.send.max.retries'].find((it) => Number(settings[it]) === 0);
  return key === undefined ? undefined : [key, 'must be above 0 for an idempotent producer: remove it'];
};

const javaHeartbeat: StartupCheck = (settings) => {
  const session = numberIn(settings, ['session.timeout.ms'], Infinity);
  const heartbeat = numberIn(settings, ['heartbeat.interval.ms'], JAVA_DEFAULTS.heartbeatIntervalMs);
  return heartbeat >= session
    ? ['heartbeat.interval.ms', `is ${heartbeat}, and must be below session.timeout.ms, ${session}: change one`]
    : undefined;
};

const javaRemoteAssignor: StartupCheck = (settings) =>
  settings['group.remote.assignor'] !== undefined && !isNewProtocol(settings)
    ? ['group.remote.assignor', 'needs group.protocol=consumer: set that, or remove it']
    : undefined;

const javaDeliveryTimeout: StartupCheck = (settings) => {
  const linger = numberIn(settings, ['linger.ms'], JAVA_DEFAULTS.lingerMs);
  const minimum = linger + numberIn(settings, ['request.timeout.ms'], JAVA_DEFAULTS.requestTimeoutMs);
  return numberIn(settings, ['delivery.timeout.ms'], Infinity) < minimum
    ? ['delivery.timeout.ms', `must be at least linger.ms plus request.timeout.ms, ${minimum}: raise it`]
    : undefined;
};

const librdkafkaPollInterval: StartupCheck = (settings) => {
  const session = numberIn(settings, ['session.timeout.ms'], 0);
  const interval = numberIn(settings, ['max.poll.interval.ms'], Infinity);
  return interval < session
    ? ['max.poll.interval.ms', `is ${interval}, and must be at least session.timeout.ms, ${session}: change one`]
    : undefined;
};

const librdkafkaFetchSize: StartupCheck = (settings) => {
  const minimum = numberIn(settings, ['message.max.bytes'], LIBRDKAFKA_DEFAULTS.messageMaxBytes);
  return numberIn(settings, ['fetch.max.bytes'], Infinity) < minimum
    ? ['fetch.max.bytes', `must be at least message.max.bytes, ${minimum}: change one`]
    : undefined;
};

const librdkafkaReceiveSize: StartupCheck = (settings) => {
  const queuedBytes = 1024 * numberIn(settings, ['queued.max.messages.kbytes'], LIBRDKAFKA_DEFAULTS.queuedMaxKbytes);
  const messageBytes = numberIn(settings, ['message.max.bytes'], LIBRDKAFKA_DEFAULTS.messageMaxBytes);
  // Unless fetch.max.bytes is set, librdkafka adjusts it to fit the queue and the largest message.
  const defaultFetchBytes = Math.max(Math.min(LIBRDKAFKA_DEFAULTS.fetchMaxBytes, queuedBytes), messageBytes);
  const minimum = numberIn(settings, ['fetch.max.bytes'], defaultFetchBytes) + FETCH_OVERHEAD_BYTES;
  return numberIn(settings, ['receive.message.max.bytes'], Infinity) < minimum
    ? [
        'receive.message.max.bytes',
        `must be at least fetch.max.bytes plus ${FETCH_OVERHEAD_BYTES}, ${minimum}: change one`,
      ]
    : undefined;
};

const librdkafkaMixedAssignors: StartupCheck = (settings) => {
  const names = settings['partition.assignment.strategy']?.split(',').map((name) => name.trim()) ?? [];
  return names.includes('cooperative-sticky') && names.some((name) => name !== 'cooperative-sticky')
    ? ['partition.assignment.strategy', 'mixes cooperative-sticky with an eager assignor: keep one kind']
    : undefined;
};

const librdkafkaLinger: StartupCheck = (settings) => {
  const key = firstSet(settings, ['linger.ms', 'queue.buffering.max.ms']);
  const timeout = numberIn(
    settings,
    ['message.timeout.ms', 'delivery.timeout.ms'],
    LIBRDKAFKA_DEFAULTS.messageTimeoutMs,
  );
  return key !== undefined && timeout > 0 && Number(settings[key]) >= timeout
    ? [key, `must be below message.timeout.ms, ${timeout}: change one`]
    : undefined;
};

/**
 * librdkafka refuses a key that it does not know, whereas Java's client only warns. These are the Java keys that people
 * most often copy into librdkafka's settings.
 */
const JAVA_ONLY =
  /^(max\.poll\.records|fetch\.max\.wait\.ms|max\.block\.ms|max\.request\.size|buffer\.memory|default\.api\.timeout\.ms|ssl\.truststore\..*)$/;

const javaOnlyKeys: StartupCheck = (settings) => {
  const key = Object.keys(settings).find((it) => JAVA_ONLY.test(it));
  return key === undefined ? undefined : [key, "is known only to Java's client: move it to clientConfig.java"];
};

const CHECKS: Record<ClientFlavor, StartupCheck[]> = {
  java: [classicProtocolKeys, noRetries, javaHeartbeat, javaRemoteAssignor, javaDeliveryTimeout],
  librdkafka: [
    classicProtocolKeys,
    noRetries,
    librdkafkaPollInterval,
    librdkafkaFetchSize,
    librdkafkaReceiveSize,
    librdkafkaMixedAssignors,
    librdkafkaLinger,
    javaOnlyKeys,
  ],
};

export const findStartupError = (settings: ConfigValues, client: ClientFlavor) =>
  CHECKS[client].map((check) => check(settings)).find(Boolean);
