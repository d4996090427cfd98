import { z } from 'zod';
import { addressRule } from './api/allowed-addresses.ts';
import { logLevels } from './telemetry/log.ts';

const namespace = z.string().regex(/^[a-z0-9]([a-z0-9-]{0,61}[a-z0-9])?$/, 'must be the name of a namespace');

const schema = z.object({
  OCG_WATCH_NAMESPACES: z
    .string()
    .default('')
    .transform((list) => [...new Set(list.split(/[\s,]+/).filter(Boolean))])
    .pipe(z.array(namespace)),
  OCG_READ_NODES: z.stringbool('must be true or false').default(true),
  OCG_LEASE_NAMESPACE: namespace.optional(),
  OCG_POD_NAME: z.string().min(1).optional(),
  OCG_LOG_LEVEL: z.enum(logLevels).default('info'),
  OCG_HTTP_HOST: z.string().optional(),
  OCG_HTTP_PORT: z.coerce.number().int().min(0).max(65_535).default(8080),
  OCG_REPLICATION_THROTTLE: z.coerce.number('must be a number of bytes a second').int().min(0).default(50_000_000),
  OCG_ALLOWED_ADDRESSES: z
    .string()
    .default('')
    .superRefine((list, context) => {
      try {
        addressRule(list);
      } catch (error) {
        context.addIssue((error as Error).message);
      }
    }),
});

export type OperatorSettings = z.output<typeof schema>;

/** The operator's own settings. Throws an error that names each bad variable. */
export function readSettings(env: NodeJS.ProcessEnv): OperatorSettings {
  const { data, error } = schema.safeParse(env);
  if (error) throw new Error(error.issues.map(({ path, message }) => `${path.join('.')}: ${message}`).join('; '));
  return data;
}
