/** What an application may set. Each has its default here, or takes it from the pod. */
import { z } from 'zod';
import { SERVER_LIST } from '../api/address.ts';
import { ORDERINGS } from '../api/names.ts';
import { MECHANISMS } from '../api/sasl.ts';
import { COMPRESSIONS } from '../kafka/records/compression.ts';
import type { AroundHandler } from './consumer/record.ts';
import { HealthCheck } from './health.ts';
import { jsonLog, LEVELS, type Log } from './log.ts';
import type { Partitioner } from './partitioners.ts';

/** As much of prom-client's `Registry` as tells one. Its own type would make every application install it. */
export interface MetricsRegistry {
  getSingleMetric(name: string): unknown;
}

const name = z.string().min(1).max(255);
const topic = z.string().regex(/^[\w.-]{1,249}$/, "must be a topic's name: letters, digits, '.', '_' and '-'");
const ordering = z.enum(ORDERINGS);
const milliseconds = z
  .int()
  .min(1)
  .max(2 ** 31 - 1);
const pem = z.union([z.string(), z.instanceof(Buffer)]).transform(String);
const isFunction = (value: unknown) => typeof value === 'function';

const common = {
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

const writing = {
  eventTypes: z.array(z.looseObject({ name, topic, ordering, key: z.string().min(1).optional() })).default([]),
  partitioner: z.custom<Partitioner>(isFunction, 'must be a function').optional(),
  deliveryTimeoutMs: milliseconds.default(120_000),
  compression: z.enum(COMPRESSIONS).default('none'),
};

const producerOptions = z.strictObject({
  ...common,
  ...writing,
  topic: topic.optional(),
  key: z.string().min(1).optional(),
  maxBufferedBytes: z
    .int()
    .min(1)
    .default(64 * 2 ** 20),
});

const consumerOptions = z.strictObject({
  ...common,
  ...writing,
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
    .default(32 * 2 ** 20),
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
export type ProducerChoices = z.output<typeof producerOptions>;
export type ConsumerChoices = z.output<typeof consumerOptions>;
export type Ordering = z.output<typeof ordering>;

function checked<T>(schema: z.ZodType<T>, options: unknown): T {
  const { data, error } = schema.safeParse(options);
  if (error)
    throw new TypeError(
      error.issues.map(({ path, message }) => `${['options', ...path].join('.')}: ${message}`).join('; '),
    );
  return data;
}

export const producerChoices = (options: ProducerOptions) => checked(producerOptions, options);
export const consumerChoices = (options: ConsumerOptions) => checked(consumerOptions, options);

export function missing(option: string, variable: string): never {
  throw new TypeError(`options.${option} is missing: set it, or ${variable}`);
}
