const MILLISECONDS: Record<string, number> = {
  ns: 1e-6,
  us: 1e-3,
  µs: 1e-3,
  μs: 1e-3,
  ms: 1,
  s: 1e3,
  m: 6e4,
  h: 3.6e6,
};

/** Reads a duration that the API server has accepted, such as `1m30s`. */
export function milliseconds(duration: string): number {
  const terms = [...duration.matchAll(/([\d.]+)([^\d.]+)/g)];
  return terms.reduce((sum, [, amount, unit = '']) => sum + Number(amount) * (MILLISECONDS[unit] ?? NaN), 0);
}
