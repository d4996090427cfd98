/** Sends record batches to the leaders of their partitions in Produce requests. */
import { batched, missingFromResponse, perBroker } from './batch.ts';
import { Code } from './codes.ts';
import { onTopic, rejection } from './errors.ts';
import { byTopic, Produce, type Place } from './protocol.ts';
import type { TopicMetadataCache } from './topics.ts';

const MAX_BATCHES_PER_REQUEST = 32;
/** With this value of `acks`, the leader responds only once every in-sync replica has the batch. */
const ACKS_ALL = -1;
/** How long the leader may wait for the replicas. */
const REPLICATION_TIMEOUT_MS = 5000;

/** Sends one batch, and resolves to its first offset once every in-sync replica has it. */
export type Store = (partition: Place, records: Buffer) => Promise<number>;

/**
 * Batches for one broker that are sent in the same turn of the event loop share a request. The caller must wait for one
 * batch of a partition before it sends the next.
 */
export function storer(topics: TopicMetadataCache, transactionalId: string | null): Store {
  const send = perBroker((node) =>
    batched<Place & { records: Buffer }, number>(MAX_BATCHES_PER_REQUEST, async (batches) => {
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
        if (errorCode === Code.None || errorCode === Code.DuplicateSequence) return offset;
        return rejection(errorCode, onTopic('write to', topic, 'Write'), recordErrors[0]?.errorMessage ?? errorMessage);
      });
    }),
  );
  return ({ topic, index }, records) =>
    topics.withLeaders(topic, async () => send(await topics.leaderOf({ topic, index }), { topic, index, records }));
}
