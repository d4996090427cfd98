/**
 * The requests that we send, each in a range of versions that is negotiated with every broker. Layouts follow the
 * specifications under `common/message/` in the kafka-clients jar.
 */
export { byTopic, type Api, type TopicPartition as Place } from './protocol/api.ts';
export * from './protocol/membership.ts';
export * from './protocol/producing.ts';
export * from './protocol/groups.ts';
export * from './protocol/records.ts';
export * from './protocol/session.ts';
export * from './protocol/topics.ts';
