import { isPod, type Files } from '../api/kubernetes.ts';
import { keyOf, type Resource } from '../api/resource.ts';
import { securityOf, type Credentials } from '../api/security.ts';
import { controllerOf } from '../plan/children/naming.ts';
import type { Checked } from '../plan/finding.ts';
import type { BrokerView, Observation } from '../plan/observation.ts';
import { platformOf } from '../platforms/index.ts';
import { readConfigs, readLayout, readView } from './broker-view.ts';
import type { Context } from './context.ts';
import { operatorCredentials, podCredentials, secretNames, type Secrets } from './credentials.ts';
import { probing, type Probe } from './poller.ts';
import { companionsOf } from './secrets.ts';

/** How many of the poller's rounds pass between two looks. */
const EVERY = { layout: 1, targets: 1, config: 2, namedSecrets: 2, ownSecrets: 12 };

async function observeBroker(
  { world, connections, sampler, throttleRate }: Context,
  resource: Resource,
  credentials: Checked<Credentials>,
  targets: Observation['targets'],
  probes: Probe[],
): Promise<Checked<BrokerView>> {
  if (credentials.finding) {
    sampler.forget(keyOf(resource));
    connections.release(keyOf(resource));
    return { finding: { ...credentials.finding, order: 'Unknown' } };
  }
  const broker = connections.acquire(resource, credentials.value);
  const [layout] = await Promise.all([
    probing(probes, EVERY.layout, () => readLayout(broker, resource, world.neighboursOf(resource), throttleRate > 0)),
    sampler.follow(resource, broker, targets),
  ]);
  const configs = await probing(probes, EVERY.config, () => readConfigs(broker, resource, layout));
  return readView(broker, resource, layout, configs);
}

export async function observe(context: Context, resource: Resource): Promise<Observation> {
  const { world, secrets, sampler, poller, memories, throttleRate } = context;
  const { spec } = resource;
  const probes: Probe[] = [];
  const read = (names: string[], every: number) =>
    names.length > 0 ? probing(probes, every, () => secrets.read(resource, names)) : (new Map() as Secrets);
  const named = await read(secretNames(spec), EVERY.namedSecrets);
  const own = await read(companionsOf(world.childrenOf(resource)), EVERY.ownSecrets);
  const targets = await probing(probes, EVERY.targets, () => context.targets.read(resource));
  const credentials = podCredentials(spec, named);
  const broker = await observeBroker(
    context,
    resource,
    securityOf(spec).admin ? operatorCredentials(spec, named) : credentials,
    targets,
    probes,
  );
  poller.watch(keyOf(resource), probes);
  const ownSecrets = [...own.values()].flatMap((secret): Files[] =>
    secret && controllerOf(secret)?.uid === resource.metadata.uid ? [{ ...secret, kind: 'Secret' }] : [],
  );
  // The caches are read last and in one tick, so they are as fresh as they can be, and agree.
  const [pods, claimants] = [world.podsOf(resource), world.claimantsOf(resource)];
  return {
    now: Date.now(),
    resource,
    platform: platformOf(spec),
    broker,
    children: [...world.childrenOf(resource), ...ownSecrets],
    pods,
    claimants,
    targets,
    sleepNotes: world.sleepNotesOf(keyOf(resource)),
    autoscalers: world.autoscalersOf(resource),
    neighbours: world.neighboursOf(resource),
    silentNodes: world.silentNodes([...pods, ...claimants.filter(isPod)]),
    credentials,
    throttleRate,
    memory: memories.of(keyOf(resource)),
    advice: sampler.adviceFor(resource),
  };
}

export function forget({ connections, sampler, poller, memories }: Context, key: string): void {
  sampler.forget(key);
  poller.forget(key);
  connections.release(key);
  memories.forget(key);
}
