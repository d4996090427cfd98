import type { Retired } from '../api/event-type-state.ts';
import { isPod, type Files } from '../api/kubernetes.ts';
import { keyOf, type Resource } from '../api/resource.ts';
import { securityOf, type Credentials } from '../api/security.ts';
import { answer, BrokerError } from '../brokers/broker.ts';
import { belongsTo } from '../plan/adoption.ts';
import { recall } from '../plan/checkpoint.ts';
import type { Checked } from '../plan/finding.ts';
import { credible } from '../plan/group/claimants.ts';
import { Inquiries } from '../plan/inquiries.ts';
import type { BrokerView, Observation } from '../plan/observation.ts';
import { platformOf } from '../platforms/index.ts';
import { readConfigs, readLayout, readView } from './broker-view.ts';
import type { Context } from './context.ts';
import { operatorCredentials, podCredentials, secretNames, type Secrets } from './credentials.ts';
import type { Respondents } from './inquire.ts';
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
  // Nothing else would notice a record on a topic that no event type reads any more.
  const retired = (resource.status.eventTypes ?? []).flatMap((it) => it.retired ?? []);
  const written = ({ group, topic }: Retired) =>
    answer(broker.progress(group, [topic], false).then((it) => it.written));
  if (retired.length > 0) await probing(probes, EVERY.layout, () => Promise.all(retired.map(written)));
  return readView(broker, resource, layout, configs);
}

export async function observe(context: Context, stored: Resource): Promise<Observation> {
  const { world, secrets, sampler, poller, memories, throttleRate, tenancy } = context;
  const resource = recall(stored, world.checkpointOf(keyOf(stored)), world.childrenOf(stored));
  const { spec } = resource;
  const probes: Probe[] = [];
  const read = async (names: string[], every: number): Promise<Checked<Secrets>> =>
    names.length > 0 ? probing(probes, every, () => secrets.read(resource, names)) : { value: new Map() };
  const named = await read(secretNames(spec), EVERY.namedSecrets);
  const own = await read(companionsOf(world.childrenOf(resource)), EVERY.ownSecrets);
  const targets = await probing(probes, EVERY.targets, () => context.targets.read(resource));
  const credentials = named.finding ? named : own.finding ? own : podCredentials(spec, named.value);
  const broker = await observeBroker(
    context,
    resource,
    named.value && securityOf(spec).admin ? operatorCredentials(spec, named.value) : credentials,
    targets,
    probes,
  );
  poller.watch(keyOf(resource), probes);
  const ownSecrets = [...(own.value?.values() ?? [])].flatMap((secret): Files[] =>
    secret && belongsTo(resource, { ...secret, kind: 'Secret' }) ? [{ ...secret, kind: 'Secret' }] : [],
  );
  // The caches are read last and in one tick, so they are as fresh as they can be, and agree.
  const [pods, claimants] = [world.podsOf(resource), world.claimantsOf(resource)];
  const silentNodes = world.silentNodes([...pods, ...claimants.filter(isPod)]);
  const memory = memories.of(keyOf(resource));
  return {
    now: Date.now(),
    resource,
    platform: platformOf(spec),
    broker,
    inquiries: new Inquiries(),
    children: [...world.childrenOf(resource), ...ownSecrets],
    pods,
    claimants: credible(claimants, { resource, memory, silentNodes }),
    targets,
    sleepNotes: world.sleepNotesOf(keyOf(resource)),
    autoscalers: world.autoscalersOf(resource),
    neighbours: world.neighboursOf(resource),
    silentNodes,
    isTrusted: tenancy.trusts(resource.metadata.namespace),
    credentials,
    throttleRate,
    memory,
    advice: sampler.adviceFor(resource),
    sampled: sampler.sampledFor(resource),
  };
}

export function respondentsFor({ connections, secrets }: Context, resource: Resource): Respondents {
  return {
    present: () => connections.of(resource),
    async withFormer(former, use) {
      const named = await secrets.read(former, secretNames(former.spec));
      const credentials = named.finding ? named : operatorCredentials(former.spec, named.value);
      if (credentials.finding) throw new BrokerError('Denied', credentials.finding.message);
      return connections.borrow(former, credentials.value, use);
    },
  };
}

export function forget({ connections, sampler, poller, memories }: Context, key: string): void {
  sampler.forget(key);
  poller.forget(key);
  connections.release(key);
  memories.forget(key);
}
