/** Gives a record its topic, key and headers, by what its event type asks for. */
import { EVENT_TYPE_HEADER } from '../../api/names.ts';
import type { Ordering, ProducerChoices } from '../options.ts';
import { javaPartitioner } from '../partitioners.ts';
import type { Pod } from '../pod.ts';
import { listedRoute, skipperOf } from './listed-routes.ts';
import { SendError, type Addressed } from './parcel.ts';
import type { Route } from './route.ts';

type Content = string | Uint8Array | null;

export interface OutgoingRecord {
  /** A number is sent as its digits. */
  key?: Content | number | undefined;
  value: Content;
  headers?: Record<string, Content | number | undefined> | undefined;
  eventType?: string | undefined;
  topic?: string | undefined;
  partition?: number | undefined;
  ordering?: Ordering | undefined;
  /** Milliseconds since 1970. */
  timestamp?: number | undefined;
}

/** `stated` is what the options say, which comes before what the pod's resource says. */
export type UsualRoute = Route & { stated?: Pick<Route, 'topic' | 'ordering'> };

/** Where the key that a Global record came with goes. */
const OWN_KEY_HEADER = 'event-key';
const FIELDS = new Set(['key', 'value', 'headers', 'eventType', 'topic', 'partition', 'ordering', 'timestamp']);
/** Records without a key stay on one partition for this many, so that they still form batches. */
const KEYLESS_RUN = 16;

const refused = (why: string) => new SendError('Refused', why);

/** Always a copy, since the caller may reuse its buffer before the record is sent. */
function bytesOf(field: string, content: unknown): Buffer | null {
  if (content === null || content === undefined) return null;
  if (typeof content === 'string') return Buffer.from(content);
  if (ArrayBuffer.isView(content)) return Buffer.from(content as Uint8Array);
  if (field !== 'value' && Number.isFinite(content)) return Buffer.from((content as number).toString());
  throw refused(`${field} must be a string, a Buffer or null: use JSON.stringify for an object`);
}

export class Addressing {
  readonly #usual: Route;
  readonly #known: Map<string | undefined, Route>;
  readonly #stated: Pick<Route, 'topic' | 'ordering'> & { names: Set<string> };
  readonly #pod: Pick<Pod, 'eventTypes'> | undefined;
  readonly #partitioner;
  #keyless = Math.floor(Math.random() * 2 ** 20);

  /** `usual` is for records that name neither another event type nor another topic. */
  constructor(
    usual: UsualRoute,
    { eventTypes, partitioner = javaPartitioner }: Pick<ProducerChoices, 'eventTypes' | 'partitioner'>,
    pod?: Pick<Pod, 'eventTypes'>,
  ) {
    this.#stated = { ...usual.stated, names: new Set(eventTypes.map(({ name }) => name)) };
    this.#pod = pod;
    this.#known = new Map([usual, ...eventTypes].map((route) => [route.name, route]));
    this.#usual = (usual.name === undefined ? undefined : this.#known.get(usual.name)) ?? usual;
    this.#partitioner = partitioner;
  }

