import { setMaxListeners } from 'node:events';
import { ANY_EVENT_TYPE } from '../../api/event-types-file.ts';
import { contentBytes } from '../../kafka/records/write.ts';
import { connect, type Connection } from '../connection.ts';
import { producerChoices, type Ordering, type ProducerChoices, type ProducerOptions } from '../options.ts';
import { podOn, type Pod } from '../pod.ts';
import { Addressing, type OutgoingRecord, type UsualRoute } from './addressing.ts';
import { asSendError, SendError, type Addressed, type Receipt, type Ticket } from './parcel.ts';
import { idempotentSender, type Sender } from './sender.ts';
import { Streams } from './streams.ts';
import { TopicWriter } from './topic-writer.ts';

/** About what a waiting record costs beside its content. */
const OVERHEAD_BYTES = 500;

type Limits = Pick<ProducerChoices, 'maxBufferedBytes' | 'deliveryTimeoutMs' | 'compression'>;

export class Producer {
  readonly #connection: Connection;
  readonly #addressing: Addressing;
  readonly #sender: Sender;
  readonly #limits: Limits;
  readonly #streams = new Streams();
  readonly #writers = new Map<string, TopicWriter>();
  readonly #ended = new AbortController();
  #buffered = 0;
  #room: PromiseWithResolvers<undefined> | undefined;
  #emptied: PromiseWithResolvers<undefined> | undefined;
  #closing = false;

  /** Applications use `createProducer`. */
  constructor(connection: Connection, addressing: Addressing, limits: Limits, sender = idempotentSender(connection)) {
    [this.#connection, this.#addressing, this.#limits, this.#sender] = [connection, addressing, limits, sender];
    setMaxListeners(0, this.#ended.signal);
  }

  /**
   * Resolves once every in-sync replica has the record. Records of one key are stored in the order of the calls, awaited or
   * not. Rejects with a `SendError`, and then so does every later record of that key, until `resume`.
   */
  send(record: OutgoingRecord): Promise<Receipt> {
    let ticket: Ticket | undefined;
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

  /** @internal For a record that has been checked already. */
  async forward(record: Addressed): Promise<Receipt> {
    return this.#enqueue(record, this.#streams.admit(undefined));
  }

  /** Lets the key of this record be sent again after a failure. Without a record, every key. */
  resume(record?: Partial<OutgoingRecord>): void {
    const stream = record && this.#addressing.streamOf(record);
    if (!record || stream !== undefined) this.#streams.resume(stream);
  }

  /** Resolves when the buffer is at most half full. Await it between sends that are not awaited. */
  async ready(): Promise<void> {
    if (this.#buffered > this.#limits.maxBufferedBytes / 2) await (this.#room ??= Promise.withResolvers()).promise;
  }

  /** Refuses new records, waits until each that was sent is stored or has failed, and disconnects. */
  async close(): Promise<void> {
    this.#closing = true;
    if (this.#buffered > 0) await (this.#emptied ??= Promise.withResolvers()).promise;
    this.abandon();
  }

  /** @internal Fails what still waits. */
  abandon(): void {
    this.#closing = true;
    this.#ended.abort(new SendError('InDoubt', 'the producer was closed'));
    this.#connection.cluster.close();
  }

  #enqueue(record: Addressed, ticket: Ticket): Promise<Receipt> {
    const { maxBufferedBytes, deliveryTimeoutMs, compression } = this.#limits;
    const bytes = contentBytes(record);
    if (this.#closing) throw new SendError('Refused', 'the producer is closed: create another');
    if (this.#buffered + bytes + OVERHEAD_BYTES > maxBufferedBytes)
      throw new SendError(
        'BufferFull',
        `more than ${maxBufferedBytes} bytes would wait: await ready() between sends, or raise maxBufferedBytes`,
      );

    const post = { sender: this.#sender, signal: this.#ended.signal, compression };
    const writer = this.#writers.get(record.topic) ?? new TopicWriter(record.topic, this.#connection, post);
    this.#writers.set(record.topic, writer);
    this.#buffered += bytes + OVERHEAD_BYTES;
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
    this.#buffered -= bytes;
    if (this.#buffered === 0) this.#emptied?.resolve(undefined);
    if (this.#buffered > this.#limits.maxBufferedBytes / 2) return;
    this.#room?.resolve(undefined);
    this.#room = undefined;
  }
}

/** A record must not get a header that the pod's own consumer would skip. Of several, none can be chosen for it. */
function usualName({ OCG_EVENT_TYPE = '', OCG_ACCEPTS = OCG_EVENT_TYPE }: Pod['variables']): string | undefined {
  const accepted = OCG_ACCEPTS.split(',');
  if (accepted.includes(OCG_EVENT_TYPE) || accepted.includes(ANY_EVENT_TYPE)) return OCG_EVENT_TYPE || undefined;
  return accepted.length === 1 ? accepted[0] : undefined;
}

/** The pod's event type is the usual one, unless the options name another topic or event type. */
function usualRoute({ topic, eventType: name, ordering, key }: ProducerChoices, { variables }: Pod): UsualRoute {
  const { OCG_TOPIC, OCG_EVENT_TYPE, OCG_ORDERING, OCG_KEY } = variables;
  const podTopic = OCG_TOPIC?.includes(',') ? undefined : OCG_TOPIC;
  const isPods = (topic ?? podTopic) === podTopic && (name ?? OCG_EVENT_TYPE) === OCG_EVENT_TYPE;
  const route =
    isPods && podTopic
      ? {
          name: name ?? usualName(variables),
          topic: podTopic,
          ordering: ordering ?? (OCG_ORDERING as Ordering | undefined),
          key: key ?? OCG_KEY,
        }
      : { name, topic: topic ?? podTopic, ordering, key };
  if (key !== undefined && route.ordering !== 'Global')
    throw new TypeError("options.key is the one key of a Global event type: remove it, or set ordering to 'Global'");
  return { ...route, stated: { topic, ordering } };
}

/** It connects at the first send. */
export function createProducer(options: ProducerOptions = {}): Producer {
  const choices = producerChoices(options);
  const pod = podOn(choices.bootstrapServers);
  return new Producer(connect(choices, pod), new Addressing(usualRoute(choices, pod), choices, pod), choices);
}
