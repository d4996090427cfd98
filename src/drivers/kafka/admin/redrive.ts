/**
 * Sends dead letters back. The progress in the dead-letter topic is stored as the offsets of a group that nobody joins,
 * and is committed in the same transaction as the records. So a run that is interrupted has done all or nothing.
 */
import type { Cluster } from '../../../kafka/cluster.ts';
import type { Coordinators } from '../../../kafka/coordinators.ts';
import { ErrorCode } from '../../../kafka/error-codes.ts';
import { assertNoError, errorForCode, hasCode, onGroup } from '../../../kafka/errors.ts';
import { batchProducer } from '../../../kafka/produce.ts';
import { byTopic, TxnOffsetCommit, type TopicPartition } from '../../../kafka/protocol.ts';
import type { Compression } from '../../../kafka/records/compression.ts';
import { contentBytes, encodeBatch, type NewRecord } from '../../../kafka/records/write.ts';
import type { TopicMetadataCache } from '../../../kafka/topics.ts';
import { TransactionManager } from '../../../kafka/transaction-manager.ts';
import type { Redrives } from '../../../model/admin-client.ts';
import { BrokerError } from '../../../model/broker-error.ts';
import type { RedriveBatch, RedriveSource } from '../../../model/records.ts';
import { retryWhileUnavailable } from '../../../net/retry.ts';
import type { CallRunner } from './call-runner.ts';
import type { FetchOnce } from './fetch.ts';
import { readStoredOffsets, recommit, type StoredOffset } from './offset-renewal/recommit.ts';
import { readRecords } from './read-records.ts';

/** If the plugin is killed inside the transaction, `read_committed` consumers of its partitions wait this long. */
const TRANSACTION_TIMEOUT_MS = 60_000;
/** How long a request is retried after a transient error, such as a leader election. */
const RETRY_FOR_MS = 10_000;
/** This is half of the largest batch that a broker accepts by default. */
const MAX_BATCH_BYTES = 512 * 1024;
/** A record may have fitted its topic only because its producer compressed it. Every client can read gzip. */
const COMPRESSIONS_TO_TRY: Compression[] = ['none', 'gzip', 'zstd'];

interface RedriveDependencies {
  cluster: Cluster;
  coordinators: Coordinators;
  topics: TopicMetadataCache;
  calls: CallRunner;
  fetch: FetchOnce;
}

/** The id of both the group that stores the progress and the transaction. */
const redriveIdOf = ({ groupId }: RedriveSource) => `${groupId}.redrive`;

function offsetsByPartition(offsets: StoredOffset[]): (number | undefined)[] {
  const byPartition: (number | undefined)[] = [];
  for (const { index, offset } of offsets) byPartition[index] = offset;
  return Array.from(byPartition);
}

/** With `requireStable`, this fails as `Unavailable` while a transaction that has progress in it is still ending. */
function readProgress({ coordinators }: RedriveDependencies, source: RedriveSource, requireStable: boolean) {
  const id = redriveIdOf(source);
  return coordinators.with(id, async (node) => {
    const { offsets, pending } = await readStoredOffsets(node, id, requireStable);
    if (pending.length > 0)
      throw errorForCode(ErrorCode.UnstableOffsetCommit, onGroup('read the offsets of', id, 'Describe'));
    return offsets.filter(({ topic }) => topic === source.deadLetterTopic);
  });
}

/** The number of leading records that fit in one batch, which is at least one. */
function countFitting(records: NewRecord[]): number {
  let bytes = 0;
  const firstExcess = records.findIndex((record) => {
    bytes += contentBytes(record);
    return bytes > MAX_BATCH_BYTES;
  });
  return firstExcess < 0 ? records.length : Math.max(1, firstExcess);
}

/** One run's transaction. */
class RedriveTransaction {
  readonly #dependencies: RedriveDependencies;
  readonly #batch: RedriveBatch;
  readonly #id: string;
  readonly #manager: TransactionManager;

  constructor(dependencies: RedriveDependencies, batch: RedriveBatch) {
    this.#dependencies = dependencies;
    this.#batch = batch;
    this.#id = redriveIdOf(batch);
    this.#manager = new TransactionManager(dependencies.cluster, this.#id);
  }

  async run(): Promise<void> {
    // This aborts what an interrupted run has left open, and fences a run that is still going on.
    await this.#call(() => this.#manager.init(TRANSACTION_TIMEOUT_MS));
    await this.#assertProgressUnchanged();
    try {
      // The progress goes first, so that a missing ACL for it shows before any record is written.
      await this.#addProgress();
      await this.#addRecords();
    } catch (error) {
      // If the abort fails too, the transaction's timeout does the same.
      await this.#call(() => this.#manager.end(false)).catch(() => undefined);
      throw error;
    }
    await this.#call(() => this.#manager.end(true));
  }

