# yaml-language-server: $schema=../../../../schemas/orderedconsumergroup_v1alpha1.json
apiVersion: orderedconsumers.io/v1alpha1
kind: OrderedConsumerGroup
metadata:
  name: orders
spec:
  kafka:
    bootstrapServers: kafka:9092
  topics:
    - { name: orders, partitions: 12 }
  eventTypes:
    - name: order_placed
      topic: orders
      ordering: PerKey
      scaling: { minReplicas: 1 }
  template:
    spec:
      containers:
        - name: consumer
          image: example.com/orders:1.0
