/** Brings consumer groups into states that kafkajs' public API cannot: leader epochs, Streams members, pending offsets. */
import { randomUUID } from 'node:crypto';
import { kafkaClient } from '../../sandbox/traffic.ts';
import { eventually } from '../../sandbox/wait.ts';
import { parseServers } from '../../src/api/address.ts';
import { addressRule } from '../../src/api/allowed-addresses.ts';
import { Cluster } from '../../src/kafka/cluster.ts';
import { Coordinators } from '../../src/kafka/coordinators.ts';
import { MemberOffsetCommit, OffsetFetch, TxnOffsetCommit } from '../../src/kafka/protocol.ts';
import { plainHeartbeat, StreamsGroupHeartbeat } from '../../src/kafka/protocol/streams.ts';
import { TransactionManager } from '../../src/kafka/transaction-manager.ts';
import { createLogger } from '../../src/telemetry/log.ts';

const outsider = { generation: -1, memberId: '', instanceId: null };
const onFirstPartition = (topic, stored) => [
  { name: topic, partitions: [{ index: 0, leaderEpoch: -1, metadata: '', ...stored }] },
];

/** Offsets are those of partition 0, as `{ offset, leaderEpoch, metadata }`. */
export class Groups {
  #bootstrap;
  #cluster;
  #coordinators;
  #consumers = [];

  constructor(bootstrap) {
    this.#bootstrap = bootstrap;
    this.#cluster = new Cluster(parseServers(bootstrap), { log: createLogger('error'), allows: addressRule('') });
    this.#coordinators = new Coordinators(this.#cluster);
  }

  #send(groupId, api, request) {
    return this.#coordinators.with(groupId, (node) => node.writes.send(api, { groupId, ...request }));
  }

  #commit(groupId, api, request) {
    return eventually(async () => {
      const answer = await this.#send(groupId, api, { ...outsider, ...request });
      expect(answer.topics[0].partitions[0].errorCode).toBe(0);
    });
  }

  /** Commits as a consumer that uses `assign()` does. */
  commit(groupId, topic, stored) {
    return this.#commit(groupId, MemberOffsetCommit, { topics: onFirstPartition(topic, stored) });
  }

  /** Leaves an offset pending in a transaction, and gives the function that commits it. */
  async beginCommit(groupId, topic, stored) {
    const transactor = new TransactionManager(this.#cluster, randomUUID());
    await eventually(() => transactor.init(60_000));
    await transactor.addGroup(groupId);
    await this.#commit(groupId, TxnOffsetCommit, { ...transactor.identity, topics: onFirstPartition(topic, stored) });
    return async () => {
      await transactor.end(true);
      await this.stored(groupId, topic);
    };
  }

  /** Waits until no transaction is pending on it. */
  stored(groupId, topic) {
    const request = { groups: [{ id: groupId, topics: [{ name: topic, partitions: [0] }] }], requireStable: true };
    return eventually(async () => {
      const { groups } = await this.#send(groupId, OffsetFetch, request);
      const { offset, leaderEpoch, metadata, errorCode } = groups[0].topics[0].partitions[0];
      expect(errorCode).toBe(0);
      return { offset, leaderEpoch, metadata };
    });
  }

  /** Gives a classic member that commits nothing, once it has joined. */
  async join(groupId, topic) {
    const consumer = kafkaClient(this.#bootstrap).consumer({ groupId, maxWaitTimeInMs: 500, heartbeatInterval: 500 });
    this.#consumers.push(consumer);
    await consumer.connect();
    await consumer.subscribe({ topic });
    await consumer.run({ autoCommit: false, eachMessage: () => Promise.resolve() });
    return consumer;
  }

  /** Gives a member of a Streams group, which stays for as long as `heartbeat` is called. */
  async joinStreams(groupId, topic) {
    const member = plainHeartbeat(groupId, randomUUID(), 0);
    const heartbeat = async (fields = {}) => {
      const answer = await this.#send(groupId, StreamsGroupHeartbeat, { ...member, ...fields });
      expect(answer).toMatchObject({ errorCode: 0, errorMessage: '' });
      member.epoch = answer.epoch;
    };
    const lists = {
      sourcePatterns: [],
      changelogTopics: [],
      repartitionSinkTopics: [],
      repartitionSourceTopics: [],
      copartitionGroups: [],
    };
    await eventually(() =>
      heartbeat({
        rebalanceTimeoutMs: 60_000,
        topology: { epoch: 0, subtopologies: [{ id: '0', sourceTopics: [topic], ...lists }] },
        active: [],
        standby: [],
        warmup: [],
        processId: randomUUID(),
        endpoint: { host: 'example.com', port: 80 },
      }),
    );
    return { heartbeat, leave: () => heartbeat({ epoch: -1 }) };
  }

  async close() {
    await Promise.all(this.#consumers.map((consumer) => consumer.disconnect()));
    this.#cluster.close();
  }
}
