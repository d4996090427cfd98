# Sets a stopped group's offsets, as kafka-consumer-groups does. kafkajs can do that only by joining the group.
# The arguments are the brokers, the group, the topic, and an offset for each partition.
import sys

from confluent_kafka import ConsumerGroupTopicPartitions, TopicPartition
from confluent_kafka.admin import AdminClient

bootstrap, group, topic, *offsets = sys.argv[1:]
admin = AdminClient({"bootstrap.servers": bootstrap})
partitions = [TopicPartition(topic, partition, int(offset)) for partition, offset in enumerate(offsets)]
result = admin.alter_consumer_group_offsets([ConsumerGroupTopicPartitions(group, partitions)])[group].result(20)
errors = [str(it.error) for it in result.topic_partitions if it.error]
if errors:
    sys.exit(errors[0])
