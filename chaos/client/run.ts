/** Puts the library through the faults that only a client can get wrong. The seed sets the size of each backlog. */
import { startProxiedKafka } from '../../sandbox/kafka-proxy.ts';
import { Random } from '../edits/random.ts';
import type { ClientVerdict } from './common.ts';
import { quota, recreation, slowLink } from './faults.ts';
import { truncation } from './truncation.ts';

export async function runClientFaults(seed: number): Promise<Record<string, ClientVerdict>> {
  const random = new Random(`client ${seed}`);
  const kafka = await startProxiedKafka();
  try {
    const [truncated, recreated, throttled, slow] = await Promise.all([
      truncation(random.between(500, 1500)),
      recreation(kafka, random.between(200, 800)),
      quota(kafka, 8000),
      slowLink(kafka, random.between(2, 4)),
    ]);
    return { ...truncated, 'topic made again': recreated, quota: throttled, 'slow link': slow };
  } finally {
    await kafka.stop();
  }
}
