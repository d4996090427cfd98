# A Python application with confluent-kafka, as it is: its own variables are set from the operator's.
apiVersion: orderedconsumers.io/v1alpha1
kind: OrderedConsumerGroup
metadata:
  name: invoices
spec:
  kafka:
    bootstrapServersFrom: { secretName: kafka }
    tls: { ca: { secretName: kafka } }
    sasl: { mechanism: PLAIN, usernameFrom: { secretName: kafka }, password: { secretName: kafka } }
  eventTypes:
    - { name: invoice, topic: invoices, ordering: PerKey }
  template:
    spec:
      containers:
        - name: consumer
          image: example.com/invoices:1.0 # your application; the sandbox ignores this and runs the command
          command: [python, examples/python_app.py]
          env:
            - { name: KAFKA_BROKERS, value: $(OCG_BOOTSTRAP_SERVERS) }
            - { name: KAFKA_TOPIC, value: $(OCG_TOPIC) }
            - { name: KAFKA_GROUP, value: $(OCG_GROUP_ID) }
            - { name: KAFKA_PROTOCOL, value: $(OCG_SECURITY_PROTOCOL) }
            # For Global, also set KAFKA_INSTANCE to $(OCG_GROUP_INSTANCE_ID).
            # Only with sasl. OAUTHBEARER needs more: see docs/security.md.
            - { name: KAFKA_MECHANISM, value: $(OCG_SASL_MECHANISM) }
            - { name: KAFKA_USER, value: $(OCG_SASL_USERNAME) }
            - { name: KAFKA_PASSWORD, value: $(OCG_SASL_PASSWORD) }
            # Only with tls.ca:
            - { name: KAFKA_CA, value: $(OCG_TLS_CA_FILE) }
