# An application that is only a web server. Each customer's orders arrive in turn, and different customers' side by side.
apiVersion: orderedconsumers.io/v1alpha1
kind: OrderedConsumerGroup
metadata:
  name: store
spec:
  kafka:
    bootstrapServers: kafka:9092
  topics:
    - { name: store_orders, partitions: 3 }
    - { name: store_orders_dead, partitions: 1 }
  eventTypes:
    - name: order_placed
      topic: store_orders
      ordering: PerKey
      delivery: { port: 8080, path: /orders, deadLetter: { topic: store_orders_dead } }
  template:
    spec:
      containers:
        - name: app
          image: example.com/store:1.0 # your application; the sandbox ignores this and runs the command
          command: [python3, examples/web.py]
          env:
            - { name: WORK_MS, value: '20' }
