# A consumer with librdkafka, which handles every record of its topics. librdkafka.properties is all that it needs to connect and join.
import json
import os
import signal
import threading
import time

from confluent_kafka import Consumer, KafkaError, KafkaException

with open(os.path.join(os.environ["OCG_CONFIG_DIR"], "librdkafka.properties"), encoding="utf-8") as file:
    settings = dict(line.rstrip("\n").split("=", 1) for line in file)

stopping = threading.Event()
signal.signal(signal.SIGTERM, lambda *_: stopping.set())

# An offset is stored, and so committed, only after its record is processed.
consumer = Consumer({"client.id": f"pid-{os.getpid()}", **settings, "enable.auto.offset.store": False, "log_level": 3})
consumer.subscribe(os.environ["OCG_TOPIC"].split(","))
while not stopping.is_set():
    message = consumer.poll(0.1)
    if message is None:
        continue
    if message.error():
        # A fenced consumer never reads again, so it must exit and be restarted.
        if message.error().code() == KafkaError._FATAL:
            raise KafkaException(message.error())
        continue
    time.sleep(float(os.environ.get("WORK_MS", 0)) / 1000)
    record = {"partition": message.partition(), "offset": message.offset(), "value": message.value().decode()}
    print(json.dumps({"at": time.time_ns() // 10**6, "pid": os.getpid(), **record}), flush=True)
    consumer.store_offsets(message)
consumer.close()
