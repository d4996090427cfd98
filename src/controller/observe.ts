/** Observes a resource for a reconcile, and keeps its connection, its lag sampling and its polling up to date. */
import { keyOf, type Resource } from '../api/resource.ts';
import type { AdminClient } from '../model/admin-client.ts';
import { BrokerError } from '../model/broker-error.ts';
import type { Checked } from '../model/finding.ts';
import type { Observation } from '../model/observation.ts';
import { readBroker } from '../observe/broker.ts';
import { operatorCredentials, secretNames } from '../observe/credentials.ts';
import type { InquiryConnections } from '../observe/inquire.ts';
import { buildObservation, readPrerequisites, type Prerequisites } from '../observe/observation.ts';
import type { ObservationSources, ReadKind } from '../observe/sources.ts';
import type { ControllerContext } from './context.ts';
import { readAndRecord, type PolledRead, type ReadPurpose } from './poller.ts';

/**
 * How many of the poller's ticks pass before each kind of read is repeated. `namedSecrets` are the Secrets that the
 * spec names, and `ownSecrets` are those with the client files.
 */
const TICKS_BETWEEN_READS: Record<ReadKind, number> = {
  layout: 1,
  retiredTopics: 1,
  failingRecords: 1,
  targets: 1,
  configs: 2,
  namedSecrets: 2,
  ownSecrets: 12,
};

/** If a resource's credentials are unusable, it loses its connection, so that its previous credentials are no longer used. */
function connect(
  { connections, sampler }: ControllerContext,
  { resource, adminCredentials }: Prerequisites,
): Checked<AdminClient> {
  if (adminCredentials.finding) {
    sampler.forget(keyOf(resource));
    connections.release(keyOf(resource));
    return adminCredentials;
  }
  return { value: connections.acquire(resource, adminCredentials.value) };
}

export async function observe(context: ControllerContext, stored: Resource): Promise<Observation> {
  const { cache, sampler, throttleRate } = context;
  const reads: PolledRead[] = [];
  // The poller repeats the reads of this observation, through the same sources.
  let purpose: ReadPurpose = 'Reconcile';
  const sources: ObservationSources = {
    objects: cache,
    readSecrets: (resource, names) => context.secrets.read(resource, names, purpose),
    readTargets: (resource) => context.targets.read(resource, purpose),
    track: (kind, read) => readAndRecord(reads, TICKS_BETWEEN_READS[kind], read),
  };

  const prerequisites = await readPrerequisites(stored, sources);
  const { resource, targets } = prerequisites;
  const admin = connect(context, prerequisites);
  const trackLag = (client: AdminClient) => sampler.track(resource, client, targets);
  const broker = await readBroker(admin, resource, sources, throttleRate > 0, trackLag);
  purpose = 'Poll';
  context.poller.watch(keyOf(resource), reads);

  const observed = buildObservation(prerequisites, broker, cache, {
    now: context.now(),
    isTrusted: context.tenancy.trusts(resource.metadata.namespace),
    throttleRate,
    dispatcherImage: context.dispatcherImage,
    reconcileState: context.states.of(keyOf(resource)),
    recommendations: sampler.recommendationsFor(resource),
    offsetFindings: sampler.offsetFindingsFor(resource),
  });
  return { ...observed, producerFaults: context.producers.track(observed, admin.value) };
}

/** The connections over which the planner's inquiries about this resource are answered. */
export function inquiryConnectionsFor(
  { connections, secrets }: ControllerContext,
  resource: Resource,
): InquiryConnections {
  return {
    own: () => connections.of(resource),
    async borrow(variant, use) {
      const named = await secrets.read(variant, secretNames(variant.spec));
      const credentials = named.finding ? named : operatorCredentials(variant.spec, named.value);
      if (credentials.finding) throw new BrokerError('Denied', credentials.finding.message);
      return connections.borrow(variant, credentials.value, use);
    },
  };
}

/** Drops everything that the process keeps in memory for a resource that has been deleted. */
export function forget({ connections, sampler, producers, poller, states }: ControllerContext, key: string): void {
  sampler.forget(key);
  producers.forget(key);
  poller.forget(key);
  connections.release(key);
  states.forget(key);
}
