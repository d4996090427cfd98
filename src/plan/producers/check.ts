/** Judges the samples of one topic for one event type, and says which faults of its producers are to be reported. */
import { ANY_EVENT_TYPE, BARRIER_EVENT_TYPE } from '../../api/event-types-file.ts';
import { PRODUCER_FAULT_REASONS, type ProducerFaultReason } from '../../api/producer-faults.ts';
import { hashKey, type HashedRecord } from '../../model/key-sample.ts';
import { KeyTable, SEVERAL_PARTITIONS } from './key-table.ts';
import type { OrderedReader } from './readers.ts';
import { inheritedSightings, isReported, withSighting, type Sightings } from './sightings.ts';

const hashText = (text: string) => hashKey(Buffer.from(text));

/** What one sample shows of an event type's records. */
interface SampleEvidence {
  /** The partition of each key, by hash. */
  partitions: Map<number, number>;
  /** Whether a record has no key or, for a Global event type, another key than the declared one. */
  lacksKey: boolean;
}

/** A record without the header may be anyone's, so it counts only where nothing suggests that it is another's. */
function belongsTo(reader: OrderedReader, { eventType, keyHash }: HashedRecord, globalHash?: number): boolean {
  if (eventType === BARRIER_EVENT_TYPE) return false;
  if (eventType !== undefined) return reader.accepts.includes(eventType) || reader.accepts.includes(ANY_EVENT_TYPE);
  return globalHash === undefined ? !reader.sharesWithUnordered : keyHash === globalHash;
}

function evidenceIn(records: HashedRecord[], reader: OrderedReader): SampleEvidence {
  const globalHash = reader.globalKey === undefined ? undefined : hashText(reader.globalKey);
  const formerHashes = reader.formerKeys.map(hashText);
  // Event types that the spec does not name may use the same key for unrelated things.
  const separatesTypes = globalHash === undefined && reader.accepts.includes(ANY_EVENT_TYPE);
  const evidence: SampleEvidence = { partitions: new Map(), lacksKey: false };
  for (const record of records) {
    if (!belongsTo(reader, record, globalHash)) continue;
    const { keyHash, partition, eventType = '' } = record;
    if (keyHash === undefined || keyHash !== (globalHash ?? keyHash)) {
      evidence.lacksKey ||= keyHash === undefined || !formerHashes.includes(keyHash);
      continue;
    }
    const hash = separatesTypes ? keyHash + hashText(eventType) : keyHash;
    const earlier = evidence.partitions.get(hash) ?? partition;
    evidence.partitions.set(hash, earlier === partition ? partition : SEVERAL_PARTITIONS);
  }
  return evidence;
}

export interface CheckCircumstances {
  now: number;
  /** Keys may move until this time. See `settlesAt`. */
  settlesAt: number;
  /** How many keys may be remembered. */
  maxKeys: number;
}

export class ProducerCheck {
  readonly reader: OrderedReader;
  readonly #sightings: Partial<Record<ProducerFaultReason, Sightings>> = {};
  #isDenied: boolean;
  #keys: KeyTable | undefined;

  /** `reported` are the faults that status has already, as after a restart of the operator. */
  constructor(reader: OrderedReader, reported: ProducerFaultReason[], now: number) {
    this.reader = reader;
    this.#isDenied = reported.includes('ProducersNotChecked');
    for (const reason of reported) this.#sightings[reason] = inheritedSightings(now);
  }

  /** Takes in a sample. No record may be in more than one sample. */
  judge(records: HashedRecord[], { now, settlesAt, maxKeys }: CheckCircumstances): void {
    this.#isDenied = false;
    const { partitions, lacksKey } = evidenceIn(records, this.reader);
    if (lacksKey) this.#sight(this.reader.globalKey === undefined ? 'NullKeys' : 'GlobalKeyMissing', now);
    if (now < settlesAt) {
      this.#keys = undefined;
      // A growth does not correct a producer, so a fault from before it stays until keys can be compared again.
      if (this.reasons(now).includes('SplitKeys')) this.#sightings.SplitKeys = inheritedSightings(now);
      return;
    }
    if (partitions.size === 0) return;
    if (this.#keys?.size !== maxKeys) this.#keys = new KeyTable(maxKeys);
    if (this.#keys.update(partitions, now)) this.#sight('SplitKeys', now);
  }

  /** Notes that the operator may not read the topic. That stands until a sample succeeds. */
  noteDenied(): void {
    this.#isDenied = true;
  }

  /** The faults to report, always in the same order. */
  reasons(now: number): ProducerFaultReason[] {
    return PRODUCER_FAULT_REASONS.filter((reason) => {
      if (reason === 'ProducersNotChecked') return this.#isDenied;
      const sightings = this.#sightings[reason];
      return sightings !== undefined && isReported(sightings, now);
    });
  }

  #sight(reason: ProducerFaultReason, now: number): void {
    this.#sightings[reason] = withSighting(this.#sightings[reason], now);
  }
}
