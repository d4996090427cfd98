/** The producer that applications use. It buffers records, and keeps the order of each key even when a send fails. */
import { setMaxListeners } from 'node:events';
import { ANY_EVENT_TYPE } from '../../api/event-types-file.ts';
import { contentBytes } from '../../kafka/records/write.ts';
import { connect, type ClientConnection } from '../connection.ts';
import {
  parseProducerOptions,
  type ParsedProducerOptions,
  type ProducerOptions,
  type RecordOrdering,
} from '../options.ts';
import { readPodConfig, type PodConfig } from '../pod.ts';
import { Addressing, type DefaultRoute, type OutgoingRecord } from './addressing.ts';
import { KeyStreams } from './key-streams.ts';
import { asSendError, SendError, type AddressedRecord, type OrderTicket, type Receipt } from './pending-record.ts';
import { idempotentSender, type BatchSender } from './sender.ts';
import { TopicWriter } from './topic-writer.ts';

/** The approximate memory that a buffered record takes in addition to its content. */
const OVERHEAD_BYTES = 500;

type ProducerLimits = Pick<ParsedProducerOptions, 'maxBufferedBytes' | 'deliveryTimeoutMs' | 'compression'>;

export class Producer {
  readonly #connection: ClientConnection;
  readonly #addressing: Addressing;
  readonly #sender: BatchSender;
  readonly #limits: ProducerLimits;
  readonly #streams = new KeyStreams();
  readonly #writers = new Map<string, TopicWriter>();
  readonly #ended = new AbortController();
  #bufferedBytes = 0;
  #spaceAvailable: PromiseWithResolvers<undefined> | undefined;
  #emptied: PromiseWithResolvers<undefined> | undefined;
  #closing = false;