  #call<T>(request: () => Promise<T>): Promise<T> {
    return retryWhileUnavailable(RETRY_FOR_MS, () => this.#dependencies.calls.run(this.#id, request));
  }

  async #assertProgressUnchanged(): Promise<void> {
    const { from } = this.#batch;
    const current = offsetsByPartition(await this.#call(() => readProgress(this.#dependencies, this.#batch, true)));
    if (current.length === from.length && current.every((offset, index) => offset === from[index])) return;
    throw new BrokerError('Refused', 'another run has sent dead letters since these were listed');
  }

  async #addProgress(): Promise<void> {
    const { deadLetterTopic: topic, to } = this.#batch;
    const groupId = this.#id;
    const offsets = to.flatMap((offset, index) =>
      offset === undefined ? [] : { topic, index, offset, leaderEpoch: -1, metadata: '' },
    );
    const member = { groupId, generation: -1, memberId: '', instanceId: null };
    const request = { ...this.#manager.identity, ...member, topics: byTopic(offsets, (offset) => offset) };
    await this.#call(() => this.#manager.addGroup(groupId));
    await this.#call(() =>
      this.#dependencies.coordinators.with(groupId, async ({ writes }) => {
        const results = (await writes.send(TxnOffsetCommit, request)).topics.flatMap((it) => it.partitions);
        assertNoError(results, onGroup('commit offsets for', groupId, 'Read'));
      }),
    );
  }

  async #addRecords(): Promise<void> {
    // The records get the present time, because retention could delete a record with its old time at once.
    const timestamp = Date.now();
    const writes = new Map<string, TopicPartition & { records: NewRecord[] }>();
    for (const { topic, partition: index, key, value, headers } of this.#batch.records) {
      const write = writes.get(`${index} ${topic}`) ?? { topic, index, records: [] };
      writes.set(`${index} ${topic}`, write);
      write.records.push({ timestamp, key, value, headers: headers.map(([name, it]) => [Buffer.from(name), it]) });
    }
    await this.#call(() => this.#manager.addPartitions([...writes.values()]));
    for (const { records, ...partition } of writes.values()) {
      let sequence = 0;
      while (sequence < records.length) {
        const rest = records.slice(sequence);
        sequence += await this.#produceSome(partition, rest.slice(0, countFitting(rest)), sequence);
      }
    }
  }

  /**
   * Writes as many of the leading records as the topic takes in one batch, and resolves to their number. A retry sends
   * the same sequence number, so the broker stores the batch once.
   */
  async #produceSome(
    partition: TopicPartition,
    records: NewRecord[],
    sequence: number,
    [compression, ...stronger] = COMPRESSIONS_TO_TRY,
  ): Promise<number> {
    const batch = encodeBatch(records, { ...this.#manager.identity, sequence, transactional: true }, compression);
    const produce = batchProducer(this.#dependencies.topics, this.#id);
    try {
      await this.#call(() => produce(partition, batch));
      return records.length;
    } catch (error) {
      if (!hasCode(error, ErrorCode.MessageTooLarge, ErrorCode.RecordListTooLarge)) throw error;
      if (records.length > 1) return this.#produceSome(partition, records.slice(0, records.length >> 1), sequence);
      if (stronger.length === 0) throw error;
      return this.#produceSome(partition, records, sequence, stronger);
    }
  }
}

/** A commit in a transaction cannot state its own retention time, so the same offsets are committed again with one. */
async function keepProgress(dependencies: RedriveDependencies, source: RedriveSource): Promise<void> {
  const id = redriveIdOf(source);
  const offsets = await readProgress(dependencies, source, true);
  if (await dependencies.coordinators.with(id, (node) => recommit(node, id, offsets))) return;
  throw new BrokerError('Refused', `group "${id}" has members: give those consumers another group`);
}

export function redrives(dependencies: RedriveDependencies): Redrives {
  const { calls, fetch } = dependencies;
  return {
    progress: (source) =>
      calls.run(redriveIdOf(source), async () => offsetsByPartition(await readProgress(dependencies, source, false))),
    read: (topic, partition, from, to) => readRecords(fetch, { topic, partition, from, to }),
    send: (batch) => new RedriveTransaction(dependencies, batch).run(),
    keepProgress: (source) => calls.run(redriveIdOf(source), () => keepProgress(dependencies, source)),
  };
}
