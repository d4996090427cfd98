/**
 * Validates the options of the producer and the consumer. An option's default is either given here or taken from the
 * pod's configuration.
 */
import { z } from 'zod';
import { SERVER_LIST } from '../api/address.ts';
import { ORDERINGS } from '../api/names.ts';
import { MECHANISMS } from '../api/sasl.ts';
import { COMPRESSIONS } from '../kafka/records/compression.ts';
import type { AroundHandler } from './consumer/record.ts';
import { HealthCheck } from './health.ts';
import { jsonLog, LEVELS, type Log } from './log.ts';
import type { Partitioner } from './partitioners.ts';

/**
 * The part of prom-client's `Registry` that is enough to recognise one. Using the real type would force every
 * application to install prom-client.
 */
export interface MetricsRegistry {
  getSingleMetric(name: string): unknown;
}

const MIB = 2 ** 20;
/** Node's timers cannot wait longer than this. */
const MAX_TIMER_MS = 2 ** 31 - 1;

const name = z.string().min(1).max(255);
const topic = z.string().regex(/^[\w.-]{1,249}$/, "must be a topic's name: letters, digits, '.', '_' and '-'");
const ordering = z.enum(ORDERINGS);
const milliseconds = z.int().min(1).max(MAX_TIMER_MS);
const pem = z.union([z.string(), z.instanceof(Buffer)]).transform(String);
const isFunction = (value: unknown) => typeof value === 'function';

const commonOptions = {
  bootstrapServers: z
    .string()
    .regex(new RegExp(SERVER_LIST), 'must be host:port, or several separated by commas')
    .optional(),
  tls: z.strictObject({ ca: pem.optional(), client: z.strictObject({ cert: pem, key: pem }).optional() }).optional(),
  sasl: z
    .strictObject({
      mechanism: z.enum(MECHANISMS),
      username: name,
      password: z.string(),
      tokenUrl: z.url().optional(),
      scope: z.string().optional(),
      extensions: z.record(z.string(), z.string()).optional(),
      tokenCa: pem.optional(),
    })
    .refine(
      (it) => (it.mechanism === 'OAUTHBEARER') === (it.tokenUrl !== undefined),
      'tokenUrl goes with OAUTHBEARER, and with nothing else',
    )
    .optional(),
  clientId: name.optional(),
  log: z
    .custom<Log>(
      (it) => LEVELS.every((level) => isFunction((it as Partial<Log> | undefined)?.[level])),
      'must have info, warn and error',
    )
    .default(() => jsonLog),
  eventType: name.optional(),
  ordering: ordering.optional(),
};

/** A consumer has these options too, because it writes dead letters and the outputs of `transform`. */
const writeOptions = {
  eventTypes: z.array(z.looseObject({ name, topic, ordering, key: z.string().min(1).optional() })).default([]),
  partitioner: z.custom<Partitioner>(isFunction, 'must be a function').optional(),
  deliveryTimeoutMs: milliseconds.default(120_000),
  compression: z.enum(COMPRESSIONS).default('none'),
};

const producerOptions = z.strictObject({
  ...commonOptions,
  ...writeOptions,
  topic: topic.optional(),
  key: z.string().min(1).optional(),
  maxBufferedBytes: z
    .int()
    .min(1)
    .default(64 * MIB),
});

const consumerOptions = z.strictObject({
  ...commonOptions,
  ...writeOptions,
  topic: z.union([topic, z.array(topic).min(1)]).optional(),
  groupId: name.optional(),
  profile: z.enum(['Durable', 'Available']).optional(),
  accepts: z.array(name).min(1).optional(),
  skipOtherEventTypes: z.boolean().optional(),
  concurrency: z.int().min(1).max(10_000).default(64),
  maxBufferedRecords: z.int().min(1).default(10_000),
  maxBufferedBytes: z
    .int()
    .min(1)
    .default(32 * MIB),
  deadLetter: z.strictObject({ topic, afterAttempts: z.int().min(1).optional() }).optional(),
  retry: z
    .strictObject({ initialDelayMs: milliseconds.default(100), maxDelayMs: milliseconds.default(30_000) })
    .prefault({}),
  aroundHandler: z.custom<AroundHandler>(isFunction, 'must be a function').optional(),
  metrics: z
    .custom<boolean | MetricsRegistry>(
      (it) => typeof it === 'boolean' || isFunction((it as Partial<MetricsRegistry> | null)?.getSingleMetric),
      'must be true, or a Registry of prom-client',
    )
    .default(false),
  health: z.instanceof(HealthCheck).optional(),
  sessionTimeoutMs: milliseconds.optional(),
  drainTimeoutMs: milliseconds.default(25_000),
  signal: z.instanceof(AbortSignal).optional(),
  handleSignals: z.boolean().default(true),
});

export type ProducerOptions = z.input<typeof producerOptions>;
export type ConsumerOptions = z.input<typeof consumerOptions>;
export type ParsedProducerOptions = z.output<typeof producerOptions>;
export type ParsedConsumerOptions = z.output<typeof consumerOptions>;
export type RecordOrdering = z.output<typeof ordering>;

function parseOptions<T>(schema: z.ZodType<T>, options: unknown): T {
  const { data, error } = schema.safeParse(options);
  if (error)
    throw new TypeError(
      error.issues.map(({ path, message }) => `${['options', ...path].join('.')}: ${message}`).join('; '),
    );
  return data;
}

export const parseProducerOptions = (options: ProducerOptions) => parseOptions(producerOptions, options);
export const parseConsumerOptions = (options: ConsumerOptions) => parseOptions(consumerOptions, options);

export function throwMissingOption(option: string, variable: string): never {
  throw new TypeError(`options.${option} is missing: set it, or ${variable}`);
}
