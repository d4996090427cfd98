/** Decodes the messages of an entry, as Pulsar's admin API returns it. An entry is one message or one batch. */
import { PbfReader } from 'pbf';
import { BrokerError } from '../../../model/broker-error.ts';
import type { RecordData } from '../../../model/records.ts';
import type { HttpResponse } from '../../../net/http.ts';

/** The message's properties are its `headers`. */
export interface PulsarMessage extends RecordData {
  orderingKey: Buffer | undefined;
}

/** The numbers of the fields of `SingleMessageMetadata`, in PulsarApi.proto. */
const FIELD = { property: 1, key: 2, payloadSize: 3, keyIsBase64: 6, orderingKey: 7, valueIsNull: 9 };

interface SingleMessageMetadata {
  key?: string;
  keyIsBase64?: boolean;
  orderingKey?: Buffer;
  valueIsNull?: boolean;
  properties: [name: string, value: string][];
}

type BatchedMessageMetadata = SingleMessageMetadata & { payloadSize: number };

export const pulsarHeader = ({ headers }: HttpResponse, name: string) => headers[`x-pulsar-${name}`]?.toString();
export const isEncrypted = (entry: HttpResponse) => pulsarHeader(entry, 'is-encrypted') === 'true';
/** Of an encrypted batch, only the response's headers can be read. */
export const isReadableBatch = (entry: HttpResponse) =>
  pulsarHeader(entry, 'num-batch-message') !== undefined && !isEncrypted(entry);

function toMessage(metadata: SingleMessageMetadata, payload: Buffer): PulsarMessage {
  const { key, keyIsBase64, orderingKey, valueIsNull, properties } = metadata;
  return {
    key: key === undefined ? null : Buffer.from(key, keyIsBase64 ? 'base64' : 'utf8'),
    value: valueIsNull ? null : payload,
    headers: properties.map(([name, value]) => [name, Buffer.from(value)]),
    orderingKey,
  };
}

function readField(field: number, metadata: BatchedMessageMetadata, pbf: PbfReader): void {
  if (field === FIELD.key) metadata.key = pbf.readString();
  else if (field === FIELD.payloadSize) metadata.payloadSize = pbf.readVarint();
  else if (field === FIELD.keyIsBase64) metadata.keyIsBase64 = pbf.readBoolean();
  else if (field === FIELD.orderingKey) metadata.orderingKey = Buffer.from(pbf.readBytes());
  else if (field === FIELD.valueIsNull) metadata.valueIsNull = pbf.readBoolean();
  else if (field === FIELD.property) {
    const [name = '', value = ''] = pbf.readMessage((_, texts: string[]) => texts.push(pbf.readString()), []);
    metadata.properties.push([name, value]);
  }
}

/** An entry that is not a batch has its metadata in the response's headers. */
function singleMessage(entry: HttpResponse): PulsarMessage {
  const orderingKey = pulsarHeader(entry, 'base64-ordering-key');
  const properties = JSON.parse(pulsarHeader(entry, 'property') ?? '{}') as Record<string, string>;
  const metadata = {
    key: pulsarHeader(entry, 'partition-key'),
    keyIsBase64: pulsarHeader(entry, 'partition-key-b64-encoded') === 'true',
    orderingKey: orderingKey === undefined ? undefined : Buffer.from(orderingKey, 'base64'),
    valueIsNull: pulsarHeader(entry, 'null-value') === 'true',
    properties: Object.entries(properties),
  };
  return toMessage(metadata, entry.body);
}

/** Each message of a batch has a four-byte length, metadata of that length, and then its payload. */
function batchedMessages(body: Buffer): PulsarMessage[] {
  const messages: PulsarMessage[] = [];
  for (let position = 0; position < body.length;) {
    const end = position + 4 + body.readUInt32BE(position);
    const metadata = new PbfReader(body.subarray(position + 4, end)).readFields<BatchedMessageMetadata>(readField, {
      payloadSize: 0,
      properties: [],
    });
    position = end + metadata.payloadSize;
    messages.push(toMessage(metadata, body.subarray(end, position)));
  }
  return messages;
}

export function messagesInEntry(entry: HttpResponse, topic: string): PulsarMessage[] {
  try {
    return isReadableBatch(entry) ? batchedMessages(entry.body) : [singleMessage(entry)];
  } catch {
    throw new BrokerError('Refused', `an entry of topic "${topic}" cannot be read: check its producer`);
  }
}
