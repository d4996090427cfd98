/** Turns the preview of one resource, and the trials of its changes, into a report. */
import pLimit from 'p-limit';
import { addressOf } from '../../api/brokers/index.ts';
import { keyOf, type Resource } from '../../api/resource.ts';
import type { Finding } from '../../model/finding.ts';
import type { Observation } from '../../model/observation.ts';
import type { PreviewedChange } from '../../plan/preview/change.ts';
import type { Preview } from '../../plan/preview/preview.ts';
import { directEndpoint, explain } from '../brokers.ts';
import type { Kubectl } from '../kubectl.ts';
import { Exit, Failure, type Report } from '../outcome.ts';
import type { Session } from '../session.ts';
import { columns } from '../text.ts';
import { tryAction, tryWorkload } from './trials.ts';

export function reportOf(name: string, changes: PreviewedChange[], findings: Finding[], notes: string[] = []): Report {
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

export interface Case {
  observed: Observation;
  before: Resource | undefined;
  /** For the namespace in which its workloads can be tried. */
  kubectl: Kubectl;
  seesAllNamespaces: boolean;
}

export async function judge(
  session: Session,
  { observed, before, kubectl, seesAllNamespaces }: Case,
  preview: Preview,
) {
  const { resource } = observed;
  const { route } = session.brokers;
  const { changes, findings, actions, workloads } = preview;
  const unseen = findings.find(
    (it) => it === observed.broker.finding || (it.order === 'Unknown' && it.kind === 'Waiting'),
  );
  if (unseen && !findings.some(({ kind }) => kind === 'Stalled')) {
    const kind = unseen.reason === 'BrokerUnreachable' ? 'Unreachable' : 'Unavailable';
    throw new Failure(Exit.unchecked, explain({ kind, message: unseen.message }, route));
  }

  const trials = [
    ...(await Promise.all(actions.map((action) => tryAction(session, resource, action)))),
    ...(await pLimit(2).map(workloads, (workload) => tryWorkload(kubectl, workload))),
  ];
  const readdressed = directEndpoint(route) && before && addressOf(before.spec) !== addressOf(resource.spec);
  const notes = [
    !seesAllNamespaces && 'you may not list other namespaces, so conflicts with resources there were not checked',
    trials.includes('not allowed') && 'you may not create workloads, so the pod template was not tried',
    readdressed && 'the address changes, and the one of your flag is taken to reach the new cluster',
  ].filter((note) => typeof note === 'string');
  return reportOf(keyOf(resource), changes, [...findings, ...trials.filter((it) => typeof it === 'object')], notes);
}
