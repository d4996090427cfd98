/** A model of Kafka: as much as the operator reads and writes, including what the real one wrongly accepts. */
import { partitionFor } from '../../../src/api/partitioner.ts';
import { BrokerError } from '../../../src/model/broker-error.ts';

const DEFAULTS = { 'min.insync.replicas': '1', 'unclean.leader.election.enable': 'false', 'retention.ms': '-1' };
const boundsOf = ({ start, log }) => ({ start, stable: log.length, end: log.length });
const BROKERS = [1, 2, 3].map((id) => ({ id }));

export class Refusal extends BrokerError {
  constructor() {
    super('Refused', 'refused');
  }
}

export class KafkaModel {
  topics = new Map();
  offsets = new Map();
  /** The metadata of commits, by `<group> <topic> <partition>`. */
  commitMetadata = new Map();
  /** Each with its `groupId`. */
  members = [];
  throttled = new Set();
  now = 1e6;
  sessionsExpire = false;
  isReachable = true;
  clusterId = 'cluster';
  /** The addresses under which the model poses as another cluster. */
  clusterIdsByAddress = new Map();
  /** Each record that a consumer has handled, with its `groupId`, in turn. */
  handled = [];
  #made = 0;

  describeCluster(address) {
    return { id: this.clusterIdsByAddress.get(address) ?? this.clusterId, brokers: BROKERS };
  }

  describeTopic(name) {
    const topic = this.topics.get(name);
    if (!topic) return undefined;
    const partitions = topic.partitions.map(({ replicas, inSync }) => ({ leader: inSync[0], replicas, inSync }));
    return { id: topic.id, partitions };
  }

  describeConfig(name, keys) {
    const { config } = this.topics.get(name);
    const entries = Object.entries({ ...DEFAULTS, ...config }).filter(([key]) => keys.includes(key));
    return Object.fromEntries(entries.map(([key, value]) => [key, { value, overridden: key in config }]));
  }

  listOffsets(topic) {
    return this.topics.get(topic).partitions.map(boundsOf);
  }

  describeGroup(groupId) {
    return { rebalancing: false, members: this.members.filter((member) => member.groupId === groupId) };
  }

  fetchOffsets(groupId, topics) {
    return new Map([...(this.offsets.get(groupId) ?? [])].filter(([topic]) => topics.includes(topic)));
  }

  reassigningTopics() {
    const moving = [...this.topics.values()].filter(({ partitions }) => partitions.some(({ target }) => target));
    return moving.map(({ name }) => name);
  }

  /** Returns false if the topic exists. */
  CreateTopic({ topic: { name, partitions, replicationFactor, config } }) {
    if ('no.such.key' in config) throw new Refusal();
    if (this.topics.has(name)) return false;
    this.topics.set(name, { name, id: `id-${name}-${++this.#made}`, partitions: [], config: { ...config } });
    this.#extend(name, partitions, replicationFactor);
    return true;
  }

  Configure({ topic, changes }) {
    if ('no.such.key' in changes) throw new Refusal();
    const stored = this.topics.get(topic);
    stored.config = Object.fromEntries(
      Object.entries({ ...stored.config, ...changes }).filter(([, value]) => value !== null),
    );
  }

  Grow({ topic, partitions }) {
    this.#extend(topic, partitions, this.topics.get(topic).partitions[0].replicas.length);
  }

  Reassign({ topic, assignments }) {
    for (const { index, replicas } of assignments) {
      const partition = this.topics.get(topic).partitions[index];
      Object.assign(partition, { target: replicas, replicas: [...new Set([...replicas, ...partition.replicas])] });
      if (replicas.every((id) => partition.inSync.includes(id))) this.#finish(partition);
    }
  }

  Throttle({ broker, bytesPerSecond }) {
    this.throttled[bytesPerSecond === null ? 'delete' : 'add'](broker);
  }

  Commit({ groupId, offsets, besideMembers, metadata = '' }) {
    if (!besideMembers && this.members.some((member) => member.groupId === groupId)) throw new Refusal();
    const stored = this.offsets.get(groupId) ?? new Map();
    for (const [topic, list] of offsets)
      stored.set(
        topic,
        this.topics.get(topic).partitions.map((_, at) => list[at] ?? stored.get(topic)?.[at]),
      );
    this.offsets.set(groupId, stored);
    for (const [topic, list] of offsets) {
      for (const [at, offset] of list.entries()) {
        if (offset !== undefined) this.commitMetadata.set(`${groupId} ${topic} ${at}`, metadata);
      }
    }
  }

  /** Returns the time after which they must be kept again. The model's offsets never expire by themselves. */
  KeepOffsets() {
    return Infinity;
  }

  SaveHistory({ topic, history }) {
    this.topics.get(topic).history = JSON.parse(JSON.stringify(history));
  }

  append(topic, record = { key: 'k' }) {
    const { partitions } = this.topics.get(topic);
    partitions[partitionFor(record.key, partitions.length)].log.push(Object.assign(record, { time: this.now }));
  }

