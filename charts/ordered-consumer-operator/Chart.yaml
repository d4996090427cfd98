apiVersion: v2
name: ordered-consumer-operator
description: Runs Kafka consumers in order, with their topics, one active consumer for global order, and scaling by lag.
type: application
version: 0.1.0
appVersion: 0.1.0
keywords: [kafka, operator, ordering, autoscaling]
