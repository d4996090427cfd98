/** Helpers that format text for messages. */

/** Formats a count with its noun, as in "1 pod" or "3 pods". */
export const counted = (count: number, noun: string) => `${count} ${noun}${count === 1 ? '' : 's'}`;

const QUOTED = String.raw`"(?:[^"\\]|\\.)*"`;
const INVALID_VALUE = new RegExp(String.raw`Invalid value: (?:${QUOTED}|[^"\s]*[{[](?:${QUOTED}|[^"])*?[}\]]): `, 'g');

/**
 * Removes the quoted values from an API server's validation error. Such a value may be a secret that someone typed into
 * a pod template.
 */
export const redactInvalidValues = (refusal: string) => refusal.replace(INVALID_VALUE, '');

/** Formats ascending numbers with consecutive runs collapsed, as in `0-3, 7`. */
export function formatRanges(numbers: number[]): string {
  const runs: [number, number][] = [];
  for (const number of numbers) {
    const run = runs.at(-1);
    if (run?.[1] === number - 1) run[1] = number;
    else runs.push([number, number]);
  }
  return runs.map(([first, last]) => (first === last ? first : `${first}-${last}`)).join(', ');
}
