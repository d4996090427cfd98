/**
 * The types that a handler works with, and the conversion of a fetched record into the record that the handler gets.
 */
import { EVENT_TYPE_HEADER } from '../../api/names.ts';
import type { TopicPartition } from '../../kafka/protocol.ts';
import type { StoredRecord } from '../../kafka/records/read.ts';

export interface ConsumedRecord extends StoredRecord {
  topic: string;
  partition: number;
  /** The value of the header `event-type`. */
  eventType: string | undefined;
}

export interface HandlerContext {
  /**
   * Aborts when the partition is lost, or when the drain timeout has passed. A record that finishes after that is not
   * committed.
   */
  signal: AbortSignal;
  /** The number of this attempt, starting at 1. */
  attempt: number;
}

/** The record is finished when the result resolves, and tried again if it rejects. */
export type Handler<Result = unknown> = (record: ConsumedRecord, context: HandlerContext) => Result | Promise<Result>;

/** A hook that wraps each attempt, for example to trace it. Calling `next` runs the handler. */
export type AroundHandler = (record: ConsumedRecord, next: () => Promise<unknown>, context: HandlerContext) => unknown;

const copy = (bytes: Buffer | null) => bytes && Buffer.from(bytes);

/** The bytes are copied, so that one waiting record does not keep its whole fetch response in memory. */
export function toConsumed(
  { topic, index }: TopicPartition,
  { offset, timestamp, key, value, headers, shadowedHeaders }: StoredRecord,
): ConsumedRecord {
  const copiedHeaders = Object.fromEntries(Object.entries(headers).map(([name, content]) => [name, copy(content)]));
  const eventType = copiedHeaders[EVENT_TYPE_HEADER]?.toString();
  return {
    topic,
    partition: index,
    offset,
    timestamp,
    key: copy(key),
    value: copy(value),
    headers: copiedHeaders,
    eventType,
    ...(shadowedHeaders && { shadowedHeaders: shadowedHeaders.map(([name, content]) => [name, copy(content)]) }),
  };
}

export const sizeOf = ({ key, value, headers, shadowedHeaders = [] }: StoredRecord) =>
  [...Object.entries(headers), ...shadowedHeaders].reduce(
    (sum, [, content]) => sum + (content?.length ?? 0),
    (key?.length ?? 0) + (value?.length ?? 0),
  );
