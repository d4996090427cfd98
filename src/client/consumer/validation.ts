/**
 * Detects log truncation and recreated topics, because an offset means nothing in another log. Before a partition is
 * fetched from a new leader or under a new topic id, its position is validated, as in Java's client (KIP-320).
 */
import type { BrokerNode } from '../../kafka/cluster.ts';
import { ErrorCode } from '../../kafka/error-codes.ts';
import { errorForCode, onTopic } from '../../kafka/errors.ts';
import { byTopic, OffsetForLeaderEpoch } from '../../kafka/protocol.ts';
import type { LogIdentity } from '../../kafka/topics.ts';
import { noTopicId } from '../../model/broker-facts.ts';
import type { ClientConnection } from '../connection.ts';
import type { AssignedPartition } from './partition.ts';

const START_OF_LOG = { offset: 0, epoch: -1 };

/** A partition whose position only its leader can validate. */
interface PendingValidation {
  topic: string;
  partition: AssignedPartition;
  identity: LogIdentity;
}

const nameOf = ({ topic, index }: AssignedPartition) => `${topic}[${index}]`;

const isRecreatedTopic = (known: LogIdentity | undefined, { topicId }: LogIdentity) =>
  known !== undefined && known.topicId !== topicId && ![known.topicId, topicId].includes(noTopicId);

/** Whether the metadata is out of date. A broker that lags or is cut off still names a former leader. */
const isStale = ({ topicId, leaderEpoch }: LogIdentity, known: LogIdentity | undefined) =>
  topicId !== noTopicId && topicId === known?.topicId && leaderEpoch < known.leaderEpoch;

export const isSameLeadership = (one: LogIdentity | undefined, other: LogIdentity | undefined) =>
  one !== undefined && one.topicId === other?.topicId && one.leaderEpoch === other.leaderEpoch;

async function askLeader({ log }: ClientConnection, node: BrokerNode, pending: PendingValidation[]): Promise<void> {
  const topics = byTopic(pending, ({ partition, identity }) => ({
    index: partition.index,
    leaderEpoch: identity.leaderEpoch,
    epoch: partition.next.epoch,
  }));
  const answer = await node.writes.send(OffsetForLeaderEpoch, { replicaId: -1, topics });
  const found = new Map(
    answer.topics.flatMap(({ name, partitions }) => partitions.map((it) => [`${it.index} ${name}`, it])),
  );
  for (const { topic, partition, identity } of pending) {
    const { errorCode = ErrorCode.NotLeader, end = -1, epoch = -1 } = found.get(`${partition.index} ${topic}`) ?? {};
    if (errorCode !== ErrorCode.None) {
      const error = errorForCode(errorCode, onTopic('read', topic, 'Describe'));
      if (error.kind !== 'Unavailable') throw error;
    } else if (end >= partition.next.offset) {
      partition.confirm(identity);
    } else {
      // A leader that does not know the epoch has an entirely different log.
      const divergence = end < 0 ? START_OF_LOG : { offset: end, epoch };
      log.warn(`the log of ${nameOf(partition)} was truncated: continuing from offset ${divergence.offset}`);
      partition.confirm(identity, divergence);
    }
  }
}

/** Validates the positions of the partitions. A partition that cannot be validated yet is left unchanged. */
export async function validate(
  connection: ClientConnection,
  node: BrokerNode,
  partitions: AssignedPartition[],
): Promise<void> {
  const pending: PendingValidation[] = [];
  for (const partition of partitions) {
    const identity = connection.topics.knownIdentity(partition);
    if (!identity || isSameLeadership(partition.identity, identity)) continue;
    const { epoch } = partition.next;
    const origin = partition.origin(identity.clusterId);
    if (isStale(identity, origin)) continue;
    if (isRecreatedTopic(origin, identity)) {
      connection.log.warn(`the topic of ${nameOf(partition)} was deleted and recreated: reading it from the start`);
      partition.confirm(identity, START_OF_LOG);
    } else if (epoch < 0 || identity.leaderEpoch < 0 || epoch === identity.leaderEpoch) {
      partition.confirm(identity);
    } else {
      pending.push({ topic: partition.topic, partition, identity });
    }
  }
  if (pending.length === 0) return;
  if (await node.writes.offers(OffsetForLeaderEpoch)) await askLeader(connection, node, pending);
  else for (const { partition, identity } of pending) partition.confirm(identity);
}
