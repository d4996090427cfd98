/** The one place where a driver is chosen. The compiler demands an entry for every kind of broker that the spec allows. */
import { brokerKindOf, type BrokerKind, type ClusterSpec } from '../api/brokers/index.ts';
import type { Driver } from '../model/driver.ts';
import { kafkaDriver } from './kafka/index.ts';
import { pulsarDriver } from './pulsar/index.ts';

export const drivers: Record<BrokerKind, Driver> = {
  kafka: kafkaDriver,
  pulsar: pulsarDriver,
};

export const driverOf = (spec: ClusterSpec): Driver => drivers[brokerKindOf(spec)];
