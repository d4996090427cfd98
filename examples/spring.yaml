# A Spring Boot application with spring-kafka, as it is: the variables below are all that connects it.
apiVersion: orderedconsumers.io/v1alpha1
kind: OrderedConsumerGroup
metadata:
  name: payments
spec:
  kafka:
    bootstrapServersFrom: { secretName: kafka }
    tls: { ca: { secretName: kafka } }
    sasl: { mechanism: PLAIN, usernameFrom: { secretName: kafka }, password: { secretName: kafka } }
  eventTypes:
    - { name: payment, topic: payments, ordering: Global }
  template:
    spec:
      containers:
        - name: consumer
          image: example.com/payments:1.0 # built from the folder spring
          command: [java, -jar, /app/app.jar]
          env:
            - { name: APP_TOPIC, value: $(OCG_TOPIC) }
            - { name: SPRING_KAFKA_BOOTSTRAP_SERVERS, value: $(OCG_BOOTSTRAP_SERVERS) }
            - { name: SPRING_KAFKA_CONSUMER_GROUP_ID, value: $(OCG_GROUP_ID) }
            - { name: SPRING_KAFKA_CONSUMER_AUTO_OFFSET_RESET, value: earliest }
            - { name: SPRING_KAFKA_CONSUMER_ISOLATION_LEVEL, value: read_committed }
            - { name: SPRING_KAFKA_SECURITY_PROTOCOL, value: $(OCG_SECURITY_PROTOCOL) }
            # Only for Global:
            - { name: SPRING_KAFKA_CONSUMER_PROPERTIES_GROUP_INSTANCE_ID, value: $(OCG_GROUP_INSTANCE_ID) }
            # Only with sasl. OAUTHBEARER needs more: see docs/security.md.
            - { name: SPRING_KAFKA_PROPERTIES_SASL_MECHANISM, value: $(OCG_SASL_MECHANISM) }
            - { name: SPRING_KAFKA_PROPERTIES_SASL_JAAS_CONFIG, value: $(OCG_SASL_JAAS_CONFIG) }
            - { name: LANG, value: C.UTF-8 } # or Java garbles a password beyond ASCII
            # Only with tls.ca:
            - { name: SPRING_KAFKA_PROPERTIES_SSL_TRUSTSTORE_TYPE, value: PEM }
            - { name: SPRING_KAFKA_PROPERTIES_SSL_TRUSTSTORE_LOCATION, value: $(OCG_TLS_CA_FILE) }
