/** One measured result. A figure without a limit is for information. */
export interface Figure {
  what: string;
  value: number;
  unit: string;
  atMost?: number;
}

export const isMissed = ({ value, atMost = Infinity }: Figure) => !(value <= atMost);

export function median(values: number[]): number {
  const sorted = values.toSorted((a, b) => a - b);
  const [low = NaN, high = NaN] = [sorted[(sorted.length - 1) >> 1], sorted[sorted.length >> 1]];
  return (low + high) / 2;
}
