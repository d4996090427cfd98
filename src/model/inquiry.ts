/** Reads that are too costly for every plan. The planner asks for one when a decision depends on it. */
import type { GrowthHistory } from '../api/growth-history.ts';

/** Asks the cluster that the resource is leaving. `connection` is the `kafka` or `pulsar` field that reached it, as JSON. */
export interface FormerCluster {
  cluster: string;
  connection: string;
}

/** The records of a topic that a group has yet to commit. */
export interface BacklogInquiry {
  ask: 'Backlog';
  groupId: string;
  topic: string;
  /** By partition: count no record below this offset. */
  from?: number[] | undefined;
  /** By partition: count only the records below this offset. A partition that is not listed counts for nothing. */
  to?: number[] | undefined;
  /** Look into every partition, so that `oldest` and `bytes` speak for all. */
  thorough?: boolean | undefined;
  former?: FormerCluster | undefined;
}

export interface BacklogReply {
  /** It is 0 only if none waits. A large backlog is counted in offsets, which may be more. */
  records: number;
  /** Changes whenever the topic is written to. */
  written: number;
  /** The timestamp of the oldest, if that is known. */
  oldest?: number | undefined;
  /** An estimate for the partition in which most waits. */
  bytes: number;
}

/** The records with one key that are unread or recent. */
export interface KeyInquiry {
  ask: 'KeyRecords';
  topic: string;
  partition: number;
  key: string;
  committed: number;
  /** What has this timestamp or a later one is recent. */
  since: number;
  /** Count no record below this offset. */
  from?: number | undefined;
  to: number;
}

export interface KeyRecords {
  records: number;
  unread: number;
  /** The earliest and the latest of their timestamps. */
  firstTime: number;
  lastTime: number;
  /** False if there was too much to read. */
  complete: boolean;
}

/** The keys that were written to an old partition after they had been written to a new one. */
export interface OverlapInquiry {
  ask: 'Overlap';
  topic: string;
  /** For each old partition: where it ended before the growth. */
  starts: number[];
  /** For each partition, old or new: where it ends now. */
  ends: number[];
}

export interface Overlap {
  keys: number;
  /** False if there was too much to read. */
  complete: boolean;
}

/** Whether a group has yet to commit a record whose `event-type` header is among `handled`, and not among `kept`. */
export interface DroppedTypeInquiry {
  ask: 'DroppedType';
  groupId: string;
  topic: string;
  /** By partition: look only at the records below this offset. */
  to: number[];
  handled: string[];
  kept: string[];
}

/** The offsets of a group that no event type names any more, by partition. */
export interface OffsetsInquiry {
  ask: 'Offsets';
  groupId: string;
  topic: string;
}

export interface HistoryInquiry {
  ask: 'History';
  topic: string;
  former?: FormerCluster | undefined;
}

/** Whether the topic's config can be read without a login. It takes a connection of its own. */
export interface OpenToAllInquiry {
  ask: 'OpenToAll';
  topic: string;
}

export type BrokerInquiry =
  BacklogInquiry | KeyInquiry | OverlapInquiry | DroppedTypeInquiry | OffsetsInquiry | HistoryInquiry;

export type Inquiry = BrokerInquiry | OpenToAllInquiry;

export interface Replies {
  Backlog: BacklogReply;
  KeyRecords: KeyRecords;
  Overlap: Overlap;
  /** `complete` is false if there was too much to read. */
  DroppedType: { isFound: boolean; complete: boolean };
  Offsets: (number | undefined)[];
  History: GrowthHistory | undefined;
  OpenToAll: boolean;
}
