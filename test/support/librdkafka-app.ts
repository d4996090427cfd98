/** A librdkafka application that takes all of its settings from our file, and can crash with a record in hand. */
import { podOf } from './manifests.ts';

/** Its first run never finishes the record "slow". `STORES` says whether it stores each offset after the record. */
const APPLICATION = `
import json, os, time
from confluent_kafka import Consumer
with open(os.environ["OCG_CONFIG_DIR"] + "/librdkafka.properties") as file:
    settings = dict(line.rstrip("\\n").split("=", 1) for line in file)
consumer = Consumer(settings)
consumer.subscribe([os.environ["OCG_TOPIC"]])
while True:
    message = consumer.poll(0.1)
    if message is None or message.error():
        continue
    value = message.value().decode()
    if value == "slow" and not os.path.exists(os.environ["CRASHED"]):
        open(os.environ["CRASHED"], "w").close()
        # Several commit intervals pass while it works.
        time.sleep(2)
        os._exit(1)
    print(json.dumps({"at": time.time_ns() / 10**6, "value": value}), flush=True)
    if os.environ["STORES"] == "true":
        consumer.store_offsets(message)
`;

export async function librdkafkaApp({ namespace }, { stores }) {
  const env = [
    { name: 'STORES', value: String(stores) },
    { name: 'CRASHED', value: `${sandbox.dir}/${namespace}-crashed` },
  ];
  return podOf({ command: [await sandbox.programs.python(), '-c', APPLICATION], env });
}
