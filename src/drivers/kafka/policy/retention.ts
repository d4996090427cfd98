/** Reads from a Kafka topic's config when the topic deletes records. */
import type { ConfigValues } from '../../../model/config-values.ts';
import type { RetentionLimits } from '../../../model/driver-policy.ts';

export const retentionKeys = ['cleanup.policy', 'retention.ms', 'retention.bytes'];

/**
 * Kafka treats a negative value as no limit. A value that is not a number also counts as none, since the broker refuses
 * it.
 */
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
