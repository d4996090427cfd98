/** Gives a record its CloudEvents attributes. A record that already is a CloudEvent keeps its own. */
import { z } from 'zod';
import type { ConsumedRecord } from '../client/index.ts';

/** Kafka's CloudEvents binding puts this before an attribute's name. */
const KAFKA_PREFIX = 'ce_';
const ATTRIBUTE_HEADER = /^ce_[a-z0-9]+$/;
const REQUIRED_HEADERS = ['ce_specversion', 'ce_id', 'ce_source', 'ce_type'];
/** RFC 3339 has no later time. */
const END_OF_YEAR_9999 = Date.parse('9999-12-31T23:59:59.999Z');

const MEDIA_TYPE = /^[\w.+-]{1,127}\/[\w.+-]{1,127}( ?;[ -~]{0,255}[!-~])?$/;
/** Such a type tells every SDK that the body is a whole event, and not only its data. */
const ENVELOPE_TYPE = /^application\/cloudevents/i;
const OPAQUE_TYPE = 'application/octet-stream';

export interface CloudEventContext {
  attributes: Record<string, Buffer | string | undefined>;
  contentType: string;
  /** The names of the record's headers that have become attributes. */
  usedHeaders: Set<string>;
}

const required = z.string().min(1);
const envelopeSchema = z.object({
  id: required,
  source: required,
  type: required,
  time: z.string().optional().catch(undefined),
});

function attributesInEnvelope(value: Buffer | null): CloudEventContext['attributes'] | undefined {
  try {
    return envelopeSchema.parse(JSON.parse(String(value)));
  } catch {
    return undefined;
  }
}

const timeOf = ({ timestamp }: ConsumedRecord) =>
  timestamp >= 0 && timestamp <= END_OF_YEAR_9999 ? new Date(timestamp).toISOString() : undefined;

/** `ownEventType` is the type of a record that has no `event-type` header. */
export function cloudEventOf(record: ConsumedRecord, ownEventType: string): CloudEventContext {
  const { topic, partition, offset, timestamp, headers, eventType } = record;
  const declaredType = headers['content-type']?.toString() ?? '';
  const validType = MEDIA_TYPE.test(declaredType) ? declaredType : OPAQUE_TYPE;
  const isEnvelope = ENVELOPE_TYPE.test(validType);

  // Without `specversion` among the headers, an SDK reads the event from the body.
  const fromEnvelope = isEnvelope ? attributesInEnvelope(record.value) : undefined;
  if (fromEnvelope) return { attributes: fromEnvelope, contentType: validType, usedHeaders: new Set() };

  const contentType = isEnvelope ? OPAQUE_TYPE : validType;
  if (REQUIRED_HEADERS.every((name) => headers[name]?.length)) {
    const names = Object.keys(headers).filter((name) => ATTRIBUTE_HEADER.test(name) && headers[name]);
    const own = names.map((name) => [name.slice(KAFKA_PREFIX.length), headers[name] ?? undefined] as const);
    return {
      attributes: { time: timeOf(record), ...Object.fromEntries(own) },
      contentType,
      usedHeaders: new Set(names),
    };
  }

  const attributes = {
    specversion: '1.0',
    // A recreated topic or a truncated log uses its offsets again. The timestamp tells those records from the old ones.
    id: `${topic}:${partition}:${offset}:${timestamp}`,
    source: `/topics/${topic}`,
    type: eventType === undefined || eventType === '' ? ownEventType : eventType,
    time: timeOf(record),
  };
  return { attributes, contentType, usedHeaders: new Set() };
}