  deleteTopic(name) {
    this.topics.delete(name);
    for (const offsets of this.offsets.values()) offsets.delete(name);
  }

  inquire(inquiry) {
    const { partitions = [], history } = this.topics.get(inquiry.topic) ?? {};
    if (inquiry.ask === 'History') return history;
    if (inquiry.ask === 'Offsets') return this.offsets.get(inquiry.groupId)?.get(inquiry.topic) ?? [];
    if (inquiry.ask === 'CommitMetadata') {
      return partitions.map((_, at) => this.commitMetadata.get(`${inquiry.groupId} ${inquiry.topic} ${at}`) ?? '');
    }
    if (inquiry.ask === 'OffsetsAtTime') {
      const found = partitions.map(({ log, start }) =>
        log.findIndex(({ time }, at) => at >= start && time >= inquiry.time),
      );
      return found.map((offset) => (offset < 0 ? undefined : offset));
    }
    if (inquiry.ask === 'DroppedType') {
      const { groupId, topic, to, handled, kept } = inquiry;
      const committed = this.offsets.get(groupId)?.get(topic) ?? [];
      const waiting = partitions.flatMap(({ log }, at) => log.slice(committed[at] ?? 0, to[at] ?? 0));
      const isDropped = ({ type }) => type && !kept.includes(type) && (handled.includes(type) || handled.includes('*'));
      return { isFound: waiting.some(isDropped), complete: true };
    }
    if (inquiry.ask === 'KeyRecords') {
      const { key, committed, since, from = 0, partition } = inquiry;
      const { log, start } = partitions[partition];
      const matching = log.map((it, offset) => ({ ...it, offset })).slice(Math.max(start, from));
      const found = matching.filter((it) => it.key === key && (it.offset >= committed || it.time >= since));
      const times = found.map(({ time }) => time);
      const unread = found.filter(({ offset }) => offset >= committed).length;
      return {
        records: found.length,
        unread,
        firstTime: Math.min(...times),
        lastTime: Math.max(...times),
        complete: true,
      };
    }
    return this.backlog(inquiry);
  }

  backlog({ groupId, topic, from = [], to }) {
    const { partitions = [] } = this.topics.get(topic) ?? {};
    const committed = this.offsets.get(groupId)?.get(topic) ?? [];
    const waiting = partitions.flatMap(({ log, start }, at) =>
      log.slice(Math.max(start, committed[at] ?? 0, from[at] ?? 0), to && (to[at] ?? 0)),
    );
    const written = partitions.reduce((total, { log }) => total + log.length, 0);
    const oldest = waiting.length > 0 ? Math.min(...waiting.map(({ time }) => time)) : undefined;
    return { records: waiting.length, written, oldest, bytes: 0 };
  }

  /** Each handles and commits one record. The newest partitions come first, since that is what reorders. */
  readings() {
    const readers = this.members.filter(({ alive }) => alive);
    return readers.flatMap(({ groupId, topics }) =>
      topics.flatMap((topic) =>
        (this.topics.get(topic)?.partitions ?? []).flatMap((_, at) => this.#reading(groupId, topic, at)).reverse(),
      ),
    );
  }

  /** As with `auto.offset.reset=earliest`. */
  #reading(groupId, topic, partition) {
    const { log, start } = this.topics.get(topic).partitions[partition];
    const offsets = this.offsets.get(groupId) ?? new Map();
    const committed = offsets.get(topic)?.[partition] ?? start;
    const offset = committed < start || committed > log.length ? start : committed;
    const read = () => {
      this.handled.push({ groupId, record: log[offset] });
      const list = this.topics.get(topic).partitions.map((_, at) => offsets.get(topic)?.[at]);
      this.offsets.set(groupId, offsets.set(topic, list.with(partition, offset + 1)));
    };
    return offset < log.length ? [read] : [];
  }

  /** One that is alive joins again. */
  Evict({ member }) {
    const rejoined = this.members
      .filter(({ id, alive }) => id === member.id && alive)
      .map((it) => ({ ...it, id: `${it.id}+` }));
    this.members = [...this.members.filter(({ id }) => id !== member.id), ...rejoined];
  }

  /** What can happen next by itself. */
  events() {
    const moving = [...this.topics.values()].flatMap(({ partitions }) => partitions.filter(({ target }) => target));
    const dead = this.members.filter(({ alive }) => !alive && this.sessionsExpire);
    return [
      ...moving.map((partition) => () => this.#finish(partition)),
      ...this.readings(),
      ...dead.map((member) => () => this.Evict({ member })),
    ];
  }

  #finish(partition) {
    Object.assign(partition, { replicas: partition.target, inSync: partition.target, target: undefined });
  }

  #extend(name, count, replicationFactor) {
    const { partitions } = this.topics.get(name);
    while (partitions.length < count) {
      const replicas = Array.from({ length: replicationFactor }, (_, at) => ((partitions.length + at) % 3) + 1);
      partitions.push({ replicas, inSync: replicas, start: 0, log: [] });
    }
  }
}
