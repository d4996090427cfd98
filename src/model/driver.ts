/**
 * The interface of a driver, which bundles the admin client, the pure policy and the doctor's checks for one kind of
 * broker.
 */
import type { AdminClient, ConnectionOptions } from './admin-client.ts';
import type { BrokerModel } from './broker-model.ts';
import type { Doctor } from './doctor.ts';
import type { DriverPolicy } from './driver-policy.ts';

type ClientOf<Model extends BrokerModel> = Extract<AdminClient, { model: Model }>;

/** The policy and the client have the same `Model`, so the planner never counts on a method that the client lacks. */
export interface DriverOf<Model extends BrokerModel> extends DriverPolicy<Model> {
  /** Creates a client. The client connects on its first call, and reconnects when necessary. */
  connect(address: string, options: ConnectionOptions): ClientOf<Model>;
  doctor: Doctor;
  /** The option of `kubectl ocg` that overrides the address in the resource. */
  addressOption: 'bootstrapServer' | 'adminUrl';
}

export type Driver = { [Model in BrokerModel]: DriverOf<Model> }[BrokerModel];
