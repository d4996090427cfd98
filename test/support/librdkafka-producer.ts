/** A producer that uses librdkafka, through its client for Python. */
import { Workspace } from '../../sandbox/workspace.ts';

const SCRIPT = `
import json, sys, time
from confluent_kafka import Producer
topic, settings, records = json.loads(sys.argv[1])
producer = Producer({"compression.type": "lz4", **settings})
while True:
    for record in records: producer.produce(topic, **record)
    producer.flush()
    time.sleep(0.5)`;

/** Sends the records twice a second, for the time of `body`. */
export async function withLibrdkafkaProducer({ topic, settings = {}, records }, body) {
  const workspace = new Workspace();
  const input = [topic, { 'bootstrap.servers': sandbox.kafka.bootstrap, ...settings }, records];
  const args = ['-c', SCRIPT, JSON.stringify(input)];
  try {
    await workspace.start({ file: await sandbox.programs.python(), args, log: workspace.logFile('producer') });
    return await body();
  } finally {
    await workspace.close();
  }
}
