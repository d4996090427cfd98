/** Tells whether a broker can be trusted to honour `validateOnly`. */
import type { BrokerNode } from '../../../kafka/cluster.ts';

/** Version 4 of DescribeLogDirs came with Kafka 3.3. The request is never sent. */
const API_SINCE_KAFKA_3_3 = { key: 35, versions: [4, Infinity] satisfies [number, number] };

/**
 * KRaft ignored `validateOnly` and made the change, in CreateTopics until 3.1 and in CreatePartitions until 3.2.1. A
 * broker does not report its release, so it is trusted only if it supports an API version that is newer than those
 * releases.
 */
export const honoursDryRuns = ({ writes }: BrokerNode) => writes.offers(API_SINCE_KAFKA_3_3);
