import { keyOf, type Resource } from '../api/resource.ts';
import type { Broker } from '../brokers/broker.ts';
import type { Observation } from '../plan/observation.ts';
import { readConfigs, readLayout, readView } from './broker-view.ts';
import type { Context } from './context.ts';

export async function observe(context: Context, resource: Resource, broker: Broker): Promise<Observation> {
  const { world, sampler, brokerWatch, applied, suspected } = context;
  const [layout] = await Promise.all([readLayout(broker, resource), sampler.follow(resource, broker)]);
  const configs = await readConfigs(broker, resource, layout);
  const view = await readView(broker, layout, configs);
  brokerWatch.saw(resource, broker, layout, configs);
  // The caches are read last and in one tick, so they are as fresh as they can be, and agree.
  return {
    now: Date.now(),
    resource,
    broker: view,
    children: world.childrenOf(resource),
    pods: world.podsOf(resource),
    claimants: world.claimantsOf(resource),
    applied: applied.get(keyOf(resource)) ?? new Map(),
    suspected: suspected.get(keyOf(resource)) ?? new Map(),
    advice: sampler.adviceFor(resource),
  };
}

export function forget({ connections, sampler, brokerWatch, applied, suspected }: Context, key: string): void {
  sampler.forget(key);
  brokerWatch.forget(key);
  connections.release(key);
  applied.delete(key);
  suspected.delete(key);
}
