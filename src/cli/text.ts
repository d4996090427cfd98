/** Lays out text for a terminal. */

/** What could move the cursor, recolour, hide or reverse the text around it. */
export const UNPRINTABLE = /[\p{Cc}\p{Cf}\p{Zl}\p{Zp}]/gu;

const escaped = (character: string) =>
  character.replace(/[^]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`);

/** Everything that the plugin prints passes here. The escapes are JSON's, so JSON stays valid and keeps its meaning. */
export const printable = (lines: string[]) => lines.map((line) => `${line.replace(UNPRINTABLE, escaped)}\n`).join('');

export interface Branch {
  text: string;
  branches?: Branch[];
}

export function tree({ text, branches = [] }: Branch): string[] {
  const below = branches.flatMap((branch, index) => {
    const [joint, stem] = index === branches.length - 1 ? ['└─ ', '   '] : ['├─ ', '│  '];
    return tree(branch).map((line, at) => (at === 0 ? joint : stem) + line);
  });
  return [text, ...below];
}

/** Pads every column but the last, which alone may hold wide characters. */
export function columns(rows: string[][]): string[] {
  const widths = (rows[0] ?? []).map((_, at) => rows.reduce((most, row) => Math.max(most, row[at]?.length ?? 0), 0));
  return rows.map((row) => `  ${row.map((cell, at) => cell.padEnd(widths[at] ?? 0)).join('  ')}`.trimEnd());
}

export const grouped = (count: number) => count.toLocaleString('en-US');
export const percent = (share: number) => `${(100 * share).toFixed(1)}%`;
