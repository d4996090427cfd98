/** Runs a handler on one record, as a consumer would, with no broker. */
import { EVENT_TYPE_HEADER } from '../api/names.ts';
import { toConsumed, type Handler, type HandlerContext } from './consumer/record.ts';
import { isPermanent } from './permanent.ts';

type Content = string | Uint8Array | null;

export interface TestRecord {
  key?: Content;
  value: Content;
  headers?: Record<string, Content>;
  eventType?: string;
  topic?: string;
  partition?: number;
  offset?: number;
  timestamp?: number;
}

/** `retried` and `permanent` say what a consumer would make of the error. */
export type TestOutcome<Result> =
  { outcome: 'finished'; result: Result } | { outcome: 'retried' | 'permanent'; error: unknown };

const bytesOf = (content: Content | undefined) =>
  content === undefined || content === null ? null : Buffer.from(content);

export async function testHandler<Result>(
  handler: Handler<Result>,
  { key, value, headers, eventType, topic = 'test', partition = 0, offset = 0, timestamp = Date.now() }: TestRecord,
  { attempt = 1, signal = new AbortController().signal }: Partial<HandlerContext> = {},
): Promise<TestOutcome<Result>> {
  const allHeaders = Object.entries({ ...headers, ...(eventType !== undefined && { [EVENT_TYPE_HEADER]: eventType }) });
  const record = toConsumed(
    { topic, index: partition },
    {
      offset,
      timestamp,
      key: bytesOf(key),
      value: bytesOf(value),
      headers: Object.fromEntries(allHeaders.map(([name, content]) => [name, bytesOf(content)])),
    },
  );
  try {
    return { outcome: 'finished', result: await handler(record, { attempt, signal }) };
  } catch (error) {
    return { outcome: isPermanent(error) ? 'permanent' : 'retried', error };
  }
}
