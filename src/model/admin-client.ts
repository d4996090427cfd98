/** The reads and writes that the operator and the plugin make on a cluster. Each driver implements them. */
import type { AddressRule } from '../api/allowed-addresses.ts';
import type { GrowthHistory } from '../api/growth-history.ts';
import type { Credentials } from '../api/security.ts';
import type { Logger } from '../telemetry/log.ts';
import { BrokerError } from './broker-error.ts';
import type {
  BarrierFacts,
  BatchScan,
  ClusterFacts,
  ConfigChanges,
  GroupFacts,
  GroupMember,
  GroupOffsets,
  Growth,
  NewTopic,
  PartitionSample,
  ReplicaAssignment,
  ThrottledBroker,
  TopicConfig,
  TopicFacts,
  TopicOffsetRanges,
} from './broker-facts.ts';
import type { BrokerInquiry, Replies } from './inquiry.ts';
import type { KeySample, SampleRange } from './key-sample.ts';
import type { GroupProgress } from './position.ts';
import type { LogRecord, PeekedPartition, PeekRequest, RedriveBatch, RedriveSource } from './records.ts';
import type { WriteGate } from './write-gate.ts';

export interface ConnectionHooks {
  log: Pick<Logger, 'info' | 'warn' | 'error'>;
  gate?: WriteGate | undefined;
  /** This is called with the name of each request that is sent. */
  onRequest?: ((api: string) => void) | undefined;
}

export interface ConnectionOptions extends ConnectionHooks {
  credentials: Credentials;
  /** Decides which addresses the client may connect to, including the addresses that the cluster advertises. */
  allows: AddressRule;
}

/**
 * The operations that every kind of broker supports, on one cluster and with one set of credentials. No method deletes
 * topics, records or offsets.
 *
 * Every request has a deadline, and a call rejects only with a `BrokerError`. Reads that are made in the same tick
 * share requests, but they fail independently: a bad topic, group or node fails only the calls that need it. No read
 * changes the cluster, and only the cluster's id is ever answered from a cache.
 */
interface CommonAdminClient {
  cluster(): Promise<ClusterFacts>;
  /** Resolves to `undefined` if the topic does not exist. */
  topic(name: string): Promise<TopicFacts | undefined>;
  /** A key that the broker does not know is left out. */
  topicConfig(name: string, keys: string[]): Promise<TopicConfig>;
  /**
   * Reads the start and end offsets of each partition. It may omit partitions that were added since the last call of
   * `topic`.
   */
  bounds(topic: string): Promise<TopicOffsetRanges>;
  /**
   * `topics` are the topics that the group is known to read. On a broker whose groups belong to a topic, only these are
   * searched.
   */
  group(groupId: string, topics: string[]): Promise<GroupFacts>;
  committed(groupId: string, topics: string[]): Promise<GroupOffsets>;
  /** Reads how far the group has got in each partition, which is what lag is computed from. */
  progress(groupId: string, topics: string[], readCommitted: boolean): Promise<GroupProgress>;
  /** This may read many records, so it can outlast a request's deadline. Each kind of inquiry limits how much it reads. */
  inquire(inquiry: BrokerInquiry): Promise<Replies[BrokerInquiry['ask']]>;

  /** Resolves to false if the topic already exists. */
  createTopic(topic: NewTopic): Promise<boolean>;
  /** Changes only the given keys. Keys that depend on each other change together or not at all. */
  configure(topic: string, changes: ConfigChanges): Promise<void>;
  grow(topic: string, partitions: number): Promise<void>;
  /** Commits from outside the group. A `Log` broker answers `Refused` while the group has members. */
  commit(groupId: string, offsets: GroupOffsets, metadata?: string): Promise<void>;

  /** Reads about `size` of the newest records, grouped by partition. It joins no group and commits nothing. */
  sample(topic: string, size: number): Promise<PartitionSample[]>;
  /** Reads the records that wait for a group. It joins no group and commits nothing. */
  peek(request: PeekRequest): Promise<PeekedPartition[]>;
  brokerConfig(broker: number, keys: string[]): Promise<Record<string, string>>;
  /** Changes nothing, and rejects as `createTopic` would, as far as the broker can tell in advance. */
  tryCreateTopic(topic: NewTopic): Promise<void>;

  /** How many sockets are open. */
  connections(): number;
  close(): Promise<void>;
}

