/** Whole records as the plugin reads and writes them, for `kubectl ocg peek` and `kubectl ocg redrive`. */
import { EVENT_TYPE_HEADER } from '../api/names.ts';

export interface RecordData {
  key: Buffer | null;
  value: Buffer | null;
  /** In their stored order. A name may be repeated. */
  headers: [name: string, value: Buffer | null][];
}

/** A record of a broker that has offsets. */
export interface LogRecord extends RecordData {
  partition: number;
  offset: number;
  /** Milliseconds since 1970, or -1 if the record has no time. */
  timestamp: number;
}

export interface PeekedRecord extends Omit<LogRecord, 'offset'> {
  /** A record has either an offset or a message id, depending on the broker. */
  offset?: number;
  messageId?: string;
  /** Says so if the bytes are not what a consumer receives, as when they are encrypted. */
  caveat?: string | undefined;
}

export interface PeekRequest {
  groupId: string;
  topic: string;
  /** If this is absent, every partition is read. */
  partition?: number | undefined;
  /** Reads every record from this offset on, instead of the records that wait for the group. */
  offset?: number | undefined;
  /** The most records to return from each partition. */
  count: number;
  readCommitted: boolean;
  /** Whether the group's consumers skip the records that have this value in their `event-type` header. */
  skips: (eventType: string | undefined) => boolean;
}

export interface PeekedPartition {
  partition: number;
  records: PeekedRecord[];
  /** How many records were left out because the consumers skip them, or have already finished them. */
  passedOver: number;
  /** Why there are fewer records than were asked for, unless that is simply the end of the partition. */
  note?: string;
  /** Why the partition could not be read to the end of the request. */
  error?: string;
}

/** A peek keeps at most this much of a topic's records, and reads at most this much of each partition. */
export const MAX_PEEK_MEBIBYTES = 64;
export const PEEK_LIMIT_NOTE = `reading stopped at the limit of ${MAX_PEEK_MEBIBYTES} MiB`;

/** Names one stream of redrives: those of one consumer group from one dead-letter topic. */
export interface RedriveSource {
  groupId: string;
  deadLetterTopic: string;
}

export interface RedriveBatch extends RedriveSource {
  /** The records to write, in order. */
  records: (RecordData & { topic: string; partition: number })[];
  /** The progress from which the records were read, by partition of the dead-letter topic. */
  from: (number | undefined)[];
  /** The progress once they are written. */
  to: (number | undefined)[];
}

/** If the header is repeated, this is its last value, which is the one that the Node library uses. */
export const headerText = ({ headers }: RecordData, name: string) =>
  headers.findLast(([it]) => it === name)?.[1]?.toString();

export const eventTypeHeaderOf = (record: RecordData) => headerText(record, EVENT_TYPE_HEADER);

export const recordBytes = ({ key, value, headers }: RecordData) =>
  headers.reduce(
    (sum, [name, content]) => sum + name.length + (content?.length ?? 0),
    (key?.length ?? 0) + (value?.length ?? 0),
  );
