apiVersion: v2
name: ordered-consumer-operator
description: Runs Kafka and Pulsar consumers in order, with their topics, one active consumer for global order, and scaling by lag.
type: application
kubeVersion: '>=1.30.0-0'
version: 0.1.0
appVersion: 0.1.0
keywords: [kafka, pulsar, operator, ordering, autoscaling]
