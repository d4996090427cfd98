/**
 * Validates a map of topic or client settings from the spec, and turns its values into the strings that a broker reads.
 */
import type { ConfigValues } from '../model/config-values.ts';
import { stalled, type Checked } from '../model/finding.ts';

/** People write Java's largest long to mean "never". JSON rounds that number to `ROUNDED_LONG_MAX`. */
const LONG_MAX = 2n ** 63n - 1n;
const ROUNDED_LONG_MAX = 2 ** 63;

/** Helm renders a number of a million or more from a values file in this form, such as `1e+06`. */
const GO_FLOAT = /^\s*-?\d(\.\d+)?e\+\d\d\s*$/;

const parseGoFloat = (value: unknown) => (typeof value === 'string' && GO_FLOAT.test(value) ? Number(value) : value);

function errorOf(key: string, value: unknown): string | undefined {
  if (!/^[A-Za-z][\w.-]*$/.test(key)) return 'is not the name of a setting: write each as `name: value`';
  if (Array.isArray(value)) return 'is a list: write its items as one string, separated by commas';
  if (typeof value === 'object') return 'is a map: write the whole name of each setting on one line, with dots';
  const isInexact =
    typeof value === 'number' && Math.abs(value) > Number.MAX_SAFE_INTEGER && value !== ROUNDED_LONG_MAX;
  if (isInexact) return 'is too large a number to arrive exactly: write its digits in quotes';
  if (typeof value === 'string' && /\p{Cc}/u.test(value.trim())) return 'has a line break: write it on one line';
  return undefined;
}

/** `field` is the path of the map in the spec, for messages. Its values may be strings, numbers and booleans. */
export function readSettings(field: string, settings: Record<string, unknown> = {}): Checked<ConfigValues> {
  const entries = Object.entries(settings).map(([key, value]) => [key, parseGoFloat(value)] as const);
  for (const [key, value] of entries) {
    const error = errorOf(key, value);
    // Only the name up to any `=` is shown, since what follows may be a secret.
    if (error) return { finding: stalled('InvalidSpec', `${field}["${key.replace(/=.*/s, '=…')}"] ${error}`) };
  }
  const asText = (value: unknown) => (value === ROUNDED_LONG_MAX ? String(LONG_MAX) : String(value).trim());
  return { value: Object.fromEntries(entries.map(([key, value]) => [key, asText(value)])) };
}
