/**
 * What we say when Kafka says no. Each message gives the fact and the cure. Messages go into status, where
 * each change is a write, so none holds a time, a counter or bytes from a server that is not Kafka.
 */
import { BrokerError } from '../model/broker-error.ts';
import { Code } from './codes.ts';

type Meaning = [kind: BrokerError['kind'], fact: string, cure: string];

const wait = 'wait, and check the brokers if it lasts';
const notYetKnown: Meaning = ['Unavailable', 'not every broker knows the topic yet', wait];
const noLeader: Meaning = ['Unavailable', 'a partition has no leader', wait];
const noCoordinator: Meaning = [
  'Unavailable',
  'there is no coordinator',
  'wait, and if it lasts check that as many brokers run as offsets.topic.replication.factor and transaction.state.log.replication.factor ask for',
];
const hasMembers: Meaning = ['Refused', 'the group has members', 'stop them first'];

const tooFewInSync: Meaning = ['Unavailable', 'too few replicas are in sync', wait];
const tooLarge: Meaning = [
  'Refused',
  'a record is too large',
  "make it smaller, or raise the topic's max.message.bytes",
];
const fenced: Meaning = ['Refused', 'the transaction has timed out, or another process has its id', 'begin again'];

const meanings: Record<number, Meaning> = {
  [Code.UnknownServerError]: ['Unavailable', 'the broker failed', "see the broker's log"],
  [Code.UnknownTopicOrPartition]: notYetKnown,
  [Code.LeaderNotAvailable]: noLeader,
  [Code.NotLeader]: noLeader,
  [Code.ReplicaNotAvailable]: noLeader,
  [Code.RequestTimedOut]: ['Unavailable', 'the cluster did not finish in time', wait],
  [Code.BrokerNotAvailable]: ['Unavailable', 'a broker is away', wait],
  [Code.NotController]: ['Unavailable', 'the cluster is electing a controller', wait],
  [Code.StorageError]: ['Unavailable', "a broker's disk has failed", "see the broker's log"],
  [Code.ThrottlingQuotaExceeded]: ['Unavailable', 'a quota is used up', 'wait, or raise controller_mutation_rate'],
  [Code.CoordinatorLoading]: noCoordinator,
  [Code.CoordinatorNotAvailable]: noCoordinator,
  [Code.NotCoordinator]: noCoordinator,
  [Code.IllegalGeneration]: hasMembers,
  [Code.UnknownMember]: hasMembers,
  [Code.RebalanceInProgress]: hasMembers,
  [Code.StaleMemberEpoch]: hasMembers,
  [Code.FencedLeaderEpoch]: noLeader,
  [Code.UnknownLeaderEpoch]: noLeader,
  [Code.UnknownTopicId]: notYetKnown,
  [Code.InconsistentTopicId]: notYetKnown,
  [Code.UnsupportedCompressionType]: [
    'Refused',
    "the broker's protocol is too old for zstd",
    'use another compression',
  ],
  [Code.OffsetNotAvailable]: noLeader,
  [Code.NetworkException]: ['Unavailable', 'the brokers cannot reach each other', wait],
  [Code.NotEnoughReplicas]: tooFewInSync,
  [Code.NotEnoughReplicasAfterAppend]: tooFewInSync,
  [Code.MessageTooLarge]: tooLarge,
  [Code.RecordListTooLarge]: tooLarge,
  [Code.InvalidRecord]: ['Refused', 'a record is invalid', 'correct it'],
  [Code.InvalidTimestamp]: ['Refused', "a record's time is out of the topic's range", 'correct it, or the clock'],
  [Code.ConcurrentTransactions]: ['Unavailable', 'the last transaction is still ending', wait],
  [Code.UnstableOffsetCommit]: ['Unavailable', "a transaction on the group's offsets is still open", wait],
  [Code.InvalidProducerEpoch]: fenced,
  [Code.ProducerFenced]: fenced,
  [Code.InvalidTransactionTimeout]: [
    'Refused',
    'the broker allows only short transactions',
    'raise transaction.max.timeout.ms to its default, 900000',
  ],
  [Code.FencedInstanceId]: ['Refused', 'another process has joined with this instance id', 'let this one end'],
  [Code.InvalidSessionTimeout]: ['Refused', 'the broker does not allow the session timeout', 'change it'],
  [Code.InconsistentGroupProtocol]: ['Refused', "the group's other members use another assignor", 'stop them first'],
  [Code.InvalidTopic]: ['Refused', 'the name is not allowed', 'choose another'],
  [Code.InvalidGroupId]: ['Refused', 'the group id is not allowed', 'choose another'],
  [Code.GroupIdNotFound]: ['Refused', 'the id belongs to another kind of group', 'choose another'],
  [Code.InvalidPartitions]: ['Refused', 'the partition count is not allowed', 'correct partitions'],
  [Code.InvalidReplicationFactor]: [
    'Refused',
    'too few brokers are available',
    'lower replicationFactor, or add brokers',
  ],
  [Code.InvalidReplicaAssignment]: ['Unavailable', 'a broker that it needs is away', wait],
  [Code.ReassignmentInProgress]: ['Unavailable', 'its replicas are being moved', 'wait'],
  [Code.InvalidConfig]: ['Refused', 'the config is invalid', 'correct the key or its value'],
  [Code.InvalidRequest]: ['Refused', 'the broker calls the request invalid', 'correct what it names'],
  [Code.PolicyViolation]: ['Refused', "the cluster's policy forbids it", 'change the request, or the policy'],
};

