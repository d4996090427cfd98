import { z } from 'zod';
import { addressRule } from './api/allowed-addresses.ts';
import { logLevels } from './telemetry/log.ts';

const schema = z.object({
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

/** The operator's own settings. Throws an error that names each bad variable. */
export function readSettings(env: NodeJS.ProcessEnv): z.output<typeof schema> {
  const { data, error } = schema.safeParse(env);
  if (error) throw new Error(error.issues.map(({ path, message }) => `${path.join('.')}: ${message}`).join('; '));
  return data;
}
