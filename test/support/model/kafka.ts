/** A model of Kafka: as much as plans read and write, including what the real one wrongly accepts. */
const known = (value) => ({ known: true, value });
const DEFAULTS = { 'min.insync.replicas': '1', 'unclean.leader.election.enable': 'false', 'retention.ms': '7' };
const BROKERS = [1, 2, 3].map((id) => ({ id }));

export class Refusal extends Error {}

export class KafkaModel {
  topics = new Map();
  offsets = new Map();
  /** Each with its `groupId`. */
  members = [];
  throttled = new Set();

  view(topicNames, groupIds) {
    const topic = ({ name, partitions, config, end }) => ({
      id: `id-${name}`,
      partitions: partitions.map(({ replicas, inSync }) => ({ leader: inSync[0], replicas, inSync })),
      bounds: known(partitions.map(() => ({ start: 0, stable: end, end }))),
      config: known(
        Object.fromEntries(
          Object.entries({ ...DEFAULTS, ...config }).map(([key, value]) => [key, { value, overridden: key in config }]),
        ),
      ),
    });
    const group = (id) => ({
      rebalancing: false,
      members: this.members.filter(({ groupId }) => groupId === id),
      committed: this.offsets.get(id) ?? new Map(),
    });
    const moving = [...this.topics.values()].filter(({ partitions }) => partitions.some(({ target }) => target));
    return structuredClone({
      cluster: { id: 'cluster', brokers: BROKERS },
      topics: new Map(
        topicNames.map((name) => [name, known(this.topics.has(name) ? topic(this.topics.get(name)) : undefined)]),
      ),
      groups: new Map(groupIds.map((id) => [id, known(group(id))])),
      moves: known({
        topics: moving.map(({ name }) => name),
        throttled: [...this.throttled].map((broker) => ({ broker, inherited: false })),
      }),
    });
  }

  CreateTopic({ topic: { name, partitions, replicationFactor, config } }) {
    if ('no.such.key' in config) throw new Refusal();
    if (this.topics.has(name)) return;
    this.topics.set(name, { name, partitions: [], config: { ...config }, end: 0 });
    this.#extend(name, partitions, replicationFactor);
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

  Commit({ groupId, offsets }) {
    if (this.members.some((member) => member.groupId === groupId)) throw new Refusal();
    const stored = this.offsets.get(groupId) ?? new Map();
    for (const [topic, list] of offsets)
      stored.set(
        topic,
        list.map((offset, at) => offset ?? stored.get(topic)?.[at]),
      );
    this.offsets.set(groupId, stored);
  }

  KeepOffsets() {}

  Evict({ member }) {
    this.members = this.members.filter(({ id }) => id !== member.id);
  }

  /** What can happen next by itself. */
  events() {
    const moving = [...this.topics.values()].flatMap(({ partitions }) => partitions.filter(({ target }) => target));
    return moving.map((partition) => () => this.#finish(partition));
  }

  #finish(partition) {
    Object.assign(partition, { replicas: partition.target, inSync: partition.target, target: undefined });
  }

  #extend(name, count, replicationFactor) {
    const { partitions } = this.topics.get(name);
    while (partitions.length < count) {
      const replicas = Array.from({ length: replicationFactor }, (_, at) => ((partitions.length + at) % 3) + 1);
      partitions.push({ replicas, inSync: replicas });
    }
  }
}
