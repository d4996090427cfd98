export const counted = (count: number, noun: string) => `${count} ${noun}${count === 1 ? '' : 's'}`;

const QUOTED = String.raw`"(?:[^"\\]|\\.)*"`;
const VALUE = new RegExp(String.raw`Invalid value: (?:${QUOTED}|[^"\s]*[{[](?:${QUOTED}|[^"])*?[}\]]): `, 'g');

/** The API server quotes the value that it refuses, and that may be a secret that someone typed into a template. */
export const withoutValues = (refusal: string) => refusal.replace(VALUE, '');
