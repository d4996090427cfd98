# A Go application with franz-go. One image serves both event types, since each pod's variables say what it reads.
apiVersion: orderedconsumers.io/v1alpha1
kind: OrderedConsumerGroup
metadata:
  name: accounts
spec:
  kafka:
    bootstrapServers: kafka:9092 # with tls or sasl here, the application needs no change
  topics:
    - { name: account_events, partitions: 4, replicationFactor: 3 }
  eventTypes:
    - name: rate_changed
      topic: account_events
      ordering: Global
      key: rates # producers send every change of rate with this key
      readCommitted: true
    - name: transfer
      topic: account_events
      ordering: PerKey
      accepts: [deposit, withdrawal]
      readCommitted: true
      scaling: { minReplicas: 1, maxReplicas: 4 }
  template:
    spec:
      containers:
        - name: consumer
          image: example.com/accounts:1.0 # built from the folder go
          command: [/app/accounts]
          env:
            - { name: WORK_MS, value: '10' }
