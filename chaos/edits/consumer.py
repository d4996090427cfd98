# The consumer of the edit mode. It is examples/consumer.py, but it also prints its commits and rebalances for the checker.
import json
import os
import signal
import threading
import time

from confluent_kafka import Consumer, KafkaError, KafkaException

WORK_SECONDS = 0.03

if "OCG_CONFIG_DIR" in os.environ:
    with open(os.path.join(os.environ["OCG_CONFIG_DIR"], "librdkafka.properties"), encoding="utf-8") as file:
        settings = dict(line.rstrip("\n").split("=", 1) for line in file)
else:
    # The workload of a scaleTargetRef gets no files from the operator.
    settings = json.loads(os.environ["SETTINGS"])

identity = {
    "pid": os.getpid(),
    # A renamed event type keeps the part of its name before the dash.
    "reader": os.environ["OCG_EVENT_TYPE"].split("-")[0],
    "group": settings["group.id"],
    "ordering": os.environ["OCG_ORDERING"],
}


def log(kind, **fields):
    print(json.dumps({"at": time.time() * 1000, "kind": kind, **identity, **fields}), flush=True)


def on_commit(error, partitions):
    for it in partitions:
        if error is None and it.error is None and it.offset >= 0:
            log("committed", topic=it.topic, partition=it.partition, offset=it.offset)


stopping = threading.Event()
signal.signal(signal.SIGTERM, lambda *_: stopping.set())

consumer = Consumer({**settings, "enable.auto.offset.store": False, "log_level": 3, "on_commit": on_commit})
consumer.subscribe(os.environ["OCG_TOPIC"].split(","), on_revoke=lambda *_: log("revoked"))
while not stopping.is_set():
    message = consumer.poll(0.25)
    if message is None:
        continue
    if message.error():
        # A fenced consumer never reads again, so it must exit and be restarted.
        if message.error().code() == KafkaError._FATAL:
            raise KafkaException(message.error())
        continue
    # A read_uncommitted consumer also sees the record with which the operator holds a new partition.
    if message.key() != b"ocg-hold":
        time.sleep(WORK_SECONDS)
        log("handled", id=int(message.value()))
    try:
        consumer.store_offsets(message)
    except KafkaException:
        # The partition was taken away meanwhile, as when its topic is deleted.
        log("revoked")
consumer.close()
