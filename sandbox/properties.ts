import { escapeForJava } from '../src/drivers/kafka/policy/client-files.ts';

export type Settings = Record<string, string | number | boolean>;

/** A value may be a PEM or a password. */
export const toProperties = (settings: Settings) =>
  Object.entries(settings)
    .map(([key, value]) => `${key}=${escapeForJava(String(value))}\n`)
    .join('');
