import type { ConfigValues } from '../model/config-values.ts';
import { stalled, type Checked } from '../model/finding.ts';

/** People write Java's largest long for "never". JSON rounds it to this. */
const ROUNDED_LONG_MAX = 2 ** 63;

/** How Helm renders a number of a million or more from a values file. */
const GO_FLOAT = /^\s*-?\d(\.\d+)?e\+\d\d\s*$/;

const asMeant = (value: unknown) => (typeof value === 'string' && GO_FLOAT.test(value) ? Number(value) : value);

function faultOf(key: string, value: unknown): string | undefined {
  if (!/^[A-Za-z][\w.-]*$/.test(key)) return 'is not the name of a setting: write each as `name: value`';
  if (Array.isArray(value)) return 'is a list: write its items as one string, separated by commas';
  if (typeof value === 'object') return 'is a map: write the whole name of each setting on one line, with dots';
  const inexact = typeof value === 'number' && Math.abs(value) > Number.MAX_SAFE_INTEGER && value !== ROUNDED_LONG_MAX;
  if (inexact) return 'is too large a number to arrive exactly: write its digits in quotes';
  return typeof value === 'string' && /\p{Cc}/u.test(value.trim())
    ? 'has a line break: write it on one line'
    : undefined;
}

/** Turns the strings, numbers and booleans that people type into the text that a broker reads. */
export function readSettings(field: string, typed: Record<string, unknown> = {}): Checked<ConfigValues> {
  const entries = Object.entries(typed).map(([key, value]) => [key, asMeant(value)] as const);
  for (const [key, value] of entries) {
    const fault = faultOf(key, value);
    // Only the name up to any `=` is shown, since what follows may be a secret.
    if (fault) return { finding: stalled('InvalidSpec', `${field}["${key.replace(/=.*/s, '=…')}"] ${fault}`) };
  }
  const text = (value: unknown) => (value === ROUNDED_LONG_MAX ? String(2n ** 63n - 1n) : String(value).trim());
  return { value: Object.fromEntries(entries.map(([key, value]) => [key, text(value)])) };
}
