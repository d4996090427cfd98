import type { Operator } from './operator.ts';

/** Scrapes the operator once. The result gives the sum of the series that match. */
export async function readMetrics(operator: Operator | undefined): Promise<(series: RegExp) => number> {
  if (!operator) throw new Error('this sandbox has no operator');
  const text = await (await fetch(`${operator.url}/metrics`, { signal: AbortSignal.timeout(30_000) })).text();
  const lines = text.split('\n').filter((line) => !line.startsWith('#'));
  return (series) =>
    lines.filter((line) => series.test(line)).reduce((sum, line) => sum + Number(line.split(' ').at(-1)), 0);
}
