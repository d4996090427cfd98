/** Formats the bytes of a record, so that two different keys or values never look the same on a terminal. */
import { isUtf8 } from 'node:buffer';
import type { RecordData } from '../model/records.ts';
import { escapeCharacter, formatCount } from './text.ts';

/**
 * Matches the characters that a terminal obeys, does not draw, or draws like a plain space. U+2800 is the blank
 * Braille pattern.
 */
const INVISIBLE = /(?! )[\p{C}\p{Z}\p{Default_Ignorable_Code_Point}\u2800]/gu;

/** The first two bits of a byte that continues a character in UTF-8 are 10. */
const continuesCharacter = (byte = 0) => byte >> 6 === 0b10;

/**
 * Text is written in quotes with JSON's escapes, and anything else in hexadecimal after `0x`. Only the first `maxBytes`
 * are shown.
 */
export function formatBytes(bytes: Buffer | null, maxBytes: number): string {
  if (!bytes) return 'null';
  const isText = isUtf8(bytes);
  let length = Math.min(bytes.length, maxBytes);
  while (isText && continuesCharacter(bytes[length])) length--;
  const start = bytes.subarray(0, length);
  const shown = isText
    ? JSON.stringify(start.toString()).replace(INVISIBLE, escapeCharacter)
    : `0x${start.toString('hex')}`;
  if (length === bytes.length) return shown;
  return `${shown} (the first ${formatCount(length)} of ${formatCount(bytes.length)} bytes)`;
}

/** A producer may set any number as the time, including one that is no date. */
export function formatTimestamp(timestamp: number): string {
  const date = new Date(timestamp);
  return timestamp < 0 || Number.isNaN(date.getTime()) ? `no valid time (${timestamp})` : date.toISOString();
}

const base64 = (bytes: Buffer | null) => bytes && bytes.toString('base64');

/** The exact bytes of a record, for `-o json`. */
export const exactBytesOf = ({ key, value, headers }: RecordData) => ({
  keyBase64: base64(key),
  headers: headers.map(([name, content]) => ({ name, valueBase64: base64(content) })),
  valueBase64: base64(value),
});