/** What was being tried, for the message. */
export interface Attempt {
  /** Follows "cannot". */
  action: string;
  /** The ACL that it needs on a topic, such as `Describe on topic "logins"`. */
  topicAcl?: string;
  groupAcl?: string;
  clusterAcl?: string;
  transactionAcl?: string;
}

export const onTopic = (verb: string, topic: string, operation: string): Attempt => ({
  action: `${verb} topic "${topic}"`,
  topicAcl: `${operation} on topic "${topic}"`,
});

export const onGroup = (verb: string, group: string, operation: string): Attempt => ({
  action: `${verb} group "${group}"`,
  groupAcl: `${operation} on group "${group}"`,
  topicAcl: `${operation} on the group's topics`,
});

export const onCluster = (action: string, operation: string): Attempt => ({
  action,
  clusterAcl: `${operation} on the cluster`,
});

export const onTransaction = (id: string): Attempt => ({
  action: `use transactional id "${id}"`,
  transactionAcl: `Write on transactional id "${id}"`,
});

function missingAcl(code: number, { topicAcl, groupAcl, clusterAcl, transactionAcl }: Attempt): string | undefined {
  if (code === Code.TransactionalIdAuthorizationFailed) return transactionAcl;
  if (code === Code.GroupAuthorizationFailed) return groupAcl;
  if (code === Code.ClusterAuthorizationFailed) return clusterAcl ?? topicAcl;
  return code === Code.TopicAuthorizationFailed ? topicAcl : undefined;
}

export const isAboutMembers = (code: number) => meanings[code] === hasMembers;

class Rejection extends BrokerError {
  code = 0;
}

export const hasCode = (error: unknown, ...codes: number[]) => error instanceof Rejection && codes.includes(error.code);

export function assertNoError(results: { errorCode: number }[], attempt: Attempt): void {
  const failed = results.find(({ errorCode }) => errorCode !== Code.None);
  if (failed) throw rejection(failed.errorCode, attempt);
}

/** The error for a code in an answer. `text` is the broker's own explanation. */
export function rejection(code: number, attempt: Attempt, text = ''): BrokerError {
  const acl = missingAcl(code, attempt);
  if (acl) return new BrokerError('Denied', `cannot ${attempt.action}: grant its Kafka user the ACL ${acl}`);
  const [kind, fact, cure] = meanings[code] ?? ['Refused', `the broker gave error ${code}`, "see the broker's log"];
  // The text of a passing state tends to hold timings and epochs.
  const quote =
    kind === 'Refused'
      ? text
          .replace(/[\s\p{Cc}]+/gu, ' ')
          .slice(0, 400)
          .trim()
      : '';
  const message = `cannot ${attempt.action}: ${fact}${quote && ` (Kafka says: ${quote})`}: ${cure}`;
  return Object.assign(new Rejection(kind, message), { code });
}
