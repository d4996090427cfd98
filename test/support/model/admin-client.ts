/** Stands in for an `AdminClient`. It reads a `KafkaModel` at once, and hands each write to `send`. */
import { addressOf } from '../../../src/api/brokers/index.ts';
import { BrokerError } from '../../../src/model/broker-error.ts';

export function adminClientOver(kafka, spec, send) {
  function reach(request) {
    if (!kafka.isReachable) throw new BrokerError('Unreachable', 'no broker answers');
    return request();
  }
  const read = async (request) => reach(request);
  // The model has a method for each kind of write.
  const write = (request) => send(request, () => reach(() => kafka[request.do](request)));

  return {
    model: spec.pulsar ? 'Subscriptions' : 'Log',

    cluster: () => read(() => kafka.describeCluster(addressOf(spec))),
    topic: (name) => read(() => kafka.describeTopic(name)),
    topicConfig: (name, keys) => read(() => kafka.describeConfig(name, keys)),
    bounds: (topic) => read(() => kafka.listOffsets(topic)),
    group: (groupId) => read(() => kafka.describeGroup(groupId)),
    committed: (groupId, topics) => read(() => kafka.fetchOffsets(groupId, topics)),
    progress: (groupId, [topic]) => read(() => ({ topics: [], written: kafka.backlog({ groupId, topic }).written })),
    inquire: (inquiry) => read(() => kafka.inquire(inquiry)),
    reassigningTopics: () => read(() => kafka.reassigningTopics()),
    throttledBrokers: () => read(() => [...kafka.throttled].map((broker) => ({ broker, inherited: false }))),
    // The model's logs have a record at every offset.
    scanBatchHeaders: (_topic, _partition, offset) => read(() => ({ to: offset + 1, records: 1, first: { offset } })),
    barriers: { read: () => Promise.reject(new BrokerError('Unavailable', 'the model has no transactions')) },

    createTopic: (topic) => write({ do: 'CreateTopic', topic }),
    configure: (topic, changes) => write({ do: 'Configure', topic, changes }),
    grow: (topic, partitions) => write({ do: 'Grow', topic, partitions }),
    reassign: (topic, assignments) => write({ do: 'Reassign', topic, assignments }),
    throttle: (broker, bytesPerSecond) => write({ do: 'Throttle', broker, bytesPerSecond }),
    commit: (groupId, offsets, metadata) => write({ do: 'Commit', groupId, offsets, ...(metadata && { metadata }) }),
    commitBesideMembers: (groupId, offsets) => write({ do: 'Commit', groupId, offsets, besideMembers: true }),
    keepOffsets: (groupId) => write({ do: 'KeepOffsets', groupId }),
    saveHistory: (topic, history) => write({ do: 'SaveHistory', topic, history }),
    evict: (groupId, member) => write({ do: 'Evict', groupId, member }),
  };
}
