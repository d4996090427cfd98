/** Samples the keys of a Pulsar topic's newest entries. It needs no subscription and moves no cursor. */
import { z } from 'zod';
import type { PartitionSample } from '../../../model/broker-facts.ts';
import { eventTypeHeaderOf } from '../../../model/records.ts';
import { messagesInEntry, type PulsarMessage } from './entries.ts';
import type { AdminApi } from './http.ts';
import { perPartition, topicPath } from './topics.ts';

type SampledMessage = PartitionSample['records'][number];

/** The most entries that are read from a topic, since each entry takes a request of its own. */
const MAX_ENTRIES = 1000;
const MAX_CONCURRENT_READS = 8;

/** Key_Shared routes a message by its ordering key if it has one, and otherwise by its key. */
const toSampledMessage = (message: PulsarMessage): SampledMessage => ({
  key: message.orderingKey ?? message.key,
  eventType: eventTypeHeaderOf(message),
});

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
        const batch = messagesInEntry(response, topic).map(toSampledMessage);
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
