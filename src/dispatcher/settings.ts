/** Reads the dispatcher's settings from the variables that the operator gives its container. */
import { z } from 'zod';
import { ORDERINGS } from '../api/names.ts';

const positive = z.coerce.number().int().positive();

const schema = z.object({
  OCG_EVENT_TYPE: z.string(),
  OCG_ORDERING: z.enum(ORDERINGS),
  OCG_DELIVERY_PORT: positive,
  OCG_DELIVERY_PATH: z.string(),
  OCG_DELIVERY_CONCURRENCY: positive,
  OCG_DELIVERY_TIMEOUT_MS: positive,
  OCG_DEAD_LETTER_TOPIC: z.string().optional(),
  OCG_GRACE_SECONDS: z.coerce.number().min(0),
  OCG_POD_UID: z.string(),
  OCG_DISPATCHER_PORT: z.coerce.number().int().min(0),
  OCG_HTTP_HOST: z.string().optional(),
  /** This folder belongs to the pod, so it outlasts a container. Unlike an emptyDir, it makes no node drain ask first. */
  OCG_SHARED_MEMORY_DIR: z.string().default('/dev/shm'),
});

export type DispatcherSettings = z.output<typeof schema>;

/** Throws an error that names each invalid variable. */
export function readDispatcherSettings(env: NodeJS.ProcessEnv): DispatcherSettings {
  const { data, error } = schema.safeParse(env);
  if (error) throw new Error(z.prettifyError(error));
  return data;
}
