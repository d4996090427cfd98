# Kafka's own console consumer, unmodified. client.properties is all that it needs to join, and to resume after a restart.
apiVersion: orderedconsumers.io/v1alpha1
kind: OrderedConsumerGroup
metadata:
  name: audit
spec:
  kafka:
    bootstrapServers: kafka:9092
  topics:
    - name: audit_log
  eventTypes:
    - name: audit_entry
      topic: audit_log
      ordering: Global
  template:
    spec:
      containers:
        - name: consumer
          image: apache/kafka:4.3.2
          command: [java, -Xmx128m, org.apache.kafka.tools.consumer.ConsoleConsumer]
          args:
            - --bootstrap-server=$(OCG_BOOTSTRAP_SERVERS)
            - --topic=$(OCG_TOPIC)
            - --command-config=$(OCG_CONFIG_DIR)/client.properties
          env:
            - { name: CLASSPATH, value: '/opt/kafka/libs/*' }
