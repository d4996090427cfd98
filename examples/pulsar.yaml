# Page views on Pulsar: a Key_Shared subscription, with more pods than the topic has partitions.
apiVersion: orderedconsumers.io/v1alpha1
kind: OrderedConsumerGroup
metadata:
  name: views
spec:
  pulsar:
    serviceUrl: pulsar://pulsar:6650
    adminUrl: http://pulsar:8080
  topics:
    - name: page_views # short for persistent://public/default/page_views
      replicationFactor: 1 # the sandbox has one bookie; the default is 3
  eventTypes:
    - name: page_view
      topic: page_views
      ordering: PerKey
      scaling: { minReplicas: 3, maxReplicas: 20 }
  template:
    spec:
      containers:
        - name: consumer
          image: example.com/views:1.0 # your application; the sandbox ignores this and runs the command
          command: [python, examples/pulsar_consumer.py]
