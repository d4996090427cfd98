/**
 * What we say when Kafka says no, or nothing. Each message gives the fact and the cure. Messages go into status, where
 * each change is a write, so none holds a time, a counter or bytes from a server that is not Kafka.
 */
import { BrokerError } from '../broker.ts';
import type { EndReason } from './socket.ts';

export const Code = {
  None: 0,
  UnknownServerError: -1,
  UnknownTopicOrPartition: 3,
  LeaderNotAvailable: 5,
  NotLeader: 6,
  RequestTimedOut: 7,
  BrokerNotAvailable: 8,
  ReplicaNotAvailable: 9,
  CoordinatorLoading: 14,
  CoordinatorNotAvailable: 15,
  NotCoordinator: 16,
  InvalidTopic: 17,
  IllegalGeneration: 22,
  InvalidGroupId: 24,
  UnknownMember: 25,
  RebalanceInProgress: 27,
  TopicAuthorizationFailed: 29,
  GroupAuthorizationFailed: 30,
  ClusterAuthorizationFailed: 31,
  IllegalSaslState: 34,
  UnsupportedVersion: 35,
  TopicAlreadyExists: 36,
  InvalidPartitions: 37,
  InvalidReplicationFactor: 38,
  InvalidReplicaAssignment: 39,
  InvalidConfig: 40,
  NotController: 41,
  InvalidRequest: 42,
  PolicyViolation: 44,
  StorageError: 56,
  ReassignmentInProgress: 60,
  GroupIdNotFound: 69,
  FencedInstanceId: 82,
  ThrottlingQuotaExceeded: 89,
  StaleMemberEpoch: 113,
} as const;

type Meaning = [kind: BrokerError['kind'], fact: string, cure: string];

const wait = 'wait, and check the brokers if it lasts';
const noLeader: Meaning = ['Unavailable', 'a partition has no leader', wait];
const noCoordinator: Meaning = [
  'Unavailable',
  'the group has no coordinator',
  'wait, and if it lasts check that as many brokers run as offsets.topic.replication.factor asks for',
];
const hasMembers: Meaning = ['Refused', 'the group has members', 'stop them first'];

const meanings: Record<number, Meaning> = {
  [Code.UnknownServerError]: ['Unavailable', 'the broker failed', "see the broker's log"],
  [Code.UnknownTopicOrPartition]: ['Unavailable', 'not every broker knows the topic yet', wait],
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

function missingAcl(code: number, { topicAcl, groupAcl, clusterAcl }: Attempt): string | undefined {
  if (code === Code.GroupAuthorizationFailed) return groupAcl;
  if (code === Code.ClusterAuthorizationFailed) return clusterAcl ?? topicAcl;
  return code === Code.TopicAuthorizationFailed ? topicAcl : undefined;
}

export const isAboutMembers = (code: number) => meanings[code] === hasMembers;

/** The error for a code in an answer. `text` is the broker's own explanation. */
export function rejection(code: number, attempt: Attempt, text = ''): BrokerError {
  const acl = missingAcl(code, attempt);
  if (acl) return new BrokerError('Denied', `cannot ${attempt.action}: grant the operator the ACL ${acl}`);
  const [kind, fact, cure] = meanings[code] ?? ['Refused', `the broker gave error ${code}`, "see the broker's log"];
  // The text of a passing state tends to hold timings and epochs.
  const quote =
    kind === 'Refused'
      ? text
          .replace(/[\s\p{Cc}]+/gu, ' ')
          .slice(0, 400)
          .trim()
      : '';
  return new BrokerError(kind, `cannot ${attempt.action}: ${fact}${quote && ` (Kafka says: ${quote})`}: ${cure}`);
}

export const missingTopic = (name: string) =>
  new BrokerError('Refused', `topic "${name}" does not exist: create it, or correct the name`);

export const closed = () => new BrokerError('Unreachable', 'the connection to Kafka was closed by the operator');

export interface Peer {
  address: string;
  /** The user named it. Other addresses come from the cluster. */
  bootstrap: boolean;
}

const nameOf = ({ address, bootstrap }: Peer) =>
  bootstrap ? `the Kafka server ${address}` : `the broker that Kafka advertises at ${address}`;

const running = 'check that the broker is running';
const endings: Record<EndReason, [fact: string, cure: string]> = {
  refused: ['refuses connections', running],
  unresolved: ['has a host name that does not resolve', 'check DNS'],
  unroutable: ['cannot be reached', 'check the network'],
  silent: ['does not answer', `${running} and that no firewall drops its traffic`],
  cut: ['closes the connection without answering', `${running} and that tls and sasl are as this listener needs`],
  tls: ['expects TLS', 'set kafka.tls'],
  plaintext: ['does not speak TLS', 'remove kafka.tls'],
  forbidden: ['is link-local, or not among the allowed addresses', "add it to the operator's allowedAddresses"],
  untrusted: ['has a certificate from an authority that is not trusted', 'set tls.ca to that authority'],
  expired: ['has a certificate that has expired or is not valid yet', 'renew it'],
  misnamed: ['has a certificate for another host name', 'add this name to it'],
  unwelcome: ['refuses the TLS handshake', 'set tls.client to a certificate that it trusts'],
  foreign: ["does not speak Kafka's protocol", 'check the port'],
  hungUp: ['was disconnected', 'try again'],
};

const needsAPerson = new Set<EndReason>(['forbidden', 'untrusted', 'expired', 'misnamed', 'unwelcome']);

export function unreachable(peer: Peer, reason: EndReason): BrokerError {
  const [fact, cure] = endings[reason];
  const setting = peer.bootstrap ? 'bootstrapServers' : "the broker's advertised.listeners";
  return new BrokerError(
    needsAPerson.has(reason) ? 'Denied' : 'Unreachable',
    `${nameOf(peer)} ${fact}: ${cure}, or correct ${setting}`,
  );
}

export function unsupported(peer: Peer, api: { name: string; version: number }, isBroker: boolean): BrokerError {
  const problem = isBroker
    ? `does not offer ${api.name} version ${api.version}: use Kafka 3.0 or later`
    : "is not a broker: name a broker's listener, not a controller's";
  return new BrokerError('Refused', `${nameOf(peer)} ${problem}`);
}
