/**
 * Chooses the driver for a resource, and is the only place that does. A driver contains everything that is specific to
 * one kind of broker. The compiler requires an entry for every kind that the spec allows.
 */
import { brokerKindOf, type BrokerKind, type ClusterSpec } from '../api/brokers/index.ts';
import type { Driver } from '../model/driver.ts';
import { kafkaDriver } from './kafka/index.ts';
import { pulsarDriver } from './pulsar/index.ts';

export const drivers: Record<BrokerKind, Driver> = {
  kafka: kafkaDriver,
  pulsar: pulsarDriver,
};

export const driverOf = (spec: ClusterSpec): Driver => drivers[brokerKindOf(spec)];
