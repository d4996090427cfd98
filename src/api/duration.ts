/** Parses the durations in a spec, which use Go's syntax. */

const MS_PER_UNIT: Record<string, number> = {
  ns: 1e-6,
  us: 1e-3,
  // Go accepts both the micro sign and the Greek letter mu, which look alike.
  µs: 1e-3,
  μs: 1e-3,
  ms: 1,
  s: 1e3,
  m: 6e4,
  h: 3.6e6,
};

/** Converts a duration that the API server has already validated, such as `1m30s`, to milliseconds. */
export function milliseconds(duration: string): number {
  const terms = [...duration.matchAll(/([\d.]+)([^\d.]+)/g)];
  return terms.reduce((sum, [, amount, unit = '']) => sum + Number(amount) * (MS_PER_UNIT[unit] ?? NaN), 0);
}
