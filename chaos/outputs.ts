/** Reads what the transactions of examples/fulfilment.js have written, with Kafka's own `read_committed` consumer. */
import type { Kafka } from '../sandbox/kafka.ts';
import type { Numbered } from './check-order.ts';

export const OUTPUTS = ['SHIPMENTS', 'BILLING', 'INVENTORY'];

/** Each output's streams are named after its topic too. */
export async function readOutputs(kafka: Kafka, prefix: string, isolation = 'read_committed'): Promise<Numbered[]> {
  const { stdout } = await kafka.tool('org.apache.kafka.tools.consumer.ConsoleConsumer', [
    ...['--bootstrap-server', kafka.bootstrap, '--include', `${prefix}(${OUTPUTS.join('|')})`, '--from-beginning'],
    ...['--isolation-level', isolation, '--timeout-ms', '8000', '--formatter-property', 'print.headers=true'],
  ]);
  return Array.from(stdout.matchAll(/^event-type:(\w+)\t(\{.*\})$/gm), ([, type = '', value = '']) => {
    const { stream, number } = JSON.parse(value) as Numbered;
    return { stream: `${type} ${stream}`, number };
  });
}

/** How many outputs are missing, doubled or out of their place. Each stream must be exactly 1, 2, 3 and so on. */
export function inexact(inputs: Numbered[], outputs: Numbered[]): number {
  const streams = [...Map.groupBy(outputs, ({ stream }) => stream).values()];
  const misplaced = streams.flatMap((records) =>
    records.filter(({ number }, at) => number !== (records[at - 1]?.number ?? 0) + 1),
  );
  return misplaced.length + Math.abs(outputs.length - OUTPUTS.length * inputs.length);
}