  /** Applications use `createProducer`. */
  constructor(
    connection: ClientConnection,
    addressing: Addressing,
    limits: ProducerLimits,
    sender = idempotentSender(connection),
  ) {
    this.#connection = connection;
    this.#addressing = addressing;
    this.#limits = limits;
    this.#sender = sender;
    setMaxListeners(0, this.#ended.signal);
  }

  /**
   * Resolves once every in-sync replica has the record. Records of one key are stored in the order of the calls, awaited or
   * not. Rejects with a `SendError`, and then so does every later record of that key, until `resume`.
   */
  send(record: OutgoingRecord): Promise<Receipt> {
    let ticket: OrderTicket | undefined;
    try {
      if (typeof record !== 'object' || Array.isArray(record))
        throw new SendError('Refused', 'send takes one record: { key, value }');
      ticket = this.#streams.admit(this.#addressing.streamOf(record));
      return this.#enqueue(this.#addressing.address(record), ticket);
    } catch (error) {
      ticket?.settle(asSendError(error));
      return Promise.reject(asSendError(error));
    }
  }

  /** @internal Sends a record that has already been validated and addressed. */
  async forward(record: AddressedRecord): Promise<Receipt> {
    return this.#enqueue(record, this.#streams.admit(undefined));
  }

  /** Allows the key of this record to be sent again after a failure. Without a record, it allows every key. */
  resume(record?: Partial<OutgoingRecord>): void {
    const stream = record && this.#addressing.streamOf(record);
    if (!record || stream !== undefined) this.#streams.resume(stream);
  }

  /** Resolves when the buffer is at most half full. Await it between sends that are not awaited. */
  async ready(): Promise<void> {
    if (this.#bufferedBytes > this.#limits.maxBufferedBytes / 2) {
      this.#spaceAvailable ??= Promise.withResolvers();
      await this.#spaceAvailable.promise;
    }
  }

  /** Refuses new records, waits until each that was sent is stored or has failed, and disconnects. */
  async close(): Promise<void> {
    this.#closing = true;
    if (this.#bufferedBytes > 0) {
      this.#emptied ??= Promise.withResolvers();
      await this.#emptied.promise;
    }
    this.abandon();
  }

  /** @internal Disconnects at once, and fails the records that are still buffered. */
  abandon(): void {
    this.#closing = true;
    this.#ended.abort(new SendError('InDoubt', 'the producer was closed'));
    this.#connection.cluster.close();
  }

  #enqueue(record: AddressedRecord, ticket: OrderTicket): Promise<Receipt> {
    const { maxBufferedBytes, deliveryTimeoutMs, compression } = this.#limits;
    const bytes = contentBytes(record);
    if (this.#closing) throw new SendError('Refused', 'the producer is closed: create another');
    if (this.#bufferedBytes + bytes + OVERHEAD_BYTES > maxBufferedBytes)
      throw new SendError(
        'BufferFull',
        `more than ${maxBufferedBytes} bytes would wait: await ready() between sends, or raise maxBufferedBytes`,
      );

    const context = { sender: this.#sender, signal: this.#ended.signal, compression };
    const writer = this.#writers.get(record.topic) ?? new TopicWriter(record.topic, this.#connection, context);
    this.#writers.set(record.topic, writer);
    this.#bufferedBytes += bytes + OVERHEAD_BYTES;
    return new Promise((resolve, reject) => {
      const settle = (outcome: Receipt | SendError) => {
        const failed = outcome instanceof SendError;
        ticket.settle(failed ? outcome : undefined);
        this.#free(bytes + OVERHEAD_BYTES);
        if (failed) reject(outcome);
        else resolve(outcome);
      };
      writer.add({ record, bytes, ticket, settle, deadline: performance.now() + deliveryTimeoutMs });
    });
  }

  #free(bytes: number): void {
    this.#bufferedBytes -= bytes;
    if (this.#bufferedBytes === 0) this.#emptied?.resolve(undefined);
    if (this.#bufferedBytes > this.#limits.maxBufferedBytes / 2) return;
    this.#spaceAvailable?.resolve(undefined);
    this.#spaceAvailable = undefined;
  }
}

/**
 * Returns the event type for records that name none. It must be one that the pod's own consumer accepts. If the
 * consumer accepts several other types, there is no default.
 */
function defaultEventType({
  OCG_EVENT_TYPE = '',
  OCG_ACCEPTS = OCG_EVENT_TYPE,
}: PodConfig['variables']): string | undefined {
  const accepted = OCG_ACCEPTS.split(',');
  if (accepted.includes(OCG_EVENT_TYPE) || accepted.includes(ANY_EVENT_TYPE)) return OCG_EVENT_TYPE || undefined;
  return accepted.length === 1 ? accepted[0] : undefined;
}

/** The pod's event type is the default, unless the options name another topic or event type. */
function defaultRoute(
  { topic, eventType: name, ordering, key }: ParsedProducerOptions,
  { variables }: PodConfig,
): DefaultRoute {
  const { OCG_TOPIC, OCG_EVENT_TYPE, OCG_ORDERING, OCG_KEY } = variables;
  const podTopic = OCG_TOPIC?.includes(',') ? undefined : OCG_TOPIC;
  const isPodEventType = (topic ?? podTopic) === podTopic && (name ?? OCG_EVENT_TYPE) === OCG_EVENT_TYPE;
  const route =
    isPodEventType && podTopic
      ? {
          name: name ?? defaultEventType(variables),
          topic: podTopic,
          ordering: ordering ?? (OCG_ORDERING as RecordOrdering | undefined),
          key: key ?? OCG_KEY,
        }
      : { name, topic: topic ?? podTopic, ordering, key };
  if (key !== undefined && route.ordering !== 'Global')
    throw new TypeError("options.key is the one key of a Global event type: remove it, or set ordering to 'Global'");
  return { ...route, explicit: { topic, ordering } };
}

/** Creates a producer, which connects at the first send. */
export function createProducer(options: ProducerOptions = {}): Producer {
  const parsed = parseProducerOptions(options);
  const pod = readPodConfig(parsed.bootstrapServers);
  return new Producer(connect(parsed, pod), new Addressing(defaultRoute(parsed, pod), parsed, pod), parsed);
}
