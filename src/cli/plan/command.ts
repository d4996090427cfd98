/** `kubectl ocg plan`: runs the operator's own planner on what the files propose. */
import pLimit from 'p-limit';
import type { KubeObject, Secret } from '../../api/kubernetes.ts';
import { keyOf, type Resource } from '../../api/resource.ts';
import { BrokerError } from '../../model/broker-error.ts';
import { stalled } from '../../model/finding.ts';
import type { Observation } from '../../model/observation.ts';
import { withReplies, type InquiryConnections } from '../../observe/inquire.ts';
import { indexOfLists } from '../../observe/listed-objects.ts';
import { timestamp } from '../../plan/conditions.ts';
import { preview, topicsToCome } from '../../plan/preview/preview.ts';
import { directEndpoint } from '../brokers.ts';
import { asStored, readObjects, type Sources } from '../files.ts';
import { Exit, Failure, type Report } from '../outcome.ts';
import { reportOnEach, type Session } from '../session.ts';
import { judge, reportOf } from './judge.ts';
import { listObjects } from './list-objects.ts';
import { observe } from './observe.ts';
import { isResource, propose, refusalIn, type Proposal } from './proposal.ts';

const MOST_RESOURCES = 1000;

async function newNamespacesIn({ kubectl }: Session, objects: KubeObject[]): Promise<Set<string>> {
  const declared = objects.filter(({ kind }) => kind === 'Namespace').map(({ metadata }) => metadata.name);
  // A user who may not look is working in one that exists.
  const present = await pLimit(4).map(declared, (name) => kubectl.get('namespace', name).catch(() => true));
  return new Set(declared.filter((_, index) => !present[index]));
}

/** Puts the proposed resources among the others, so that two in the files can conflict. The earlier counts as the older. */
async function settleIn({ brokers }: Session, proposals: Proposal[], stored: Resource[]): Promise<Resource[]> {
  const creationTimestamp = timestamp(Date.now() + 60_000);
  await pLimit(8).map(proposals, async ({ resource, before }, index) => {
    if (!before) resource.metadata.creationTimestamp = creationTimestamp;
    resource.status.firstSeenTime ??= new Date(index).toISOString();
    resource.status.clusterId ??= await brokers
      .of(resource)
      .then(async (broker) => (await broker.cluster()).id)
      .catch(() => undefined);
  });
  const all = [...stored, ...proposals.map(({ resource }) => resource)];
  return [...new Map(all.map((it) => [keyOf(it), it])).values()];
}

function decide<T>({ brokers }: Session, observed: Observation, decision: () => T): Promise<T> {
  const connections: InquiryConnections = {
    own: () => brokers.of(observed.resource),
    async borrow(former, use) {
      if (directEndpoint(brokers.route)) throw new BrokerError('Refused', 'the address of your flag is the new one');
      const broker = await brokers.of(former).catch((error: unknown) => {
        throw new BrokerError('Denied', brokers.excuse(error));
      });
      return use(broker);
    },
  };
  return withReplies(observed, connections, decision);
}

export async function plan(session: Session, sources: Sources): Promise<Report[]> {
  const { kubectl, brokers } = session;
  const objects = await readObjects(kubectl, sources);
  const wanted = objects.filter(isResource);
  if (wanted.length === 0)
    throw new Failure(
      Exit.usage,
      'the files hold no OrderedConsumerGroup: check the path, and use -R for folders inside it',
    );
  if (wanted.length > MOST_RESOURCES)
    throw new Failure(Exit.usage, `the files hold more than ${MOST_RESOURCES} resources: plan them in parts`);

  const newNamespaces = await newNamespacesIn(session, objects);
  const refused: Report[] = [];
  const proposed = await pLimit(4).map(wanted, (object) =>
    propose(kubectl, object, newNamespaces).catch((error: unknown) => {
      refused.push(reportOf(keyOf(object).replace(/^\//, ''), [], [stalled('InvalidSpec', refusalIn(error))]));
    }),
  );
  const proposals = proposed.filter((it) => it !== undefined);
  const namespaces = [...new Set(proposals.map(({ resource }) => resource.metadata.namespace))];
  for (const secret of objects.filter(({ kind }) => kind === 'Secret') as Secret[]) {
    for (const namespace of secret.metadata.namespace ? [secret.metadata.namespace] : namespaces)
      brokers.assume(namespace, asStored(secret));
  }
  const { seesAllNamespaces, ...listed } = await listObjects(kubectl, namespaces);
  const index = indexOfLists({ ...listed, resources: await settleIn(session, proposals, listed.resources) });

  const limit = pLimit(8);
  const cases = proposals.map((it) => ({ ...it, observing: limit(observe, session, it.resource, index, objects) }));
  const seen = await Promise.allSettled(cases.map(({ observing }) => observing));
  const observations = seen.flatMap((it) => (it.status === 'fulfilled' ? it.value : []));
  const comings = await limit.map(observations, (it) => decide(session, it, () => topicsToCome(it)));
  const coming = new Map(comings.flatMap((it) => [...it]));

  const reports = await reportOnEach(
    session,
    cases,
    ({ resource }) => keyOf(resource),
    async ({ resource, before, observing }) => {
      const [observed, { namespace }] = [await observing, resource.metadata];
      const home = newNamespaces.has(namespace) ? kubectl : kubectl.in(namespace);
      const planned = await decide(session, observed, () => preview(observed, before, coming));
      return judge(session, { observed, before, kubectl: home, seesAllNamespaces }, planned);
    },
  );
  return [...reports, ...refused];
}
