# Sends lines of "key value" in order: python pulsar_producer.py pulsar://localhost:6650 topic < lines
import sys

import pulsar

client = pulsar.Client(sys.argv[1], logger=pulsar.ConsoleLogger(pulsar.LoggerLevel.Error))
producer = client.create_producer(
    sys.argv[2],
    # A batch goes whole to one consumer, so it must hold one key.
    batching_enabled=True,
    batching_type=pulsar.BatchingType.KeyBased,
    # A message that is given up lets later ones overtake it.
    send_timeout_millis=0,
    block_if_queue_full=True,
)
failures = []
for line in sys.stdin:
    key, value = line.rstrip("\n").split(" ", 1)
    producer.send_async(value.encode(), lambda result, _: result == pulsar.Result.Ok or failures.append(result), partition_key=key)
producer.flush()
client.close()
sys.exit(f"not stored: {failures}" if failures else 0)
