/** Validates an outgoing record, and gives it the topic, key, headers and partition that its event type requires. */
import { EVENT_TYPE_HEADER } from '../../api/names.ts';
import type { ParsedProducerOptions, RecordOrdering } from '../options.ts';
import { javaPartitioner } from '../partitioners.ts';
import type { PodConfig } from '../pod.ts';
import { eventTypeSkippingOwnName, listedRoute } from './listed-routes.ts';
import { SendError, type AddressedRecord } from './pending-record.ts';
import type { RecordRoute } from './route.ts';

type RecordContent = string | Uint8Array | null;

export interface OutgoingRecord {
  /** A number is sent as its digits. */
  key?: RecordContent | number | undefined;
  value: RecordContent;
  headers?: Record<string, RecordContent | number | undefined> | undefined;
  eventType?: string | undefined;
  topic?: string | undefined;
  partition?: number | undefined;
  ordering?: RecordOrdering | undefined;
  /** Milliseconds since 1970. */
  timestamp?: number | undefined;
}

/**
 * The route of records that name no other. `explicit` contains what the options set, which takes precedence over the
 * pod's resource.
 */
export type DefaultRoute = RecordRoute & { explicit?: Pick<RecordRoute, 'topic' | 'ordering'> };

/**
 * A Global record is sent under its event type's static key. The key that the application gave it goes into this
 * header.
 */
const OWN_KEY_HEADER = 'event-key';
const FIELDS = new Set(['key', 'value', 'headers', 'eventType', 'topic', 'partition', 'ordering', 'timestamp']);
/** This many consecutive records without a key go to the same partition, so that they still form batches. */
const KEYLESS_RUN = 16;

const refused = (message: string) => new SendError('Refused', message);

/** Always returns a copy, because the caller may reuse its buffer before the record is sent. */
function bytesOf(field: string, content: unknown): Buffer | null {
  if (content === null || content === undefined) return null;
  if (typeof content === 'string') return Buffer.from(content);
  if (ArrayBuffer.isView(content)) return Buffer.from(content as Uint8Array);
  if (field !== 'value' && Number.isFinite(content)) return Buffer.from((content as number).toString());
  throw refused(`${field} must be a string, a Buffer or null: use JSON.stringify for an object`);
}

export class Addressing {
  readonly #defaultRoute: RecordRoute;
  readonly #routesByName: Map<string | undefined, RecordRoute>;
  readonly #explicit: Pick<RecordRoute, 'topic' | 'ordering'> & { names: Set<string> };
  readonly #pod: Pick<PodConfig, 'eventTypes'> | undefined;
  readonly #partitioner;
  /** Counts records without a key. It starts at random, so that producers do not all begin with the same partition. */
  #keylessCount = Math.floor(Math.random() * 2 ** 20);

  /** `defaultRoute` is for records that name neither another event type nor another topic. */
  constructor(
    defaultRoute: DefaultRoute,
    { eventTypes, partitioner = javaPartitioner }: Pick<ParsedProducerOptions, 'eventTypes' | 'partitioner'>,
    pod?: Pick<PodConfig, 'eventTypes'>,
  ) {
    this.#explicit = { ...defaultRoute.explicit, names: new Set(eventTypes.map(({ name }) => name)) };
    this.#pod = pod;
    this.#routesByName = new Map([defaultRoute, ...eventTypes].map((route) => [route.name, route]));
    this.#defaultRoute =
      (defaultRoute.name === undefined ? undefined : this.#routesByName.get(defaultRoute.name)) ?? defaultRoute;
    this.#partitioner = partitioner;
  }

  #routeOf(record: Partial<OutgoingRecord>): RecordRoute {
    return this.#routeInResource(record) ?? this.#routeInOptions(record);
  }

