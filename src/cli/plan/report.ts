/** Builds the report of `kubectl ocg plan` for one resource, from the planner's preview and dry runs of its changes. */
import pLimit from 'p-limit';
import { addressOf } from '../../api/brokers/index.ts';
import { keyOf, type Resource } from '../../api/resource.ts';
import type { Finding } from '../../model/finding.ts';
import type { Observation } from '../../model/observation.ts';
import type { PreviewedChange } from '../../plan/preview/change.ts';
import type { Preview } from '../../plan/preview/preview.ts';
import { describeBrokerError, endpointFromFlags } from '../admin-clients.ts';
import type { CommandContext, CommandReport } from '../command.ts';
import { CommandError, ExitCode } from '../exit.ts';
import type { Kubectl } from '../kubectl.ts';
import { formatTable } from '../text.ts';
import { dryRunAction, dryRunWorkload } from './dry-run.ts';

/** This limit is low because it applies to each resource, and several resources are planned at the same time. */
const MAX_CONCURRENT_WORKLOAD_DRY_RUNS = 2;

export function planReport(
  name: string,
  changes: PreviewedChange[],
  findings: Finding[],
  notes: string[] = [],
): CommandReport {
  const findingsOfKind = (kind: Finding['kind']) =>
    findings.filter((it) => it.kind === kind).map(({ reason, message }) => ({ reason, message }));
  const refusals = findingsOfKind('Stalled');
  const waits = findingsOfKind('Waiting');
  const rows = [
    ...changes.map(({ area, message }) => [area, message]),
    ...waits.map(({ reason, message }) => ['waits', `${reason}: ${message}`]),
    ...refusals.flatMap(({ reason, message }) =>
      `${reason}: ${message}`.split('\n').map((line, index) => [index === 0 ? 'REFUSED' : '', line]),
    ),
    ...notes.map((note) => ['note', note]),
  ];
  const isUnchanged = changes.length === 0 && findings.length === 0;
  const title = isUnchanged ? `${name}: no change to topics, pods or order` : name;
  return {
    data: { name, changes, refusals, waits, notes },
    lines: [title, ...formatTable(rows)],
    exitCode: refusals.length > 0 ? ExitCode.findings : ExitCode.ok,
  };
}

export interface PreviewedResource {
  observed: Observation;
  /** The resource as it is stored now, if it exists. */
  before: Resource | undefined;
  /** This kubectl uses the namespace in which the resource's workloads can be dry-run. */
  kubectl: Kubectl;
  seesAllNamespaces: boolean;
}

/**
 * A preview proves nothing if the broker could not be read, unless it has already found a reason to refuse the
 * resource.
 */
function throwIfInconclusive({ admins }: CommandContext, observed: Observation, findings: Finding[]): void {
  const readFailure = findings.find(
    (it) => it === observed.broker.finding || (it.order === 'Unknown' && it.kind === 'Waiting'),
  );
  if (!readFailure || findings.some(({ kind }) => kind === 'Stalled')) return;
  const kind = readFailure.reason === 'BrokerUnreachable' ? 'Unreachable' : 'Unavailable';
  throw new CommandError(ExitCode.unchecked, describeBrokerError({ kind, message: readFailure.message }, admins.flags));
}

export async function reportOnPreview(
  context: CommandContext,
  { observed, before, kubectl, seesAllNamespaces }: PreviewedResource,
  { changes, findings, actions, workloads }: Preview,
): Promise<CommandReport> {
  const { resource } = observed;
  throwIfInconclusive(context, observed, findings);

  const actionResults = await Promise.all(actions.map((action) => dryRunAction(context, resource, action)));
  const workloadResults = await pLimit(MAX_CONCURRENT_WORKLOAD_DRY_RUNS).map(workloads, (workload) =>
    dryRunWorkload(kubectl, workload),
  );
  const dryRunFindings = [...actionResults, ...workloadResults].filter((it) => typeof it === 'object');

  const notes: string[] = [];
  if (!seesAllNamespaces) {
    notes.push('you are not allowed to list other namespaces, so conflicts with resources there were not checked');
  }
  if (workloadResults.includes('forbidden')) {
    notes.push('you are not allowed to create workloads, so the pod template was not checked');
  }
  const changesAddress = before !== undefined && addressOf(before.spec) !== addressOf(resource.spec);
  if (changesAddress && endpointFromFlags(context.admins.flags)) {
    notes.push("the resource's address changes, and the address on the command line is assumed to be the new cluster");
  }
  return planReport(keyOf(resource), changes, [...findings, ...dryRunFindings], notes);
}
