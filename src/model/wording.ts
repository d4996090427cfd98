export const counted = (count: number, noun: string) => `${count} ${noun}${count === 1 ? '' : 's'}`;

const QUOTED = String.raw`"(?:[^"\\]|\\.)*"`;
const VALUE = new RegExp(String.raw`Invalid value: (?:${QUOTED}|[^"\s]*[{[](?:${QUOTED}|[^"])*?[}\]]): `, 'g');

/** The API server quotes the value that it refuses, and that may be a secret that someone typed into a template. */
export const withoutValues = (refusal: string) => refusal.replace(VALUE, '');

/** `0-3, 7` */
export function ranges(numbers: number[]): string {
  const runs: [number, number][] = [];
  for (const number of numbers) {
    const run = runs.at(-1);
    if (run?.[1] === number - 1) run[1] = number;
    else runs.push([number, number]);
  }
  return runs.map(([first, last]) => (first === last ? first : `${first}-${last}`)).join(', ');
}
