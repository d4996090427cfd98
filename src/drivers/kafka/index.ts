/** The driver for Kafka, and for the services that speak its protocol. */
import { parseServers } from '../../api/address.ts';
import type { DriverOf } from '../../model/driver.ts';
import { connectKafka } from './admin/client.ts';
import { kafkaDoctor } from './doctor/doctor.ts';
import { kafkaPolicy } from './policy/policy.ts';

export const kafkaDriver: DriverOf<'Log'> = {
  ...kafkaPolicy,
  connect: (address, options) =>
    connectKafka({ servers: parseServers(options.credentials.servers ?? address), ...options }),
  doctor: kafkaDoctor,
  addressOption: 'bootstrapServer',
};
