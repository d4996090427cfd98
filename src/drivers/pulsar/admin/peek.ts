/** Reads the messages that a subscription has not acknowledged. It attaches no consumer and moves no cursor. */
import { BrokerError } from '../../../model/broker-error.ts';
import {
  eventTypeHeaderOf,
  MAX_PEEK_MEBIBYTES,
  PEEK_LIMIT_NOTE,
  type PeekedPartition,
  type PeekedRecord,
  type PeekRequest,
} from '../../../model/records.ts';
import type { HttpResponse } from '../../../net/http.ts';
import { isEncrypted, isReadableBatch, messagesInEntry, pulsarHeader } from './entries.ts';
import type { AdminApi } from './http.ts';
import { statsOf, subscriptionPath, type PartitionStats } from './topics.ts';

/** The most entries that are read from a partition, since each entry takes a request of its own. */
const MAX_ENTRIES = 1000;

function caveatOf(entry: HttpResponse): string | undefined {
  if (isEncrypted(entry)) return 'the value is encrypted, and may be a whole batch';
  const isChunk = pulsarHeader(entry, 'property-total-chunks') !== undefined;
  return isChunk ? 'the value is one chunk of a larger message' : undefined;
}

/** A consumer receives neither the broker's own markers nor the messages of an aborted transaction. */
const isHidden = (entry: HttpResponse) =>
  pulsarHeader(entry, 'marker-type') !== undefined || pulsarHeader(entry, 'txn-aborted') === 'true';

function recordsOfEntry(entry: HttpResponse, topic: string, partition: number): PeekedRecord[] {
  if (isHidden(entry)) return [];
  const entryId = pulsarHeader(entry, 'message-id') ?? '';
  const published = Date.parse(pulsarHeader(entry, 'publish-time') ?? '');
  return messagesInEntry(entry, topic).map(({ key, value, headers }, index) => ({
    partition,
    messageId: isReadableBatch(entry) ? `${entryId}:${index}` : entryId,
    timestamp: Number.isNaN(published) ? -1 : published,
    key,
    value,
    headers,
    caveat: caveatOf(entry),
  }));
}

/** A partition that cannot be read does not fail the others. */
export async function peek(api: AdminApi, request: PeekRequest): Promise<PeekedPartition[]> {
  const { topic, groupId, count, skips } = request;
  if (request.offset !== undefined) {
    throw new BrokerError('Refused', 'Pulsar has no offsets: leave out --offset, and use --count to see more messages');
  }
  let readBytes = 0;

  /** Adds the records to `result`. If it stops early, it resolves to the reason. */
  async function collect(result: PeekedPartition, { name, subscriptions }: PartitionStats) {
    const backlog = subscriptions.get(groupId)?.msgBacklog;
    // Pulsar would create a missing subscription in order to peek at it.
    if (backlog === undefined) return `subscription "${groupId}" does not exist: run kubectl ocg status to see why`;
    for (let position = 1; position <= backlog && result.records.length < count; position++) {
      if (position > MAX_ENTRIES) return `reading stopped at the limit of ${MAX_ENTRIES} entries`;
      if (readBytes >= MAX_PEEK_MEBIBYTES * 2 ** 20) return PEEK_LIMIT_NOTE;
      const path = `${subscriptionPath(name, groupId)}/position/${position}`;
      const entry = await api.send({ path, action: `read topic "${topic}"`, accepts: [404] });
      // The consumers have shortened the backlog in the meantime.
      if (entry.status === 404) break;
      if (pulsarHeader(entry, 'txn-uncommitted') === 'true') return 'an open transaction hides the later messages';
      readBytes += entry.body.length;
      for (const record of recordsOfEntry(entry, topic, result.partition)) {
        if (result.records.length >= count) break;
        if (skips(eventTypeHeaderOf(record))) result.passedOver++;
        else result.records.push(record);
      }
    }
    return undefined;
  }

  async function read([partition, stats]: [number, PartitionStats]): Promise<PeekedPartition> {
    const result: PeekedPartition = { partition, records: [], passedOver: 0 };
    try {
      const note = await collect(result, stats);
      return { ...result, note };
    } catch (error) {
      if (!(error instanceof BrokerError)) throw error;
      return { ...result, error: error.message };
    }
  }

  const partitions = [...(await statsOf(api, topic)).entries()];
  return Promise.all(partitions.filter(([index]) => index === (request.partition ?? index)).map(read));
}
