# One input and three outputs, which are simply topics that no event type reads.
apiVersion: orderedconsumers.io/v1alpha1
kind: OrderedConsumerGroup
metadata:
  name: fulfilment
spec:
  kafka:
    bootstrapServers: kafka:9092
  topics:
    - { name: ORDERS, partitions: 4 }
    - { name: SHIPMENTS, partitions: 2 }
    - { name: BILLING, partitions: 2 }
    - { name: INVENTORY, partitions: 2 }
  eventTypes:
    - name: order_placed
      topic: ORDERS
      ordering: PerKey
      readCommitted: true
      scaling: { minReplicas: 2 }
  template:
    spec:
      containers:
        - name: consumer
          image: example.com/fulfilment:1.0 # your application; the sandbox ignores this and runs the command
          command: [node, examples/fulfilment.js]