  #routeOf(record: Partial<OutgoingRecord>): Route {
    return this.#routeInResource(record) ?? this.#routeInOptions(record);
  }

  #routeInResource({ eventType: name = this.#usual.name, topic = this.#stated.topic }: Partial<OutgoingRecord>) {
    const listed = this.#pod?.eventTypes() ?? [];
    if (listed.length === 0 || name === undefined || this.#stated.names.has(name)) return undefined;
    const usual = this.#usual;
    const isUsual = name === (usual.name ?? name) && (topic ?? usual.topic) === usual.topic;
    return isUsual && this.#stated.ordering ? undefined : listedRoute(listed, name, topic, usual.topic);
  }

  #routeInOptions({
    eventType,
    topic = this.#known.get(eventType)?.topic ?? this.#usual.topic,
  }: Partial<OutgoingRecord>): Route {
    const usual = this.#usual;
    // Options that name no event type speak for every type on their topic.
    const unnamed = usual.name === undefined ? { ...usual, name: eventType } : undefined;
    const route = eventType === undefined ? usual : (this.#known.get(eventType) ?? unnamed);
    return route && topic === (route.topic ?? topic) ? { ...route, topic } : { name: eventType, topic };
  }

  /** A misspelt name must not turn a Global record into a PerKey one. */
  #assertKnown(record: OutgoingRecord, topic: string): void {
    const { eventType, ordering } = record;
    if (eventType === undefined || ordering !== undefined || this.#routeInResource(record)) return;
    const listed = this.#pod?.eventTypes() ?? [];
    const { accepts } = (this.#stated.names.has(eventType) ? undefined : skipperOf(listed, eventType, topic)) ?? {};
    if (accepts)
      throw refused(`event type "${eventType}" would skip the record: set eventType to one of ${accepts.join(', ')}`);
    if (this.#known.has(eventType)) return;
    const onTopic = [
      ...[...this.#known.values()].filter((it) => it.name !== undefined && it.topic === topic),
      ...listed.filter((it) => it.topics.includes(topic)),
    ];
    const global = onTopic.find((it) => it.ordering === 'Global');
    if (global)
      throw refused(
        `event type "${eventType}" is not known, and its topic has the Global type "${global.name ?? ''}": list it in options.eventTypes, or set the record's ordering`,
      );
  }

  /** Records of one stream keep their order. One that is refused has its stream too, and one that needs no order has none. */
  streamOf(record: Partial<OutgoingRecord>): string | undefined {
    const { topic = '', key: staticKey, ordering: usual } = this.#routeOf(record);
    const ordering = record.ordering ?? usual;
    const key = ordering === 'Global' ? (staticKey ?? '') : record.key;
    if (ordering === 'None' || key === undefined || key === null) return undefined;
    return `${topic} ${(typeof key === 'object' && ArrayBuffer.isView(key) ? Buffer.from(key) : Buffer.from(String(key))).toString('latin1')}`;
  }

  /** Throws a `SendError` that names what is wrong. */
  address(record: OutgoingRecord): Addressed {
    const stray = Object.keys(record).find((field) => !FIELDS.has(field));
    if (stray !== undefined) throw refused(`a record has no field "${stray}": use ${[...FIELDS].join(', ')}`);
    const { name, topic, key: staticKey, ordering: usual = 'PerKey' } = this.#routeOf(record);
    const { ordering = usual, partition, timestamp = Date.now() } = record;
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
    const displaced = key !== ownKey && ownKey && !key?.equals(ownKey);

    const headers: NonNullable<OutgoingRecord['headers']> = {
      ...record.headers,
      ...(name && { [EVENT_TYPE_HEADER]: name }),
      ...(displaced && { [OWN_KEY_HEADER]: ownKey }),
    };
    return {
      topic,
      key,
      timestamp,
      value: bytesOf('value', record.value),
      headers: Object.entries(headers).flatMap(([header, content]) =>
        content === undefined ? [] : [[Buffer.from(header), bytesOf(`headers.${header}`, content)]],
      ),
      place:
        ordering === 'Global'
          ? (count) => placeGlobal(topic, staticKey, count)
          : (count) => this.#place(topic, key, partition, count),
    };
  }

  #place(topic: string, key: Buffer | null, chosen: number | undefined, count: number): number {
    const partition =
      chosen ?? (key ? this.#partitioner(key, count) : Math.floor(this.#keyless++ / KEYLESS_RUN) % count);
    if (Number.isInteger(partition) && partition >= 0 && partition < count) return partition;
    throw refused(`topic "${topic}" has no partition ${partition}: use 0 to ${count - 1}`);
  }
}

/** By Java's partitioner whatever the options say, since every producer must agree on it. */
function placeGlobal(topic: string, key: string | undefined, count: number): number {
  if (key !== undefined) return javaPartitioner(Buffer.from(key), count);
  if (count > 1)
    throw refused(`topic "${topic}" has ${count} partitions, but Global order needs 1: set the event type's key`);
  return 0;
}
