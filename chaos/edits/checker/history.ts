/** What the witnesses of one round saw, as plain data. All times are milliseconds since the epoch, on one clock. */

export type Ordering = 'Global' | 'PerKey' | 'None';

export interface TopicRef {
  cluster: string;
  topic: string;
}

/** A record that the broker acknowledged. */
export interface Sent extends TopicRef {
  /** Rises in the order of sending. */
  id: number;
  at: number;
  key: string;
  /** How often the topic had been deleted before, since its offsets start again each time. */
  incarnation: number;
  partition: number;
  offset: number;
  /** The partitions that the producer knew of. */
  partitionCount: number;
  /** False for a record that was sent beside the main stream, and so has no place in a Global order. */
  inSequence: boolean;
}

interface Logged {
  at: number;
  pid: number;
  reader: string;
  group: string;
  ordering: Ordering;
}

export type Handled = Logged & { kind: 'handled'; id: number };
export type Committed = Logged & { kind: 'committed'; topic: string; partition: number; offset: number };
export type ConsumerEvent = Handled | Committed | (Logged & { kind: 'revoked' });

/** An event type, followed through its renames. */
export interface Reader {
  id: string;
  addedAt: number;
  removedAt?: number;
  startFrom: 'Earliest' | 'Latest';
  /** Every topic that the spec has had it read. */
  topics: TopicRef[];
  /** Its ordering when it was added, and each change of that. */
  orderings: { at: number; ordering: Ordering }[];
}

/** Someone asked that a group handle records again: by naming a new group, or by moving or deleting its offsets. */
export interface Replay {
  at: number;
  group: string;
  /** Limits it to the records that were sent from then on. */
  sentSince?: number;
  /** Limits it to one topic, from these offsets on. */
  from?: TopicRef & { offsets: number[] };
  /** Limits it to the records before these offsets, at which the group was when it was moved back. */
  before?: number[];
}

/** An edit lowered the retention, and a witness later saw that records had gone. */
interface RetentionEdit {
  loweredAt: number;
  seenAt: number;
}

/** Something that was done, and that can account for harm to certain records of one topic. */
export type Cause = TopicRef & { at: number } & (
    | { kind: 'topicLeft' }
    | { kind: 'keyChanged'; to: string }
    | { kind: 'truncated'; incarnation: number; logStartOffsets: number[]; retention?: RetentionEdit }
    | { kind: 'topicDeleted'; incarnation: number }
    | { kind: 'offsetsMoved' | 'passedOver'; reader: string; incarnation: number; from: number[]; to: number[] }
    | { kind: 'partitionsAdded' | 'grownUnordered'; from: number; to: number }
  );

/** The status from this time until the next sample. */
export interface StatusSample {
  at: number;
  /** Ready and Ordered are both true, for the present generation. */
  green: boolean;
  summary: string;
}

/** A person put the id from this message into the annotation, or answered `PartitionsAdded` by declaring the count. */
export interface Acceptance {
  at: number;
  id?: string;
  reason: string;
  message: string;
}

export interface History {
  sent: Sent[];
  /** In the order of the clock. */
  events: ConsumerEvent[];
  readers: Reader[];
  replays: Replay[];
  causes: Cause[];
  statuses: StatusSample[];
  acceptances: Acceptance[];
  /** The resource was green at the end, and the consumers had nothing left to do. */
  settled: boolean;
}

/** A record, and one time that it was handled. */
export interface Handling {
  record: Sent;
  event: Handled;
}

export interface Harm {
  kind: 'lost' | 'reordered' | 'repeated' | 'concurrent';
  reader: string;
  record: Sent;
  detail: string;
  /** What excuses it. Harm without an excuse breaks the rule. */
  excuse: string | undefined;
}

export const sameTopic = (one: TopicRef, other: TopicRef) => one.cluster === other.cluster && one.topic === other.topic;