  #routeInResource({
    eventType: name = this.#defaultRoute.name,
    topic = this.#explicit.topic,
  }: Partial<OutgoingRecord>) {
    const listed = this.#pod?.eventTypes() ?? [];
    if (listed.length === 0 || name === undefined || this.#explicit.names.has(name)) return undefined;
    const defaultRoute = this.#defaultRoute;
    const isDefault = name === (defaultRoute.name ?? name) && (topic ?? defaultRoute.topic) === defaultRoute.topic;
    return isDefault && this.#explicit.ordering ? undefined : listedRoute(listed, name, topic, defaultRoute.topic);
  }

  #routeInOptions({
    eventType,
    topic = this.#routesByName.get(eventType)?.topic ?? this.#defaultRoute.topic,
  }: Partial<OutgoingRecord>): RecordRoute {
    const defaultRoute = this.#defaultRoute;
    // Options that name no event type apply to every event type on their topic.
    const unnamed = defaultRoute.name === undefined ? { ...defaultRoute, name: eventType } : undefined;
    const route = eventType === undefined ? defaultRoute : (this.#routesByName.get(eventType) ?? unnamed);
    return route && topic === (route.topic ?? topic) ? { ...route, topic } : { name: eventType, topic };
  }

  /** A misspelt name must not turn a Global record into a PerKey one. */
  #assertKnown(record: OutgoingRecord, topic: string): void {
    const { eventType, ordering } = record;
    if (eventType === undefined || ordering !== undefined || this.#routeInResource(record)) return;
    const listed = this.#pod?.eventTypes() ?? [];
    const { accepts } =
      (this.#explicit.names.has(eventType) ? undefined : eventTypeSkippingOwnName(listed, eventType, topic)) ?? {};
    if (accepts)
      throw refused(`event type "${eventType}" would skip the record: set eventType to one of ${accepts.join(', ')}`);
    if (this.#routesByName.has(eventType)) return;
    const onTopic = [
      ...[...this.#routesByName.values()].filter((it) => it.name !== undefined && it.topic === topic),
      ...listed.filter((it) => it.topics.includes(topic)),
    ];
    const global = onTopic.find((it) => it.ordering === 'Global');
    if (global)
      throw refused(
        `event type "${eventType}" is not known, and its topic has the Global type "${global.name ?? ''}": list it in options.eventTypes, or set the record's ordering`,
      );
  }

  /**
   * Returns the name of the stream within which the record must keep its order, or `undefined` if it needs no order. An
   * invalid record has a stream too, so that its failure stops the later records of its key.
   */
  streamOf(record: Partial<OutgoingRecord>): string | undefined {
    const { topic = '', key: staticKey, ordering: routeOrdering } = this.#routeOf(record);
    const ordering = record.ordering ?? routeOrdering;
    const key = ordering === 'Global' ? (staticKey ?? '') : record.key;
    if (ordering === 'None' || key === undefined || key === null) return undefined;
    const keyBytes = typeof key === 'object' && ArrayBuffer.isView(key) ? Buffer.from(key) : Buffer.from(String(key));
    return `${topic} ${keyBytes.toString('latin1')}`;
  }

  /** Prepares a record for writing. If the record is invalid, it throws a `SendError` that says why. */
  address(record: OutgoingRecord): AddressedRecord {
    const unknownField = Object.keys(record).find((field) => !FIELDS.has(field));
    if (unknownField !== undefined)
      throw refused(`a record has no field "${unknownField}": use ${[...FIELDS].join(', ')}`);
    const { name, topic, key: staticKey, ordering: routeOrdering = 'PerKey' } = this.#routeOf(record);
    const { ordering = routeOrdering, partition, timestamp = Date.now() } = record;
    if (typeof topic !== 'string' || !/^[\w.-]{1,249}$/.test(topic))
      throw refused("the record needs a topic's name: set topic on it, or in the options");
    this.#assertKnown(record, topic);
    if ((record as Partial<OutgoingRecord>).value === undefined)
      throw refused('the record has no value: set one, or null for a tombstone');
    if (!Number.isSafeInteger(timestamp) || timestamp < 0)
      throw refused('timestamp must be whole milliseconds since 1970');

    const ownKey = bytesOf('key', record.key);
    if (ordering === 'PerKey' && !ownKey?.length)
      throw refused("a PerKey record needs a key: set one, or set ordering to 'None'");
    if (ordering === 'Global' && partition !== undefined)
      throw refused("a Global record goes where its event type's key does: remove partition");
    const key = ordering === 'Global' && staticKey !== undefined ? Buffer.from(staticKey) : ownKey;
    const isKeyReplaced = key !== ownKey && ownKey && !key?.equals(ownKey);

    const headers: NonNullable<OutgoingRecord['headers']> = {
      ...record.headers,
      ...(name && { [EVENT_TYPE_HEADER]: name }),
      ...(isKeyReplaced && { [OWN_KEY_HEADER]: ownKey }),
    };
    return {
      topic,
      key,
      timestamp,
      value: bytesOf('value', record.value),
      headers: Object.entries(headers).flatMap(([header, content]) =>
        content === undefined ? [] : [[Buffer.from(header), bytesOf(`headers.${header}`, content)]],
      ),
      choosePartition:
        ordering === 'Global'
          ? (count) => globalPartition(topic, staticKey, count)
          : (count) => this.#choosePartition(topic, key, partition, count),
    };
  }

  #nextKeylessPartition(count: number): number {
    const run = Math.floor(this.#keylessCount / KEYLESS_RUN);
    this.#keylessCount++;
    return run % count;
  }

  #choosePartition(topic: string, key: Buffer | null, chosen: number | undefined, count: number): number {
    const partition = chosen ?? (key ? this.#partitioner(key, count) : this.#nextKeylessPartition(count));
    if (Number.isInteger(partition) && partition >= 0 && partition < count) return partition;
    throw refused(`topic "${topic}" has no partition ${partition}: use 0 to ${count - 1}`);
  }
}

/**
 * A Global record always uses Java's partitioner, whatever the options say, because every producer must choose the same
 * partition.
 */
function globalPartition(topic: string, key: string | undefined, count: number): number {
  if (key !== undefined) return javaPartitioner(Buffer.from(key), count);
  if (count > 1)
    throw refused(`topic "${topic}" has ${count} partitions, but Global order needs 1: set the event type's key`);
  return 0;
}
