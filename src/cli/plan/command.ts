/** `kubectl ocg plan`: runs the operator's own planner on the resources in the user's files, without applying them. */
import pLimit from 'p-limit';
import type { KubeObject, Secret } from '../../api/kubernetes.ts';
import { keyOf, type Resource } from '../../api/resource.ts';
import { BrokerError } from '../../model/broker-error.ts';
import { stalled } from '../../model/finding.ts';
import type { Observation } from '../../model/observation.ts';
import { withReplies, type InquiryConnections } from '../../observe/inquire.ts';
import { indexOfLists } from '../../observe/listed-objects.ts';
import { timestamp } from '../../plan/conditions.ts';
import { futureTopicsOf, preview } from '../../plan/preview/preview.ts';
import { endpointFromFlags } from '../admin-clients.ts';
import { MAX_CONCURRENT_ITEMS, reportOnEach, type CommandContext, type CommandReport } from '../command.ts';
import { usageError } from '../exit.ts';
import { normalizeSecret, readObjects, type FileFlags } from '../files.ts';
import { listObjects } from './list-objects.ts';
import { observe } from './observe.ts';
import { looksLikeResource, propose, rejectionMessage, type ProposedResource } from './proposal.ts';
import { planReport, reportOnPreview } from './report.ts';

const MAX_RESOURCES = 1000;
/** Each call starts a kubectl process. */
const MAX_CONCURRENT_KUBECTL_CALLS = 4;
/** A new resource is dated this far in the future, so that it counts as newer than every stored resource. */
const CREATION_DELAY_MS = 60_000;

function resourcesIn(objects: KubeObject[]): KubeObject[] {
  const resources = objects.filter(looksLikeResource);
  if (resources.length === 0) {
    throw usageError('the files contain no OrderedConsumerGroup: check the path, and use -R to read subfolders');
  }
  if (resources.length > MAX_RESOURCES) {
    throw usageError(`the files contain more than ${MAX_RESOURCES} resources: plan them in smaller batches`);
  }
  return resources;
}

/** Returns the namespaces that the files declare and that do not exist yet. */
async function newNamespacesIn({ kubectl }: CommandContext, objects: KubeObject[]): Promise<Set<string>> {
  const declared = objects.filter(({ kind }) => kind === 'Namespace').map(({ metadata }) => metadata.name);
  // A user who may not read namespaces is assumed to work in one that exists.
  const lookUp = (name: string) => kubectl.get('namespace', name).catch(() => true);
  const existing = await pLimit(MAX_CONCURRENT_KUBECTL_CALLS).map(declared, lookUp);
  return new Set(declared.filter((_, index) => !existing[index]));
}

/** Makes the Secrets in the files count as applied. A Secret without a namespace counts in each of `namespaces`. */
function overrideSecrets({ admins }: CommandContext, objects: KubeObject[], namespaces: string[]): void {
  const secrets = objects.filter(({ kind }) => kind === 'Secret') as Secret[];
  for (const secret of secrets) {
    const secretNamespaces = secret.metadata.namespace ? [secret.metadata.namespace] : namespaces;
    for (const namespace of secretNamespaces) admins.overrideSecret(namespace, normalizeSecret(secret));
  }
}

/**
 * Merges the proposed resources into the stored ones, and fills in the fields by which conflicts are decided. Two
 * resources in the files can then conflict with each other, and the one that comes first counts as the older.
 */
async function mergeWithStored(
  { admins }: CommandContext,
  proposals: ProposedResource[],
  stored: Resource[],
): Promise<Resource[]> {
  const creationTimestamp = timestamp(Date.now() + CREATION_DELAY_MS);
  await pLimit(MAX_CONCURRENT_ITEMS).map(proposals, async ({ resource, before }, index) => {
    if (!before) resource.metadata.creationTimestamp = creationTimestamp;
    resource.status.firstSeenTime ??= new Date(index).toISOString();
    resource.status.clusterId ??= await admins
      .forResource(resource)
      .then(async (admin) => (await admin.cluster()).id)
      .catch(() => undefined);
  });
  const all = [...stored, ...proposals.map(({ resource }) => resource)];
  // A proposed resource comes later in the list, so it replaces the stored resource with the same key.
  return [...new Map(all.map((it) => [keyOf(it), it])).values()];
}

/** Runs a pure decision of the planner, and answers the questions that it has for the brokers. */
function decide<T>({ admins }: CommandContext, observed: Observation, decision: () => T): Promise<T> {
  const connections: InquiryConnections = {
    own: () => admins.forResource(observed.resource),
    async borrow(former, use) {
      if (endpointFromFlags(admins.flags)) {
        throw new BrokerError('Refused', 'the address on the command line is that of the new cluster');
      }
      const admin = await admins.forResource(former).catch((error: unknown) => {
        throw new BrokerError('Denied', admins.messageOrRethrow(error));
      });
      return use(admin);
    },
  };
  return withReplies(observed, connections, decision);
}

export async function plan(context: CommandContext, flags: FileFlags): Promise<CommandReport[]> {
  const { kubectl } = context;
  const objects = await readObjects(kubectl, flags);
  const manifests = resourcesIn(objects);
  const newNamespaces = await newNamespacesIn(context, objects);

  const rejected: CommandReport[] = [];
  const results = await pLimit(MAX_CONCURRENT_KUBECTL_CALLS).map(manifests, (manifest) =>
    propose(kubectl, manifest, newNamespaces).catch((error: unknown) => {
      // The key of a manifest without a namespace starts with a slash.
      const name = keyOf(manifest).replace(/^\//, '');
      rejected.push(planReport(name, [], [stalled('InvalidSpec', rejectionMessage(error))]));
    }),
  );
  const proposals = results.filter((it) => it !== undefined);
  const namespaces = [...new Set(proposals.map(({ resource }) => resource.metadata.namespace))];
  overrideSecrets(context, objects, namespaces);
  const { seesAllNamespaces, ...listed } = await listObjects(kubectl, namespaces);
  const index = indexOfLists({ ...listed, resources: await mergeWithStored(context, proposals, listed.resources) });

  const limit = pLimit(MAX_CONCURRENT_ITEMS);
  const items = proposals.map((it) => ({ ...it, observation: limit(observe, context, it.resource, index, objects) }));

  // A resource may read a topic that another resource in the files would create, so those topics are collected first.
  // An observation that failed is reported below, under its own resource.
  const settled = await Promise.allSettled(items.map(({ observation }) => observation));
  const observations = settled.flatMap((it) => (it.status === 'fulfilled' ? it.value : []));
  const topicsOfEach = await limit.map(observations, (it) => decide(context, it, () => futureTopicsOf(it)));
  const plannedTopics = new Map(topicsOfEach.flatMap((it) => [...it]));

  const reports = await reportOnEach(
    context,
    items,
    ({ resource }) => keyOf(resource),
    async ({ resource, before, observation }) => {
      const observed = await observation;
      const { namespace } = resource.metadata;
      const dryRunKubectl = newNamespaces.has(namespace) ? kubectl : kubectl.inNamespace(namespace);
      const planned = await decide(context, observed, () => preview(observed, before, plannedTopics));
      return reportOnPreview(context, { observed, before, kubectl: dryRunKubectl, seesAllNamespaces }, planned);
    },
  );
  return [...reports, ...rejected];
}
