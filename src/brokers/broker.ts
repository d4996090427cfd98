import type {
  BrokerProblem,
  ClusterFacts,
  GroupFacts,
  GroupOffsets,
  NewTopic,
  TopicBounds,
  TopicConfig,
  TopicFacts,
} from '../api/facts.ts';

export class BrokerError extends Error {
  readonly kind: BrokerProblem['kind'];

  constructor(kind: BrokerProblem['kind'], message: string, options?: ErrorOptions) {
    super(message, options);
    this.kind = kind;
  }
}

/**
 * One cluster, under one set of credentials. It can delete nothing.
 *
 * Every call settles within a few seconds and rejects only with a `BrokerError`. Reads made in the same tick share
 * requests, yet each fails alone: a bad topic, group or node spoils only the calls that need it. No read returns a
 * cached answer or changes the cluster.
 */
export interface Broker {
  cluster(): Promise<ClusterFacts>;
  /** `undefined` if the topic does not exist. */
  topic(name: string): Promise<TopicFacts | undefined>;
  topicConfig(name: string): Promise<TopicConfig>;
  bounds(topic: string): Promise<TopicBounds>;
  group(groupId: string): Promise<GroupFacts>;
  committed(groupId: string): Promise<GroupOffsets>;

  /** Resolves to false if the topic already exists. */
  createTopic(topic: NewTopic): Promise<boolean>;
  /** Commits from outside the group. The broker refuses (`Refused`) while the group has members. */
  commit(groupId: string, offsets: GroupOffsets): Promise<void>;

  close(): Promise<void>;
}
