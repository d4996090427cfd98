/** Samples the keys of a Pulsar topic's newest entries. It needs no subscription and moves no cursor. */
import { PbfReader } from 'pbf';
import { z } from 'zod';
import { EVENT_TYPE_HEADER } from '../../../api/names.ts';
import { BrokerError } from '../../../model/broker-error.ts';
import type { PartitionSample } from '../../../model/broker-facts.ts';
import type { HttpResponse } from '../../../net/http.ts';
import type { AdminApi } from './http.ts';
import { perPartition, topicPath } from './topics.ts';

type SampledMessage = PartitionSample['records'][number];

/** The most entries that are read from a topic, since each entry takes a request of its own. */
const MAX_ENTRIES = 1000;
const MAX_CONCURRENT_READS = 8;

/** The numbers of the fields of `SingleMessageMetadata`, in PulsarApi.proto. */
const FIELD = { property: 1, key: 2, payloadSize: 3, keyIsBase64: 6, orderingKey: 7 };

interface SingleMessageMetadata {
  key?: string;
  keyIsBase64?: boolean;
  orderingKey?: Buffer;
  eventType?: string | undefined;
  payloadSize: number;
}

/** Key_Shared routes a message by its ordering key if it has one, and otherwise by its key. */
function toSampledMessage({
  key,
  keyIsBase64,
  orderingKey,
  eventType,
}: Omit<SingleMessageMetadata, 'payloadSize'>): SampledMessage {
  if (orderingKey) return { key: orderingKey, eventType };
  if (key === undefined) return { key: null, eventType };
  return { key: Buffer.from(key, keyIsBase64 ? 'base64' : 'utf8'), eventType };
}

function readField(field: number, metadata: SingleMessageMetadata, pbf: PbfReader): void {
  if (field === FIELD.key) metadata.key = pbf.readString();
  else if (field === FIELD.payloadSize) metadata.payloadSize = pbf.readVarint();
  else if (field === FIELD.keyIsBase64) metadata.keyIsBase64 = pbf.readBoolean();
  else if (field === FIELD.orderingKey) metadata.orderingKey = Buffer.from(pbf.readBytes());
  else if (field === FIELD.property) {
    const [name, value] = pbf.readMessage((_, texts: string[]) => texts.push(pbf.readString()), []);
    if (name === EVENT_TYPE_HEADER) metadata.eventType = value;
  }
}

function messagesInEntry({ headers, body }: HttpResponse): SampledMessage[] {
  const header = (name: string) => headers[`x-pulsar-${name}`]?.toString();
  // An entry that is not a batch has its metadata in the headers. Of an encrypted batch, only the headers can be read.
  if (header('num-batch-message') === undefined || header('is-encrypted') === 'true') {
    const orderingKey = header('base64-ordering-key');
    const properties = JSON.parse(header('property') ?? '{}') as Record<string, string | undefined>;
    return [
      toSampledMessage({
        key: header('partition-key'),
        keyIsBase64: header('partition-key-b64-encoded') === 'true',
        orderingKey: orderingKey === undefined ? undefined : Buffer.from(orderingKey, 'base64'),
        eventType: properties[EVENT_TYPE_HEADER],
      }),
    ];
  }
  // Each message of a batch has a four-byte length, metadata of that length, and then its payload.
  const records: SampledMessage[] = [];
  for (let position = 0; position < body.length;) {
    const end = position + 4 + body.readUInt32BE(position);
    const metadata = new PbfReader(body.subarray(position + 4, end)).readFields<SingleMessageMetadata>(readField, {
      payloadSize: 0,
    });
    records.push(toSampledMessage(metadata));
    position = end + metadata.payloadSize;
  }
  return records;
}

export async function sample(api: AdminApi, topic: string, size: number): Promise<PartitionSample[]> {
  const partitions = await perPartition(api, topic, 'internalStats', z.object({ numberOfEntries: z.number() }), {
    numberOfEntries: 0,
  });
  const total = partitions.reduce((sum, { numberOfEntries }) => sum + numberOfEntries, 0);

  async function read({ name, numberOfEntries }: (typeof partitions)[number]): Promise<PartitionSample> {
    const share = numberOfEntries / Math.max(1, total);
    const entries = Math.min(numberOfEntries, Math.ceil(share * MAX_ENTRIES));
    const batches: SampledMessage[][] = [];
    let newest = 0;
    let count = 0;
    const examine = (positionFromEnd: number) =>
      api.send({
        path: `${topicPath(name)}/examinemessage?initialPosition=latest&messagePosition=${positionFromEnd}`,
        action: `read topic "${topic}"`,
      });
    while (batches.length < entries && count < share * size) {
      const length = Math.min(MAX_CONCURRENT_READS, entries - batches.length);
      // The newest entry is at position 1.
      const positions = Array.from({ length }, (_, index) => batches.length + index + 1);
      for (const response of await Promise.all(positions.map(examine))) {
        newest ||= Date.parse(String(response.headers['x-pulsar-publish-time']));
        const batch = parseEntry(response, topic);
        batches.push(batch);
        count += batch.length;
      }
    }
    const mixedBatches = batches.filter(
      (batch) => new Set(batch.map(({ key }) => key?.toString('latin1'))).size > 1,
    ).length;
    const estimatedMessages = Math.round((count * numberOfEntries) / Math.max(1, batches.length));
    return { totalRecords: estimatedMessages, newest, records: batches.flat(), hasCompactionGaps: false, mixedBatches };
  }
  return Promise.all(partitions.map(read));
}

function parseEntry(response: HttpResponse, topic: string): SampledMessage[] {
  try {
    return messagesInEntry(response);
  } catch {
    throw new BrokerError('Refused', `an entry of topic "${topic}" cannot be read: check its producer`);
  }
}
