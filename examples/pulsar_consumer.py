# The application of the examples, on Pulsar. It prints each message of its event type as a line of JSON.
import json
import os
import signal
import threading
import time

import pulsar

env = os.environ
file = lambda name: path if os.path.exists(path := os.path.join(env["OCG_CONFIG_DIR"], name)) else None
read_token = lambda: open(file("token"), encoding="ascii").read()
TYPES = {"Exclusive": pulsar.ConsumerType.Exclusive, "Key_Shared": pulsar.ConsumerType.KeyShared, "Shared": pulsar.ConsumerType.Shared}

stopping = threading.Event()
signal.signal(signal.SIGTERM, lambda *_: stopping.set())

client = pulsar.Client(
    env["OCG_SERVICE_URL"],
    authentication=pulsar.AuthenticationToken(read_token) if file("token") else None,
    tls_trust_certs_file_path=file("ca.crt"),
    tls_validate_hostname=True,
    logger=pulsar.ConsoleLogger(pulsar.LoggerLevel.Warn),
)
topics = env["OCG_TOPIC"].split(",")
consumer = client.subscribe(
    topics if len(topics) > 1 else topics[0],
    env["OCG_SUBSCRIPTION"],
    consumer_type=TYPES[env["OCG_SUBSCRIPTION_TYPE"]],
    consumer_name=env.get("OCG_GROUP_INSTANCE_ID") or env.get("HOSTNAME"),
    initial_position=pulsar.InitialPosition.Earliest,
    # A key moves to a new pod only once the old one has finished what it holds of it.
    receiver_queue_size=10,
    # With it, Pulsar 4.2 stalls a key whose half-acknowledged batch has moved to another pod.
    batch_index_ack_enabled=False,
)
while True:
    try:
        message = consumer.receive(timeout_millis=100)
    except pulsar.Timeout:
        message = None
    # It stops between two batches, since one that is left half done is delivered again whole.
    if stopping.is_set() and (message is None or message.message_id().batch_index() <= 0):
        break
    if message is None:
        continue
    if message.properties().get("event-type", env["OCG_EVENT_TYPE"]) == env["OCG_EVENT_TYPE"]:
        time.sleep(float(env.get("WORK_MS", 0)) / 1000)
        print(json.dumps({"at": time.time_ns() // 10**6, "pid": os.getpid(), "value": message.data().decode()}), flush=True)
    # Never a negative acknowledgement: later messages would overtake this one.
    consumer.acknowledge(message)
client.close()
