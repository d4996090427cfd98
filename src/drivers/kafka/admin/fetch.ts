/** Sends a single Fetch for one partition, for the operator's own scans and samples. */
import { ErrorCode } from '../../../kafka/error-codes.ts';
import { errorForCode, onTopic } from '../../../kafka/errors.ts';
import { Fetch, fetchRequest } from '../../../kafka/protocol.ts';
import type { FetchedPartition } from '../../../kafka/records/batches.ts';
import type { TopicMetadataCache } from '../../../kafka/topics.ts';
import { BrokerError } from '../../../model/broker-error.ts';

/**
 * Reads without joining a group. A broker sends the first batch whole, even if it is larger than `maxBytes`.
 */
export type FetchOnce = (topic: string, index: number, offset: number, maxBytes: number) => Promise<FetchedPartition>;

/** By default it reads at `read_committed`, so it never reads past an open transaction. */
export function fetcher(topics: TopicMetadataCache, committed = true): FetchOnce {
  const fetch: FetchOnce = async (topic, index, offset, maxBytes) => {
    const node = await topics.leaderOf({ topic, index });
    const request = fetchRequest([{ topic, index, offset }], { maxBytes, maxWaitMs: 0, committed });
    // It uses the connection for writes, so that a cold disk or a fetch quota does not delay the reads that measure
    // lag.
    const fetched = (await node.writes.send(Fetch, request)).topics[0]?.partitions[0];
    if (!fetched) throw new BrokerError('Unavailable', `Kafka sent nothing for topic "${topic}"`);
    if (fetched.errorCode !== ErrorCode.None) throw errorForCode(fetched.errorCode, onTopic('read', topic, 'Read'));
    return fetched;
  };
  return (topic, ...rest) => topics.withLeaders(topic, () => fetch(topic, ...rest));
}
