# Logins and page views on one topic. Logins are read in one global order, page views in order for each user.
apiVersion: orderedconsumers.io/v1alpha1
kind: OrderedConsumerGroup
metadata:
  name: users
spec:
  kafka:
    bootstrapServers: kafka:9092
  profile: Durable
  topics:
    - name: user_events
      partitions: 10
      replicationFactor: 3
      config: { retention.ms: 604800000 }
  eventTypes:
    - name: user_login
      topic: user_events
      ordering: Global
      key: user_login_events_key # producers send every login with this key
    - name: page_view
      topic: user_events
      ordering: PerKey
      scaling: { minReplicas: 1, maxReplicas: 10, targetLag: 30s }
  template:
    spec:
      containers:
        - name: consumer
          image: example.com/users:1.4 # your application; the sandbox ignores this and runs the command
          command: [node, examples/consumer.js]
          env:
            - { name: WORK_MS, value: '40' }
            - { name: CONCURRENCY, value: '2' }
