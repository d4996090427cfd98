/** The topic config and client settings that the Durable and Available profiles stand for on Kafka. */
import { CLIENT_PROFILES } from '../../../api/client-profiles.ts';
import type { Profile } from '../../../api/spec.ts';
import type { ConfigValues } from '../../../model/config-values.ts';
import { majorityOf } from '../../../plan/topics/config.ts';

export const MIN_IN_SYNC = 'min.insync.replicas';
export const UNCLEAN_ELECTION = 'unclean.leader.election.enable';

export function topicDefaults(profile: Profile, replicationFactor: number): ConfigValues {
  return profile === 'Durable'
    ? { [MIN_IN_SYNC]: String(majorityOf(replicationFactor)), [UNCLEAN_ELECTION]: 'false' }
    : { [MIN_IN_SYNC]: '1', [UNCLEAN_ELECTION]: 'true' };
}

/** The two families of Kafka client. They name some settings differently, so each gets its own properties file. */
export type ClientFlavor = 'java' | 'librdkafka';

/**
 * By default, librdkafka stores an offset when it hands the record to the application, and commits it from a background
 * thread. A crash then loses the record that was being processed. Under Durable, the application must therefore store
 * the offset itself, after its work.
 */
function librdkafkaDefaults(profile: Profile): ConfigValues {
  return {
    partitioner: 'murmur2_random',
    ...(profile === 'Durable' && { 'enable.auto.offset.store': 'false' }),
  };
}

/** `enable.auto.commit` is not turned off, because an application that relies on it would then never commit. */
export function clientDefaults(profile: Profile, client: ClientFlavor): ConfigValues {
  const { isolation, records, interval, session } = CLIENT_PROFILES[profile];
  return {
    'isolation.level': isolation,
    'max.poll.interval.ms': interval,
    'session.timeout.ms': session,
    'auto.offset.reset': 'earliest',
    'allow.auto.create.topics': 'false',
    acks: 'all',
    'enable.idempotence': 'true',
    ...(client === 'java' ? { 'max.poll.records': records } : librdkafkaDefaults(profile)),
  };
}
