import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Sandbox } from './sandbox.ts';
import { repositoryRoot } from './workspace.ts';

/**
 * A file of `examples/`, with the sandbox's brokers and Kafka's jars in place of those that a cluster would have. Its
 * programs are known to start, so the resource does not wait for them to stay up.
 */
export function readExample(name: string, { kafka, pulsar }: Pick<Sandbox, 'kafka' | 'pulsar'>): string {
  return readFileSync(join(repositoryRoot, 'examples', name), 'utf8')
    .replace(/^kind: OrderedConsumerGroup\n[^]*?^spec:\n/m, '$&  minReadySeconds: 0\n')
    .replaceAll('kafka:9092', () => kafka.bootstrap)
    .replaceAll('/opt/kafka/libs/*', () => kafka.classpath)
    .replaceAll('pulsar://pulsar:6650', (own) => pulsar?.serviceUrl ?? own)
    .replaceAll('http://pulsar:8080', (own) => pulsar?.adminUrl ?? own);
}
