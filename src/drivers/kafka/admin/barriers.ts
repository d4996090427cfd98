/** A transaction left open on a partition stops `read_committed` consumers there, whatever others write after it. */
import { BARRIER_EVENT_TYPE } from '../../../api/event-types-file.ts';
import { EVENT_TYPE_HEADER } from '../../../api/names.ts';
import type { Cluster } from '../../../kafka/cluster.ts';
import { Code } from '../../../kafka/codes.ts';
import { assertNoError, hasCode, onTopic } from '../../../kafka/errors.ts';
import { storer } from '../../../kafka/produce.ts';
import { DescribeProducers, type Place } from '../../../kafka/protocol.ts';
import { batchOf } from '../../../kafka/records/write.ts';
import type { TopicMetadataCache } from '../../../kafka/topics.ts';
import { Transactor } from '../../../kafka/transactor.ts';
import type { Barriers } from '../../../model/admin-client.ts';
import type { BarrierFacts, Growth } from '../../../model/broker-facts.ts';
import { retryWhileUnavailable } from '../../../net/retry.ts';
import type { Calls } from './calls.ts';

/** The default of `transaction.max.timeout.ms`. */
const longestMs = 900_000;
const shortestMs = 10_000;

const idOf = ({ topic, to }: Growth) => `ordered-consumer-operator.${topic}.${to}`;
const newPlaces = ({ topic, from, to }: Growth) =>
  Array.from({ length: to - from }, (_, at) => ({ topic, index: from + at }));

/** What a `read_uncommitted` consumer would see. */
const holdRecord = () => ({
  timestamp: Date.now(),
  key: Buffer.from('ocg-hold'),
  value: Buffer.alloc(0),
  headers: [[Buffer.from(EVENT_TYPE_HEADER), Buffer.from(BARRIER_EVENT_TYPE)] satisfies [Buffer, Buffer]],
});

async function openFrom(
  topics: TopicMetadataCache,
  producerId: number,
  topic: string,
  places: Place[],
): Promise<(number | undefined)[]> {
  const leaders = await Promise.all(places.map((it) => topics.leaderOf(it)));
  const offsets = new Map<number, number | undefined>();
  for (const [node, led] of Map.groupBy(places, (_, at) => leaders[at])) {
    const request = { topics: [{ name: topic, partitions: led.map(({ index }) => index) }] };
    const partitions = (await node?.reads.send(DescribeProducers, request))?.topics[0]?.partitions ?? [];
    assertNoError(partitions, onTopic('describe the producers of', topic, 'Read'));
    for (const { index, producers } of partitions)
      offsets.set(index, producers.find((it) => it.producerId === producerId && it.openFrom >= 0)?.openFrom);
  }
  return places.map(({ index }) => offsets.get(index));
}

export function barriers(
  cluster: Cluster,
  topics: TopicMetadataCache,
  calls: Calls,
  tryGrow: (topic: string, to: number) => Promise<void>,
): Barriers {
  /** Reading the broker's limit would take an ACL on the cluster, so shorter times are tried instead. */
  async function begin(growth: Growth, timeoutMs = longestMs): Promise<Transactor> {
    const transactor = new Transactor(cluster, idOf(growth));
    try {
      await transactor.init(timeoutMs);
      return transactor;
    } catch (error) {
      if (!hasCode(error, Code.InvalidTransactionTimeout) || timeoutMs / 2 < Math.max(shortestMs, growth.leastMs ?? 0))
        throw error;
      return begin(growth, Math.floor(timeoutMs / 2));
    }
  }

  async function rehearse(growth: Growth): Promise<void> {
    await tryGrow(growth.topic, growth.to);
    const [transactor, first] = [await begin(growth), [{ topic: growth.topic, index: 0 }]];
    await openFrom(topics, -1, growth.topic, first);
    await transactor.add(first);
    for (const group of growth.groups) await transactor.addGroup(group);
    await transactor.end(false);
  }

  async function place(growth: Growth): Promise<void> {
    const [transactor, places] = [await begin(growth), newPlaces(growth)];
    await transactor.add(places);
    const batch = batchOf([holdRecord()], { ...transactor.identity, sequence: 0, transactional: true });
    const store = storer(topics, idOf(growth));
    await Promise.all(places.map((it) => retryWhileUnavailable(4000, () => store(it, batch))));
  }

  async function read(growth: Growth): Promise<BarrierFacts> {
    const found = await new Transactor(cluster, idOf(growth)).describe();
    if (found?.state !== 'Ongoing') return { rehearsed: found?.state.endsWith('Abort') ?? false };
    const { startTime, timeoutMs, producerId } = found;
    const grown = (await topics.existing(growth.topic)).partitions.length >= growth.to;
    const offsets = grown ? await openFrom(topics, producerId, growth.topic, newPlaces(growth)) : [undefined];
    const whole = offsets.every((offset) => offset !== undefined);
    return {
      rehearsed: false,
      open: { since: startTime, until: startTime + timeoutMs, offsets: whole ? offsets : undefined },
    };
  }

  const called =
    <T>(call: (growth: Growth) => Promise<T>) =>
    (growth: Growth) =>
      calls.run(growth.topic, () => topics.withLeaders(growth.topic, () => call(growth)));
  return {
    rehearse: called(rehearse),
    place: called(place),
    read: called(read),
    release: called((it) => begin(it).then(() => undefined)),
  };
}
