/** The spec's `delivery` field, and the names through which the operator configures the dispatcher's container. */
import { z } from 'zod';
import { count, duration, rules, text, topicName, type CelRule } from './fields.ts';

export const DISPATCHER_CONTAINER = 'ocg-dispatcher';
/** The port of the dispatcher's metrics and probes. */
export const DISPATCHER_PORT = 9714;
/** A request for this path is answered once a dispatcher that has been told to stop has finished its deliveries. */
export const DRAINED_PATH = '/drained';

/** This much of the pod's grace period is kept for the last commit and for leaving the group. */
export const DISPATCHER_EXIT_SECONDS = 5;

const MAX_CONCURRENCY = 1000;
/** The session timeout must exceed this, and a broker allows a session of at most 30 minutes by default. */
export const MAX_DELIVERY_TIMEOUT_MINUTES = 10;

export const deliverySchema = z
  .object({
    port: count(1, 65_535).describe(
      'The port on which the application listens. It must accept connections to localhost.',
    ),
    path: text(
      1024,
      String.raw`^/([\w.~!$&()*+,;=:@/?-]|%[0-9A-Fa-f]{2})*$`,
      "must begin with '/', and have its spaces and other special characters percent-encoded: write, for example, /orders",
    )
      .default('/')
      .describe('The path to which records are posted. It may have a query.'),
    concurrency: count(1, MAX_CONCURRENCY)
      .default(64)
      .describe(
        'The most requests that one pod awaits at once, not counting those that have passed `timeout`. The dispatcher uses fewer while the application is overloaded. A Global event type gets one record at a time, whatever this says.',
      ),
    timeout: duration()
      .default('30s')
      .describe(
        `How long the application may take to answer, before the record is sent again. The limit is ${MAX_DELIVERY_TIMEOUT_MINUTES}m. After a crash of the dispatcher, its partitions wait this long for the requests that the application may still be working on.`,
      ),
    deadLetter: z
      .object({
        topic: topicName().describe('The topic for those records. List it under `topics` to have it created.'),
      })
      .optional()
      .describe(
        'Moves aside the records that the application answers with 400 or 422. Without it, such a record blocks its key.',
      ),
  })
  .meta(
    rules({
      rule: `self.port != ${DISPATCHER_PORT}`,
      fieldPath: '.port',
      message: `the dispatcher itself listens on port ${DISPATCHER_PORT}: use another`,
    }),
  );

export type Delivery = z.output<typeof deliverySchema>;

/** The rules for an event type that has `delivery`. */
export const deliveryRules: CelRule[] = [
  {
    rule: '!has(self.scaleTargetRef) || !has(self.delivery)',
    fieldPath: '.delivery',
    message:
      'the operator can add the dispatcher only to pods that it makes: use a template in place of scaleTargetRef, or remove delivery',
  },
];