/** A broker with offsets, transactions, and replicas that are placed on its brokers. */
export interface LogAdminClient extends CommonAdminClient {
  model: 'Log';

  /**
   * Returns the sum of the high watermarks of each topic. This works only for topics that the client has read before,
   * and it omits any topic that cannot be answered immediately.
   */
  endOffsetTotals(topics: string[]): Promise<Map<string, number>>;
  /** Counts the records in the first few batches from an offset on. It never looks past an open transaction. */
  scanBatchHeaders(topic: string, partition: number, offset: number): Promise<BatchScan>;
  /** Hashes the keys of the committed records in these ranges, as far as about `maxBytes` reach. */
  sampleKeys(topic: string, ranges: SampleRange[], maxBytes: number): Promise<KeySample>;
  /** Names the oldest open transaction of a partition, for a message. */
  openTransaction(topic: string, partition: number): Promise<string | undefined>;
  /** The topics with a reassignment under way, whoever began it. */
  reassigningTopics(): Promise<string[]>;
  throttledBrokers(): Promise<ThrottledBroker[]>;

  /** Changes nothing, and rejects as `configure` would. */
  tryConfigure(topic: string, changes: ConfigChanges): Promise<void>;
  /** Resolves when the reassignment has begun. */
  reassign(topic: string, assignments: ReplicaAssignment[]): Promise<void>;
  /** Limits a broker's replication traffic. A rate of `null` removes the limit. */
  throttle(broker: number, bytesPerSecond: number | null): Promise<void>;
  /** Sets a group's first offsets on topics that none of its members reads. */
  commitBesideMembers(groupId: string, offsets: GroupOffsets): Promise<void>;
  /**
   * Keeps the group's offsets on these topics from expiring. Resolves to the milliseconds until this must be repeated.
   */
  keepOffsets(groupId: string, topics: string[]): Promise<number>;
  /** Stores the history where the inquiry `History` finds it, for as long as the topic exists. */
  saveHistory(topic: string, history: GrowthHistory): Promise<void>;
  /** Removes a member without waiting for its session to time out. A member that is alive simply joins again. */
  evict(groupId: string, member: Pick<GroupMember, 'id' | 'instanceId'>): Promise<void>;

  barriers: Barriers;
  redrives: Redrives;
}

/** A broker whose consumers share a topic through a subscription. */
export interface SubscriptionAdminClient extends CommonAdminClient {
  model: 'Subscriptions';

  /** How many records each member has been sent, by member id. */
  deliveries(groupId: string, topics: string[]): Promise<Map<string, number>>;
}

export type AdminClient = LogAdminClient | SubscriptionAdminClient;

/**
 * Narrows the client for a write that only a `Log` broker supports. On any other broker it throws, so that the write
 * does not count as done.
 */
export function requireLog(admin: AdminClient, action: string): LogAdminClient {
  if (admin.model === 'Log') return admin;
  throw new BrokerError('Refused', `this kind of broker cannot carry out the action ${action}: report this as a bug`);
}

/**
 * A barrier is a transaction that is left open on a topic's new partitions. Consumers with `read_committed` cannot read
 * past it, while producers go on writing. The broker stores it, so it outlives this process.
 */
export interface Barriers {
  /** A dry run: rejects if adding the partitions or placing the barrier would fail, and changes no partition count. */
  rehearse(growth: Growth): Promise<void>;
  /** Places the barrier at the present end of each new partition. An earlier barrier is released first. */
  place(growth: Growth): Promise<void>;
  release(growth: Growth): Promise<void>;
  read(growth: Growth): Promise<BarrierFacts>;
}

/** A redrive writes dead letters to the topics that they came from. The broker stores how far redrives have got. */
export interface Redrives {
  /** For each partition of the dead-letter topic, the offset at which the next redrive starts, if one has read it. */
  progress(source: RedriveSource): Promise<(number | undefined)[]>;
  /** Reads the committed records from offset `from` up to, but not including, `to`. */
  read(topic: string, partition: number, from: number, to: number): AsyncIterator<LogRecord, void>;
  /** Writes the records and the progress together or not at all. It is `Refused` if the progress has moved meanwhile. */
  send(batch: RedriveBatch): Promise<void>;
  /** Keeps the progress from expiring while the dead letters that it covers may still exist. */
  keepProgress(source: RedriveSource): Promise<void>;
}
