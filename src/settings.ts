/** Reads and validates the operator's own settings, which come from the `OCG_*` environment variables. */
import { z } from 'zod';
import { addressRule } from './api/allowed-addresses.ts';
import { NAMESPACE_PATTERN } from './api/tenancy.ts';
import { logLevels } from './telemetry/log.ts';

const namespace = z.string().regex(/^[a-z0-9]([a-z0-9-]{0,61}[a-z0-9])?$/, 'must be the name of a namespace');

const namespacePattern = z
  .string()
  .regex(NAMESPACE_PATTERN, 'must be the name of a namespace, or a prefix followed by *');

/** A list whose items are separated by commas or white space. Duplicates are dropped. */
const list = z
  .string()
  .default('')
  .transform((text) => [...new Set(text.split(/[\s,]+/).filter(Boolean))]);

const addresses = z.string().superRefine((text, context) => {
  try {
    addressRule(text);
  } catch (error) {
    context.addIssue((error as Error).message);
  }
});

const json = z.string().transform((text, context): unknown => {
  try {
    return JSON.parse(text);
  } catch {
    context.addIssue('must be JSON, such as {"team-a": ["kafka.team-a.svc"]}');
    return z.NEVER;
  }
});

const schema = z.object({
  OCG_WATCH_NAMESPACES: list.pipe(z.array(namespace)),
  OCG_TRUSTED_NAMESPACES: list.pipe(z.array(namespacePattern)),
  OCG_READ_NODES: z.stringbool('must be true or false').default(true),
  OCG_CHECK_PRODUCERS: z.stringbool('must be true or false').default(true),
  OCG_LEASE_NAMESPACE: namespace.optional(),
  OCG_POD_NAME: z.string().min(1).optional(),
  OCG_DISPATCHER_IMAGE: z.string().min(1).optional(),
  OCG_LOG_LEVEL: z.enum(logLevels).default('info'),
  OCG_HTTP_HOST: z.string().optional(),
  OCG_HTTP_PORT: z.coerce.number().int().min(0).max(65_535).default(8080),
  OCG_REPLICATION_THROTTLE: z.coerce.number('must be a number of bytes per second').int().min(0).default(50_000_000),
  OCG_ALLOWED_ADDRESSES: addresses.default(''),
  // Each namespace must list at least one address, because an empty list would allow every address.
  OCG_ALLOWED_ADDRESSES_BY_NAMESPACE: json
    .pipe(z.record(namespacePattern, z.array(addresses.regex(/[^\s,]/)).min(1, 'must list an address')))
    .default({}),
});

export type OperatorSettings = z.output<typeof schema>;

/** Throws an error that names each invalid variable. */
export function readSettings(env: NodeJS.ProcessEnv): OperatorSettings {
  const { data, error } = schema.safeParse(env);
  if (error) throw new Error(error.issues.map(({ path, message }) => `${path.join('.')}: ${message}`).join('; '));
  return data;
}
