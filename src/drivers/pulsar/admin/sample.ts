/** Reads the keys of a topic's newest entries. It needs no subscription, and moves none. */
import { PbfReader } from 'pbf';
import { z } from 'zod';
import { EVENT_TYPE_HEADER } from '../../../api/names.ts';
import { BrokerError } from '../../../model/broker-error.ts';
import type { PartitionSample } from '../../../model/broker-facts.ts';
import type { Reply } from '../../../net/http.ts';
import type { AdminApi } from './http.ts';
import { pathOf, perPartition } from './topics.ts';

type Sampled = PartitionSample['records'][number];

/** Each takes a request of its own. */
const MOST_ENTRIES = 1000;
const AT_ONCE = 8;

/** The numbers of the fields of `SingleMessageMetadata`, in PulsarApi.proto. */
const FIELD = { property: 1, key: 2, payloadSize: 3, keyIsBase64: 6, orderingKey: 7 };

interface Metadata {
  key?: string;
  keyIsBase64?: boolean;
  orderingKey?: Buffer;
  eventType?: string | undefined;
  payloadSize: number;
}

/** Key_Shared goes by the ordering key where there is one. */
const sampled = ({ key, keyIsBase64, orderingKey, eventType }: Omit<Metadata, 'payloadSize'>): Sampled => ({
  key: orderingKey ?? (key === undefined ? null : Buffer.from(key, keyIsBase64 ? 'base64' : 'utf8')),
  eventType,
});

function readField(field: number, it: Metadata, pbf: PbfReader): void {
  if (field === FIELD.key) it.key = pbf.readString();
  else if (field === FIELD.payloadSize) it.payloadSize = pbf.readVarint();
  else if (field === FIELD.keyIsBase64) it.keyIsBase64 = pbf.readBoolean();
  else if (field === FIELD.orderingKey) it.orderingKey = Buffer.from(pbf.readBytes());
  else if (field === FIELD.property) {
    const [name, value] = pbf.readMessage((_, texts: string[]) => texts.push(pbf.readString()), []);
    if (name === EVENT_TYPE_HEADER) it.eventType = value;
  }
}

function recordsIn({ headers, body }: Reply): Sampled[] {
  const header = (name: string) => headers[`x-pulsar-${name}`]?.toString();
  if (header('num-batch-message') === undefined || header('is-encrypted') === 'true') {
    const orderingKey = header('base64-ordering-key');
    const properties = JSON.parse(header('property') ?? '{}') as Record<string, string | undefined>;
    return [
      sampled({
        key: header('partition-key'),
        keyIsBase64: header('partition-key-b64-encoded') === 'true',
        orderingKey: orderingKey === undefined ? undefined : Buffer.from(orderingKey, 'base64'),
        eventType: properties[EVENT_TYPE_HEADER],
      }),
    ];
  }
  const records: Sampled[] = [];
  for (let at = 0; at < body.length;) {
    const end = at + 4 + body.readUInt32BE(at);
    const metadata = new PbfReader(body.subarray(at + 4, end)).readFields<Metadata>(readField, { payloadSize: 0 });
    records.push(sampled(metadata));
    at = end + metadata.payloadSize;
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
    const entries = Math.min(numberOfEntries, Math.ceil(share * MOST_ENTRIES));
    const batches: Sampled[][] = [];
    let [newest, count] = [0, 0];
    const examine = (back: number) =>
      api.send({
        path: `${pathOf(name)}/examinemessage?initialPosition=latest&messagePosition=${back}`,
        action: `read topic "${topic}"`,
      });
    while (batches.length < entries && count < share * size) {
      const backs = Array.from(
        { length: Math.min(AT_ONCE, entries - batches.length) },
        (_, at) => batches.length + at + 1,
      );
      for (const reply of await Promise.all(backs.map(examine))) {
        newest ||= Date.parse(String(reply.headers['x-pulsar-publish-time']));
        count += batches[batches.push(parsed(reply, topic)) - 1]?.length ?? 0;
      }
    }
    const mixedBatches = batches.filter(
      (batch) => new Set(batch.map(({ key }) => key?.toString('latin1'))).size > 1,
    ).length;
    const held = Math.round((count * numberOfEntries) / Math.max(1, batches.length));
    return { held, newest, records: batches.flat(), thinned: false, mixedBatches };
  }
  return Promise.all(partitions.map(read));
}

function parsed(reply: Reply, topic: string): Sampled[] {
  try {
    return recordsIn(reply);
  } catch {
    throw new BrokerError('Refused', `an entry of topic "${topic}" cannot be read: check its producer`);
  }
}
