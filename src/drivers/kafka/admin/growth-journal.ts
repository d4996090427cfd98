/**
 * Stores the `GrowthHistory` of a topic in Kafka, where it outlives any resource. The history is JSON in the
 * commit metadata of a group that nobody joins. A broker allows 4,096 characters of metadata for each partition, so
 * longer text is split over the first partitions, and each committed offset is the number of pieces. Kafka deletes
 * these offsets when the topic is deleted.
 */
import { parseHistory, type GrowthHistory } from '../../../api/growth-history.ts';
import type { Coordinators } from '../../../kafka/coordinators.ts';
import { ErrorCode } from '../../../kafka/error-codes.ts';
import { assertNoError, onGroup } from '../../../kafka/errors.ts';
import { OffsetCommit } from '../../../kafka/protocol.ts';
import type { TopicMetadataCache } from '../../../kafka/topics.ts';
import { BrokerError } from '../../../model/broker-error.ts';
import { offsetFetcher } from './offset-fetcher.ts';

const CHARACTERS_PER_PARTITION = 4000;
/** Ten years stands for "for ever". */
const RETENTION_MS = 10 * 365 * 24 * 3600_000;

const historyGroupOf = (topic: string) => `ordered-consumer-operator.${topic}`;

export function growthJournal(coordinators: Coordinators, topics: TopicMetadataCache) {
  const fetch = offsetFetcher();

  const read = (topic: string) =>
    coordinators.with(historyGroupOf(topic), async (node) => {
      const fetched = await fetch(node, historyGroupOf(topic));
      if (fetched.errorCode === ErrorCode.GroupIdNotFound) return undefined;
      const partitions = fetched.topics.find(({ name }) => name === topic)?.partitions ?? [];
      assertNoError([fetched, ...partitions], onGroup('read the offsets of', historyGroupOf(topic), 'Describe'));
      const pieces = partitions.toSorted((a, b) => a.index - b.index);
      // Pieces beyond the count are left over from a longer history.
      const used = pieces.slice(0, pieces[0]?.offset);
      return parseHistory(used.map(({ metadata }) => metadata).join(''));
    });

  async function save(topic: string, history: GrowthHistory): Promise<void> {
    const pieces = JSON.stringify(history).match(new RegExp(`.{1,${CHARACTERS_PER_PARTITION}}`, 'gsu')) ?? [];
    if (pieces.length > (await topics.existing(topic)).partitions.length) {
      const message = `too many groups read topic "${topic}" for its growth to be recorded: use a new topic`;
      throw new BrokerError('Refused', message);
    }
    const groupId = historyGroupOf(topic);
    const partitions = pieces.map((metadata, index) => ({ index, offset: pieces.length, metadata }));
    const request = { groupId, generation: -1, memberId: '', retentionMs: RETENTION_MS };
    await coordinators.with(groupId, async (node) => {
      const response = await node.writes.send(OffsetCommit, { ...request, topics: [{ name: topic, partitions }] });
      assertNoError(response.topics[0]?.partitions ?? [], onGroup('record the growth in', groupId, 'Read'));
    });
  }

  return { read, save };
}
