/** Formats the report of `kubectl ocg peek` for one topic. */
import type { PeekedPartition, PeekedRecord } from '../../model/records.ts';
import { counted } from '../../model/wording.ts';
import { formatBytes, formatTimestamp } from '../record-text.ts';
import { formatTable } from '../text.ts';

const MAX_VALUE_BYTES = 4096;
/** The limit for a key, and for the name and the value of each header. */
const MAX_FIELD_BYTES = 1024;
const MAX_HEADERS = 50;

function formatRecord(topic: string, record: PeekedRecord): string[] {
  const { partition, offset, messageId = '', timestamp, key, headers, value, caveat } = record;
  const headerRows = headers
    .slice(0, MAX_HEADERS)
    .map(([name, content]) => [Buffer.from(name), content].map((it) => formatBytes(it, MAX_FIELD_BYTES)))
    .map((pair) => ['header', pair.join(': ')]);
  if (headers.length > MAX_HEADERS) headerRows.push(['', `(the first ${MAX_HEADERS} of ${headers.length} headers)`]);
  const rows = [
    ['time', formatTimestamp(timestamp)],
    ['key', formatBytes(key, MAX_FIELD_BYTES)],
    ...headerRows,
    ['value', value ? formatBytes(value, MAX_VALUE_BYTES) : 'null (a tombstone)'],
    ...(caveat ? [['note', caveat]] : []),
  ];
  const position = offset === undefined ? `message ${messageId}` : `offset ${offset}`;
  return [`topic ${topic}, partition ${partition}, ${position}`, ...formatTable(rows)];
}

function remarksOn(topic: string, { partition, passedOver, note, error }: PeekedPartition): string[] {
  const remarks = [
    passedOver > 0 && `left out ${counted(passedOver, 'record')} that the consumer skips or has finished`,
    note,
    error && `not read: ${error}`,
  ];
  return remarks.flatMap((remark) => (remark ? `topic ${topic}, partition ${partition}: ${remark}` : []));
}

export function formatPeek(topic: string, partitions: PeekedPartition[]): string[] {
  const paragraphs = partitions
    .flatMap((it) => [...it.records.map((record) => formatRecord(topic, record)), remarksOn(topic, it)])
    .filter((lines) => lines.length > 0);
  if (paragraphs.length === 0) return [`topic ${topic}: no record waits`];
  return paragraphs.flatMap((lines, index) => (index > 0 ? ['', ...lines] : lines));
}
