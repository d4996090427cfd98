/** Builds the planner's input for a proposed resource as the operator would, but reads Kubernetes through kubectl. */
import type { KubeObject } from '../../api/kubernetes.ts';
import type { Resource } from '../../api/resource.ts';
import { targetId, type TargetRef } from '../../api/workload-fields.ts';
import type { AdminClient } from '../../model/admin-client.ts';
import type { Checked } from '../../model/finding.ts';
import type { Observation } from '../../model/observation.ts';
import type { ReconcileState } from '../../model/reconcile-state.ts';
import { missingTarget, type ScaleTarget } from '../../model/scale-target.ts';
import { readBroker } from '../../observe/broker.ts';
import { buildObservation, readPrerequisites, type Prerequisites } from '../../observe/observation.ts';
import { claimantsOf, neighboursOf, type ObjectIndex } from '../../observe/related-objects.ts';
import type { ObservationSources } from '../../observe/sources.ts';
import { namespacedGroupOf } from '../../plan/group/claimants.ts';
import type { CommandContext } from '../command.ts';
import { ignoreNotFound, ignoreUnknownKind, type Kubectl } from '../kubectl.ts';

/**
 * Reads the workload that a `scaleTargetRef` names. A workload in the user's files counts as existing. Its pods are not
 * read, because a preview does not depend on them.
 */
async function readTarget(
  kubectl: Kubectl,
  namespace: string,
  ref: TargetRef,
  fileObjects: KubeObject[],
): Promise<Checked<ScaleTarget>> {
  const [group = ''] = targetId(ref).split('/');
  const scale = await kubectl
    .inNamespace(namespace)
    .json<{ spec: { replicas?: number } }>(['get', '--subresource=scale', '--', `${ref.kind}.${group}`, ref.name])
    .catch(ignoreNotFound)
    .catch(ignoreUnknownKind);
  const isInFiles = fileObjects.some(
    ({ metadata, ...object }) =>
      (metadata.namespace ?? namespace) === namespace && targetId({ ...object, name: metadata.name }) === targetId(ref),
  );
  if (!scale && !isInFiles) return missingTarget(ref);
  return { value: { replicas: scale?.spec.replicas ?? 0, ready: 0 } };
}

function sourcesOf(
  { kubectl, admins }: CommandContext,
  objects: ObjectIndex,
  fileObjects: KubeObject[],
): ObservationSources {
  return {
    objects,
    readSecrets: async (resource, names) => ({ value: await admins.readSecrets(resource, names) }),
    async readTargets({ metadata, spec }) {
      const read = async (name: string, ref: TargetRef) =>
        [name, await readTarget(kubectl, metadata.namespace, ref, fileObjects)] as const;
      const reads = spec.eventTypes.flatMap(({ name, scaleTargetRef }) =>
        scaleTargetRef ? [read(name, scaleTargetRef)] : [],
      );
      return new Map(await Promise.all(reads));
    },
    track: (_, read) => read(),
  };
}

/** With `--plaintext`, no Secret is read, so none can be missing. */
function withoutCredentials(prerequisites: Prerequisites): Prerequisites {
  return { ...prerequisites, credentials: { value: {} }, adminCredentials: { value: {} } };
}

/**
 * The plugin cannot see the operator's in-memory state. It assumes the state of an operator that has just started,
 * except that the workloads in the namespaces of the resource's neighbours count as written by the operator.
 */
function assumedState(objects: ObjectIndex, resource: Resource): ReconcileState {
  const namespaces = new Set(neighboursOf(objects, resource).map(({ metadata }) => metadata.namespace));
  const written = claimantsOf(objects, resource).filter(({ metadata }) => namespaces.has(metadata.namespace ?? ''));
  return {
    applied: new Map(),
    timerStarts: new Map(),
    offsetRenewals: new Map(),
    configWrites: new Map(),
    createdTopics: new Map(),
    trustedClaims: new Set(written.map(namespacedGroupOf)),
    memberProcesses: new Map(),
  };
}

export async function observe(
  context: CommandContext,
  proposed: Resource,
  objects: ObjectIndex,
  fileObjects: KubeObject[],
): Promise<Observation> {
  const { admins } = context;
  const sources = sourcesOf(context, objects, fileObjects);
  const read = await readPrerequisites(proposed, sources);
  const prerequisites = admins.flags.plaintext ? withoutCredentials(read) : read;
  const { resource, adminCredentials } = prerequisites;
  const admin: Checked<AdminClient> = adminCredentials.finding
    ? adminCredentials
    : { value: await admins.forResource(resource) };
  const broker = await readBroker(admin, resource, sources, false);
  return buildObservation(prerequisites, broker, objects, {
    now: Date.now(),
    // Only the operator knows which namespaces the chart trusts. Assuming trust is safe: at worst, the operator blocks
    // a change that the preview allowed.
    isTrusted: true,
    throttleRate: 0,
    // A preview compares revisions, of which this image is no part.
    dispatcherImage: 'unknown',
    reconcileState: assumedState(objects, resource),
    recommendations: new Map(),
    offsetFindings: new Map(),
  });
}
