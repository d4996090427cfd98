import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Kafka } from './kafka.ts';
import { repositoryRoot } from './workspace.ts';

/** A file of `examples/`, with the sandbox's brokers and Kafka's jars in place of those that a cluster would have. */
export function readExample(name: string, kafka: Kafka): string {
  return readFileSync(join(repositoryRoot, 'examples', name), 'utf8')
    .replaceAll('kafka:9092', () => kafka.bootstrap)
    .replaceAll('/opt/kafka/libs/*', () => kafka.classpath);
}
