/** Tells which changes of a Pulsar topic's policies make it keep messages for a shorter time, or in fewer copies. */
import { MINIMUM_RETENTION_PREFIX } from '../../../api/brokers/pulsar.ts';
import { isLowerLimit } from '../../../plan/topics/config.ts';

/** A time to live of 0 means that messages never expire. */
const ttlAsLimit = (seconds: string | undefined) => (seconds && /^[+-]?0+$/.test(seconds) ? '-1' : seconds);

export function keepsLess(key: string, before: string | undefined, after: string): boolean {
  switch (key) {
    case 'deleteWhileInactive':
      return after.toLowerCase() !== 'false';
    case 'messageTTL':
      return isLowerLimit(ttlAsLimit(before), ttlAsLimit(after) ?? '');
    case 'retentionTimeInMinutes':
      // The operator's default is written only where the topic keeps less than that.
      return !after.startsWith(MINIMUM_RETENTION_PREFIX) && isLowerLimit(before, after);
    case 'retentionSizeInMB':
    case 'bookkeeperWriteQuorum':
    case 'bookkeeperAckQuorum':
      return isLowerLimit(before, after);
    default:
      return false;
  }
}
