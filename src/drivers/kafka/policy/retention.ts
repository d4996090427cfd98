import type { ConfigValues } from '../../../model/config-values.ts';
import type { RetentionLimits } from '../../../model/driver-policy.ts';

export const retentionKeys = ['cleanup.policy', 'retention.ms', 'retention.bytes'];

/** Kafka takes a negative limit for none. A value that is no number will be refused by the broker. */
const limitOf = (value = '') => (/^\+?\d+$/.test(value) ? Number(value) : Infinity);

export function retentionOf(config: ConfigValues): RetentionLimits {
  const policy = config['cleanup.policy'] ?? 'delete';
  const deletes = policy.includes('delete');
  return {
    ms: deletes ? limitOf(config['retention.ms']) : Infinity,
    bytes: deletes ? limitOf(config['retention.bytes']) : Infinity,
    compacts: policy.includes('compact'),
  };
}
