/** Formats the plugin's output for a terminal: trees, tables, numbers and the escaping of control characters. */

/** Matches the characters that could move the cursor, or recolour, hide or reverse the text around them. */
export const UNPRINTABLE = /[\p{Cc}\p{Cf}\p{Zl}\p{Zp}]/gu;

/** Writes each UTF-16 code unit of a character as `\uXXXX`. */
export const escapeCharacter = (character: string) =>
  character.replace(/[^]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`);

/**
 * Joins lines into text that is safe to print. Everything that the plugin prints goes through this function. It uses
 * JSON's escapes, so JSON output stays valid and keeps its meaning.
 */
export const printable = (lines: string[]) =>
  lines.map((line) => `${line.replace(UNPRINTABLE, escapeCharacter)}\n`).join('');

export interface TreeNode {
  text: string;
  children?: TreeNode[];
}

export function formatTree({ text, children = [] }: TreeNode): string[] {
  const childLines = children.flatMap((child, index) => {
    const isLast = index === children.length - 1;
    const firstPrefix = isLast ? '└─ ' : '├─ ';
    const laterPrefix = isLast ? '   ' : '│  ';
    return formatTree(child).map((line, lineIndex) => (lineIndex === 0 ? firstPrefix : laterPrefix) + line);
  });
  return [text, ...childLines];
}

/** Aligns rows in columns. Padding goes by string length, so only the last column may contain wide characters. */
export function formatTable(rows: string[][]): string[] {
  const widthOf = (column: number) => rows.reduce((max, row) => Math.max(max, row[column]?.length ?? 0), 0);
  const widths = (rows[0] ?? []).map((_, column) => widthOf(column));
  return rows.map((row) => {
    const cells = row.map((cell, column) => cell.padEnd(widths[column] ?? 0));
    return `  ${cells.join('  ')}`.trimEnd();
  });
}

export const formatCount = (count: number) => count.toLocaleString('en-US');
export const formatPercent = (share: number) => `${(100 * share).toFixed(1)}%`;
