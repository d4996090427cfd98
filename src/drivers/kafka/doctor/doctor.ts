/** Runs the checks of `kubectl ocg doctor` on Kafka, after reading the topic and broker config that they need. */
import { answer } from '../../../model/broker-error.ts';
import type { Doctor } from '../../../model/doctor.ts';
import { BROKER_KEYS, checkBrokers } from './broker-checks.ts';
import { TOPIC_KEYS, checkTopic } from './topic-checks.ts';

export const kafkaDoctor: Doctor = {
  async topic(admin, profile, cluster, name, { partitions }) {
    const config = await answer(admin.topicConfig(name, TOPIC_KEYS));
    return checkTopic(profile, cluster, partitions, config);
  },
  async brokers(admin, profile, cluster) {
    const configs = await Promise.all(cluster.brokers.map(({ id }) => answer(admin.brokerConfig(id, BROKER_KEYS))));
    return checkBrokers(profile, cluster, configs);
  },
};
