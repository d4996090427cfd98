/**
 * The Kafka APIs that this project uses. Each covers a range of versions, from which one is negotiated with every
 * broker. The layouts follow the specifications under `common/message/` in the kafka-clients jar.
 */
export { byTopic, type KafkaApi, type TopicPartition } from './protocol/api.ts';
export * from './protocol/membership.ts';
export * from './protocol/producing.ts';
export * from './protocol/groups.ts';
export * from './protocol/records.ts';
export * from './protocol/handshake.ts';
export * from './protocol/topics.ts';
