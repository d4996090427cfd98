/** The driver for Pulsar. */
import type { DriverOf } from '../../model/driver.ts';
import { connectPulsar } from './admin/client.ts';
import { pulsarDoctor } from './doctor.ts';
import { pulsarPolicy } from './policy/policy.ts';

export const pulsarDriver: DriverOf<'Subscriptions'> = {
  ...pulsarPolicy,
  connect: connectPulsar,
  doctor: pulsarDoctor,
  addressOption: 'adminUrl',
};
