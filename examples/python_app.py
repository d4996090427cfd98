# An ordinary confluent-kafka consumer with variables of its own, which knows nothing of the operator.
import json
import os
import signal
import threading
import time

from confluent_kafka import Consumer, KafkaError, KafkaException

VARIABLES = {
    "bootstrap.servers": "KAFKA_BROKERS",
    "group.id": "KAFKA_GROUP",
    "group.instance.id": "KAFKA_INSTANCE",
    "security.protocol": "KAFKA_PROTOCOL",
    "sasl.mechanism": "KAFKA_MECHANISM",
    "sasl.username": "KAFKA_USER",
    "sasl.password": "KAFKA_PASSWORD",
    "ssl.ca.location": "KAFKA_CA",
}
settings = {key: os.environ[name] for key, name in VARIABLES.items() if name in os.environ}

stopping = threading.Event()
signal.signal(signal.SIGTERM, lambda *_: stopping.set())

consumer = Consumer({**settings, "enable.auto.offset.store": False, "log_level": 3})
consumer.subscribe([os.environ["KAFKA_TOPIC"]])
while not stopping.is_set():
    message = consumer.poll(0.1)
    if message is None:
        continue
    if not message.error():
        print(json.dumps({"at": time.time_ns() / 10**6, "pid": os.getpid(), "value": message.value().decode()}), flush=True)
        consumer.store_offsets(message)
    elif message.error().code() == KafkaError._FATAL:
        raise KafkaException(message.error())
consumer.close()
