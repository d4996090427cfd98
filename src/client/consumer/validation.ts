/**
 * An offset means nothing in another log. Before a partition is fetched from a new leader, or under a new topic id, this finds
 * out whether its position still holds, as Java's client does (KIP-320).
 */
import type { BrokerNode } from '../../kafka/cluster.ts';
import { Code } from '../../kafka/codes.ts';
import { onTopic, rejection } from '../../kafka/errors.ts';
import { byTopic, OffsetForLeaderEpoch } from '../../kafka/protocol.ts';
import type { LogIdentity } from '../../kafka/topics.ts';
import { noTopicId } from '../../model/broker-facts.ts';
import type { Connection } from '../connection.ts';
import type { Partition } from './partition.ts';

const START_OF_LOG = { offset: 0, epoch: -1 };

interface Doubt {
  topic: string;
  partition: Partition;
  identity: LogIdentity;
}

const nameOf = ({ topic, index }: Partition) => `${topic}[${index}]`;

const isAnotherTopic = (known: LogIdentity | undefined, { topicId }: LogIdentity) =>
  known !== undefined && known.topicId !== topicId && ![known.topicId, topicId].includes(noTopicId);

/** A broker that lags, or is cut off, still names a former leader. */
const isStale = ({ topicId, leaderEpoch }: LogIdentity, known: LogIdentity | undefined) =>
  topicId !== noTopicId && topicId === known?.topicId && leaderEpoch < known.leaderEpoch;

export const isSameLeadership = (one: LogIdentity | undefined, other: LogIdentity | undefined) =>
  one !== undefined && one.topicId === other?.topicId && one.leaderEpoch === other.leaderEpoch;

async function askLeader({ log }: Connection, node: BrokerNode, doubts: Doubt[]): Promise<void> {
  const topics = byTopic(doubts, ({ partition, identity }) => ({
    index: partition.index,
    leaderEpoch: identity.leaderEpoch,
    epoch: partition.next.epoch,
  }));
  const answer = await node.writes.send(OffsetForLeaderEpoch, { replicaId: -1, topics });
  const found = new Map(
    answer.topics.flatMap(({ name, partitions }) => partitions.map((it) => [`${it.index} ${name}`, it])),
  );
  for (const { topic, partition, identity } of doubts) {
    const { errorCode = Code.NotLeader, end = -1, epoch = -1 } = found.get(`${partition.index} ${topic}`) ?? {};
    if (errorCode !== Code.None) {
      const error = rejection(errorCode, onTopic('read', topic, 'Describe'));
      if (error.kind !== 'Unavailable') throw error;
    } else if (end >= partition.next.offset) {
      partition.confirm(identity);
    } else {
      // A leader that has never heard of the epoch has another log altogether.
      const divergence = end < 0 ? START_OF_LOG : { offset: end, epoch };
      log.warn(`the log of ${nameOf(partition)} was truncated: reading on from offset ${divergence.offset}`);
      partition.confirm(identity, divergence);
    }
  }
}

/** Partitions that cannot be judged yet are left as they are. */
export async function validate(connection: Connection, node: BrokerNode, partitions: Partition[]): Promise<void> {
  const doubts: Doubt[] = [];
  for (const partition of partitions) {
    const identity = connection.topics.knownIdentity(partition);
    if (!identity || isSameLeadership(partition.identity, identity)) continue;
    const { epoch } = partition.next;
    const origin = partition.origin(identity.clusterId);
    if (isStale(identity, origin)) continue;
    if (isAnotherTopic(origin, identity)) {
      connection.log.warn(`the topic of ${nameOf(partition)} was deleted and made again: reading it from the start`);
      partition.confirm(identity, START_OF_LOG);
    } else if (epoch < 0 || identity.leaderEpoch < 0 || epoch === identity.leaderEpoch) {
      partition.confirm(identity);
    } else {
      doubts.push({ topic: partition.topic, partition, identity });
    }
  }
  if (doubts.length === 0) return;
  if (await node.writes.offers(OffsetForLeaderEpoch)) await askLeader(connection, node, doubts);
  else for (const { partition, identity } of doubts) partition.confirm(identity);
}
