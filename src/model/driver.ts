/** The one interface behind which each kind of broker keeps its I/O, its pure policy and its doctor checks. */
import type { AdminClient, ConnectionOptions } from './admin-client.ts';
import type { BrokerModel } from './broker-model.ts';
import type { Doctor } from './doctor.ts';
import type { DriverPolicy } from './driver-policy.ts';

type ClientOf<Model extends BrokerModel> = Extract<AdminClient, { model: Model }>;

/** The policy and the client have the same `Model`, so the planner never counts on a method that the client lacks. */
export interface DriverOf<Model extends BrokerModel> extends DriverPolicy<Model> {
  /** It connects at the first call, and again whenever it must. */
  connect(address: string, options: ConnectionOptions): ClientOf<Model>;
  doctor: Doctor;
  /** The plugin's option that replaces the resource's address. */
  addressOption: 'bootstrapServer' | 'adminUrl';
}

export type Driver = { [Model in BrokerModel]: DriverOf<Model> }[BrokerModel];
