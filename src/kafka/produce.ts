import { batched, leftOut, perNode } from './batch.ts';
import { Code } from './codes.ts';
import { onTopic, rejection } from './errors.ts';
import { byTopic, Produce, type Place } from './protocol.ts';
import type { TopicMetadataCache } from './topics.ts';

/** Sends one batch, and resolves to its first offset once every in-sync replica has it. */
export type Store = (place: Place, records: Buffer) => Promise<number>;

/** Batches of one tick share a request. A caller must wait for one batch of a partition before it sends the next. */
export function storer(topics: TopicMetadataCache, transactionalId: string | null): Store {
  const send = perNode((node) =>
    batched<Place & { records: Buffer }, number>(32, async (batches) => {
      const request = { transactionalId, acks: -1, timeoutMs: 5000, topics: byTopic(batches, (it) => it) };
      const answer = await node.writes.send(Produce, request);
      return batches.map(({ topic, index }) => {
        const result = answer.topics.find(({ name }) => name === topic)?.partitions.find((it) => it.index === index);
        if (!result) return leftOut(topic);
        const { errorCode, errorMessage, recordErrors, offset } = result;
        if (errorCode === Code.None || errorCode === Code.DuplicateSequence) return offset;
        return rejection(errorCode, onTopic('write to', topic, 'Write'), recordErrors[0]?.errorMessage ?? errorMessage);
      });
    }),
  );
  return ({ topic, index }, records) =>
    topics.withLeaders(topic, async () => send(await topics.leaderOf({ topic, index }), { topic, index, records }));
}
