import { EVENT_TYPE_HEADER } from '../../api/names.ts';
import type { Place } from '../../kafka/protocol.ts';
import type { StoredRecord } from '../../kafka/records/read.ts';

export interface ConsumedRecord extends StoredRecord {
  topic: string;
  partition: number;
  /** From the header `event-type`. */
  eventType: string | undefined;
}

export interface HandlerContext {
  /** Aborts when the partition is lost, or the time to drain is up. Nothing that ends after that is committed. */
  signal: AbortSignal;
  /** From 1. */
  attempt: number;
}

/** The record is finished when the result resolves, and tried again if it rejects. */
export type Handler<Result = unknown> = (record: ConsumedRecord, context: HandlerContext) => Result | Promise<Result>;

/** Wraps each attempt, as a tracer does. `next` runs the handler. */
export type AroundHandler = (record: ConsumedRecord, next: () => Promise<unknown>, context: HandlerContext) => unknown;

const copy = (bytes: Buffer | null) => bytes && Buffer.from(bytes);

/** A copy, so that one record which waits does not keep its whole fetch in memory. */
export function toConsumed(
  { topic, index }: Place,
  { offset, timestamp, key, value, headers }: StoredRecord,
): ConsumedRecord {
  const own = Object.fromEntries(Object.entries(headers).map(([name, content]) => [name, copy(content)]));
  const eventType = own[EVENT_TYPE_HEADER]?.toString();
  return { topic, partition: index, offset, timestamp, key: copy(key), value: copy(value), headers: own, eventType };
}

export const sizeOf = ({ key, value, headers }: StoredRecord) =>
  Object.values(headers).reduce(
    (sum, content) => sum + (content?.length ?? 0),
    (key?.length ?? 0) + (value?.length ?? 0),
  );
