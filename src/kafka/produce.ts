/** Sends record batches to the leaders of their partitions in Produce requests. */
import { ErrorCode } from './error-codes.ts';
import { errorForCode, onTopic } from './errors.ts';
import { byTopic, Produce, type TopicPartition } from './protocol.ts';
import { batched, missingFromResponse, perBroker } from './request-batching.ts';
import type { TopicMetadataCache } from './topics.ts';

const MAX_BATCHES_PER_REQUEST = 32;
/** With this value of `acks`, the leader responds only once every in-sync replica has the batch. */
const ACKS_ALL = -1;
/** How long the leader may wait for the replicas. */
const REPLICATION_TIMEOUT_MS = 5000;

/** Sends one batch, and resolves to its first offset once every in-sync replica has it. */
export type ProduceBatch = (partition: TopicPartition, records: Buffer) => Promise<number>;

/**
 * Batches for one broker that are sent in the same turn of the event loop share a request. The caller must wait for one
 * batch of a partition before it sends the next.
 */
export function batchProducer(topics: TopicMetadataCache, transactionalId: string | null): ProduceBatch {
  const send = perBroker((node) =>
    batched<TopicPartition & { records: Buffer }, number>(MAX_BATCHES_PER_REQUEST, async (batches) => {
      const request = {
        transactionalId,
        acks: ACKS_ALL,
        timeoutMs: REPLICATION_TIMEOUT_MS,
        topics: byTopic(batches, (batch) => batch),
      };
      const response = await node.writes.send(Produce, request);
      return batches.map(({ topic, index }) => {
        const result = response.topics.find(({ name }) => name === topic)?.partitions.find((it) => it.index === index);
        if (!result) return missingFromResponse(topic);
        const { errorCode, errorMessage, recordErrors, offset } = result;
        if (errorCode === ErrorCode.None || errorCode === ErrorCode.DuplicateSequence) return offset;
        return errorForCode(
          errorCode,
          onTopic('write to', topic, 'Write'),
          recordErrors[0]?.errorMessage ?? errorMessage,
        );
      });
    }),
  );
  return ({ topic, index }, records) =>
    topics.withLeaders(topic, async () => send(await topics.leaderOf({ topic, index }), { topic, index, records }));
}
