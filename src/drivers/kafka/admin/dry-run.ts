import type { BrokerNode } from '../../../kafka/cluster.ts';

/** DescribeLogDirs in version 4, which came with Kafka 3.3. It is never sent. */
const signOfKafka33 = { key: 35, versions: [4, Infinity] satisfies [number, number] };

/**
 * KRaft ignored `validateOnly` on CreateTopics until 3.1, and on CreatePartitions until 3.2.1, and made the change. A broker
 * does not tell its release, so one is trusted only if it offers a request that is newer than that.
 */
export const honoursDryRuns = ({ writes }: BrokerNode) => writes.offers(signOfKafka33);
