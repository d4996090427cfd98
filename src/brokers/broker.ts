import type {
  Answer,
  Assignment,
  BrokerProblem,
  ConfigChanges,
  Member,
  ClusterFacts,
  GroupFacts,
  GroupOffsets,
  Growth,
  HoldFacts,
  NewTopic,
  PartitionSample,
  Skimmed,
  Throttled,
  TopicBounds,
  TopicConfig,
  TopicFacts,
} from '../api/facts.ts';
import type { AddressRule } from '../api/allowed-addresses.ts';
import type { Progress } from '../api/position.ts';
import type { Credentials } from '../api/security.ts';
import type { WriteGate } from '../api/write-gate.ts';
import type { Logger } from '../telemetry/log.ts';
import type { GrowthHistory } from '../api/growth-history.ts';
import type { BrokerInquiry, Replies } from '../api/inquiry.ts';

export interface Observers {
  log: Pick<Logger, 'info' | 'warn' | 'error'>;
  gate?: WriteGate | undefined;
  /** Called for each request sent, with its kind. */
  onRequest?: ((api: string) => void) | undefined;
}

export interface Access extends Observers {
  credentials: Credentials;
  /** Holds for the addresses that the cluster advertises too. */
  allows: AddressRule;
}

export class BrokerError extends Error {
  readonly kind: BrokerProblem['kind'];

  constructor(kind: BrokerProblem['kind'], message: string, options?: ErrorOptions) {
    super(message, options);
    this.kind = kind;
  }
}

/** A read that fails is an answer too. */
export async function answer<T>(read: Promise<T>): Promise<Answer<T>> {
  try {
    return { known: true, value: await read };
  } catch (error) {
    if (!(error instanceof BrokerError)) throw error;
    return { known: false, problem: { kind: error.kind, message: error.message } };
  }
}

export const missingTopic = (name: string) =>
  new BrokerError('Refused', `topic "${name}" does not exist: create it, or correct the name`);

/**
 * One cluster, under one set of credentials. It can delete nothing. What a kind of broker cannot do is absent.
 *
 * Every request has a deadline, and a call rejects only with a `BrokerError`. Reads made in the same tick share
 * requests, yet each fails alone: a bad topic, group or node spoils only the calls that need it. No read returns a
 * cached answer, the cluster's id aside, or changes the cluster.
 */
export interface Broker {
  cluster(): Promise<ClusterFacts>;
  /** `undefined` if the topic does not exist. */
  topic(name: string): Promise<TopicFacts | undefined>;
  /** A key that the broker does not know is left out. */
  topicConfig(name: string, keys: string[]): Promise<TopicConfig>;
  /** It may leave out partitions that were added since the last call of `topic`. */
  bounds(topic: string): Promise<TopicBounds>;
  /** The sum of each topic's `end` offsets, for topics that were read before. It leaves out any that it cannot get at once. */
  ends?(topics: string[]): Promise<Map<string, number>>;
  /** Looks a short way into a partition, and never past an open transaction. */
  skim?(topic: string, partition: number, offset: number): Promise<Skimmed>;
  /** A group may be the cluster's, or each topic's own. `topics` are those that it is known to read. */
  group(groupId: string, topics: string[]): Promise<GroupFacts>;
  committed(groupId: string, topics: string[]): Promise<GroupOffsets>;
  progress(groupId: string, topics: string[], readCommitted: boolean): Promise<Progress>;
  /** It takes as long as the reading does, within a limit for each kind of inquiry. */
  inquire(inquiry: BrokerInquiry): Promise<Replies[BrokerInquiry['ask']]>;
  /** Names the oldest open transaction of a partition, for a message. */
  openTransaction?(topic: string, partition: number): Promise<string | undefined>;
  /** The topics with a reassignment under way, whoever began it. */
  movingTopics?(): Promise<string[]>;
  throttledBrokers?(): Promise<Throttled[]>;

  /** Resolves to false if the topic already exists. */
  createTopic(topic: NewTopic): Promise<boolean>;
  /** Touches no other key. Keys that depend on each other change together or not at all. */
  configure(topic: string, changes: ConfigChanges): Promise<void>;
  grow(topic: string, partitions: number): Promise<void>;
  /** Resolves when the move has begun. */
  reassign?(topic: string, assignments: Assignment[]): Promise<void>;
  /** A null lifts the limit. */
  throttle?(broker: number, bytesPerSecond: number | null): Promise<void>;
  /** Commits from outside the group. The broker refuses (`Refused`) while the group has members. */
  commit(groupId: string, offsets: GroupOffsets): Promise<void>;
  /** Sets a group's first offsets on topics that none of its members reads. */
  commitBesideMembers?(groupId: string, offsets: GroupOffsets): Promise<void>;
  /** Keeps the group's present offsets on these topics from expiring. Resolves to the milliseconds after which that is due again. */
  keepOffsets?(groupId: string, topics: string[]): Promise<number>;
  /** Stores it where the inquiry `History` finds it, for as long as the topic exists. */
  saveHistory?(topic: string, history: GrowthHistory): Promise<void>;
  /** Drops a member without waiting for its session to time out. One that is alive simply joins again. */
  evict?(groupId: string, member: Pick<Member, 'id' | 'instanceId'>): Promise<void>;

  /** Absent where the broker has no such means. */
  holds?: Holds;

  /** How many sockets it has open. */
  connections(): number;
  close(): Promise<void>;
}

/** Keeps consumers from reading on in a topic's new partitions, while producers write there. A hold outlives this process. */
export interface Holds {
  /** Rejects as growing or holding would, and changes no partition count. */
  rehearse(growth: Growth): Promise<void>;
  /** At the present end of each new partition. An earlier hold is released first. */
  place(growth: Growth): Promise<void>;
  release(growth: Growth): Promise<void>;
  read(growth: Growth): Promise<HoldFacts>;
}

/** What only the kubectl plugin asks of a cluster. None of it changes anything. */
export interface Inspector {
  /** About `size` records, by partition. It joins and moves no group, and takes as long as the reading does. */
  sample(topic: string, size: number): Promise<PartitionSample[]>;
  brokerConfig(broker: number, keys: string[]): Promise<Record<string, string>>;
  /** By member id: the records that each has been sent, where members share partitions. */
  deliveries?(groupId: string, topics: string[]): Promise<Map<string, number>>;
  /** These reject as the change itself would. */
  tryCreateTopic(topic: NewTopic): Promise<void>;
  tryConfigure?(topic: string, changes: ConfigChanges): Promise<void>;
}
