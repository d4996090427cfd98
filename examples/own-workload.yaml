# Scales a Deployment that you keep, in place of a ScaledObject.
apiVersion: orderedconsumers.io/v1alpha1
kind: OrderedConsumerGroup
metadata:
  name: orders
spec:
  kafka: { bootstrapServers: 'kafka:9092' }
  eventTypes:
    - { name: order, topic: orders, ordering: PerKey, groupId: orders, scaleTargetRef: { name: orders } }
