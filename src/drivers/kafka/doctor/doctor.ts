/** Reads the config that `kubectl ocg doctor` checks on Kafka. */
import { answer } from '../../../model/broker-error.ts';
import type { Doctor } from '../../../model/doctor.ts';
import { BROKER_KEYS, brokerVerdicts } from './broker-checks.ts';
import { TOPIC_KEYS, topicVerdicts } from './topic-checks.ts';

export const kafkaDoctor: Doctor = {
  async topic(admin, profile, cluster, name, { partitions }) {
    const config = await answer(admin.topicConfig(name, TOPIC_KEYS));
    return topicVerdicts(profile, cluster, partitions, config);
  },
  async brokers(admin, profile, cluster) {
    const configs = await Promise.all(cluster.brokers.map(({ id }) => answer(admin.brokerConfig(id, BROKER_KEYS))));
    return brokerVerdicts(profile, cluster, configs);
  },
};
