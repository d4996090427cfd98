# A Global event type on a topic of its own. The topic gets one partition, so records need no key.
apiVersion: orderedconsumers.io/v1alpha1
kind: OrderedConsumerGroup
metadata:
  name: ledger
spec:
  kafka:
    bootstrapServers: kafka:9092
  topics:
    - name: ledger_entries
      config: { retention.ms: -1 }
  eventTypes:
    - name: EntryPosted
      topic: ledger_entries
      ordering: Global
  template:
    spec:
      containers:
        - name: consumer
          image: example.com/ledger:2.0 # your application; the sandbox ignores this and runs the command
          command: [node, examples/consumer.js]
