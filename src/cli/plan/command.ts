/** `kubectl ocg plan`: runs the operator's own planner on what the files propose. */
import pLimit from 'p-limit';
import type { KubeObject, Secret } from '../../api/kubernetes.ts';
import { keyOf } from '../../api/resource.ts';
import { timestamp } from '../../plan/conditions.ts';
import { stalled, type Finding } from '../../plan/finding.ts';
import { preview } from '../../plan/preview/preview.ts';
import type { Change } from '../../plan/preview/change.ts';
import { explain } from '../brokers.ts';
import { Exit, Failure, type Report } from '../outcome.ts';
import { reportOnEach, type Session } from '../session.ts';
import { columns } from '../text.ts';
import { asStored, isResource, propose, readObjects, refusalIn, type Proposal, type Sources } from './files.ts';
import { observe, readSurroundings, type Surroundings } from './observe.ts';
import { tryAction, tryWorkload } from './trials.ts';

const MOST_RESOURCES = 1000;

function reportOf(name: string, changes: Change[], findings: Finding[], notes: string[] = []): Report {
  const pick = (kind: Finding['kind']) =>
    findings.filter((it) => it.kind === kind).map(({ reason, message }) => ({ reason, message }));
  const [refusals, waits] = [pick('Stalled'), pick('Waiting')];
  const rows = [
    ...changes.map(({ area, message }) => [area, message]),
    ...waits.map(({ reason, message }) => ['waits', `${reason}: ${message}`]),
    ...refusals.flatMap(({ reason, message }) =>
      `${reason}: ${message}`.split('\n').map((line, at) => [at ? '' : 'REFUSED', line]),
    ),
    ...notes.map((note) => ['note', note]),
  ];
  const quiet = changes.length + findings.length === 0;
  return {
    data: { name, changes, refusals, waits, notes },
    lines: [`${name}${quiet ? ': no change to topics, pods or order' : ''}`, ...columns(rows)],
    exit: refusals.length > 0 ? Exit.findings : Exit.fine,
  };
}

async function judge(session: Session, { resource, before }: Proposal, around: Surroundings, homeless: boolean) {
  const observed = await observe(session, resource, around);
  const { changes, findings, actions, workloads } = preview(observed, before);
  const unseen = findings.find(
    (it) => it === observed.broker.finding || (it.order === 'Unknown' && it.kind === 'Waiting'),
  );
  if (unseen && !findings.some(({ kind }) => kind === 'Stalled')) {
    const kind = unseen.reason === 'BrokerUnreachable' ? 'Unreachable' : 'Unavailable';
    throw new Failure(Exit.unchecked, explain({ kind, message: unseen.message }, session.brokers.route));
  }
  const trials = await Promise.all([
    ...actions.map((action) => tryAction(session, resource, action)),
    pLimit(2).map(workloads, (workload) => tryWorkload(session, workload, homeless)),
  ]);
  const notes = around.complete
    ? []
    : ['you may not list other namespaces, so conflicts with resources there were not checked'];
  return reportOf(keyOf(resource), changes, [...findings, ...trials.flat().filter((it) => it !== undefined)], notes);
}

async function newNamespacesIn({ kubectl }: Session, objects: KubeObject[]): Promise<Set<string>> {
  const declared = objects.filter(({ kind }) => kind === 'Namespace').map(({ metadata }) => metadata.name);
  // A user who may not look is working in one that exists.
  const present = await pLimit(4).map(declared, (name) => kubectl.get('namespace', name).catch(() => true));
  return new Set(declared.filter((_, index) => !present[index]));
}

/** Puts the proposed resources among the others, so that two in the files can conflict. The earlier counts as the older. */
async function settleIn({ brokers }: Session, proposals: Proposal[], around: Surroundings): Promise<void> {
  const creationTimestamp = timestamp(Date.now() + 60_000);
  await pLimit(8).map(proposals, async ({ resource, before }, index) => {
    if (!before) resource.metadata.creationTimestamp = creationTimestamp;
    resource.status.firstSeenTime ??= new Date(index).toISOString();
    resource.status.clusterId ??= await brokers
      .of(resource)
      .then(async (broker) => (await broker.cluster()).id)
      .catch(() => undefined);
    around.resources.set(keyOf(resource), resource);
  });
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
  const around = await readSurroundings(kubectl, namespaces);
  await settleIn(session, proposals, around);

  const each = (it: Proposal) => judge(session, it, around, newNamespaces.has(it.resource.metadata.namespace));
  return [...(await reportOnEach(session, proposals, ({ resource }) => keyOf(resource), each)), ...refused];
}
