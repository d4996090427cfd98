/** Makes the observation that the operator would make of a proposed resource, with kubectl as its source. */
import type { KubeObject } from '../../api/kubernetes.ts';
import { targetId, type TargetRef } from '../../api/own-workload.ts';
import type { Resource } from '../../api/resource.ts';
import type { AdminClient } from '../../model/admin-client.ts';
import type { Checked } from '../../model/finding.ts';
import type { Observation } from '../../model/observation.ts';
import type { ReconcileState } from '../../model/reconcile-state.ts';
import { missingTarget, type ScaleTarget } from '../../model/scale-target.ts';
import { readBroker } from '../../observe/broker.ts';
import { buildObservation, readPrerequisites, type Prerequisites } from '../../observe/observation.ts';
import { claimantsOf, neighboursOf, type ObjectIndex } from '../../observe/related-objects.ts';
import type { Sources } from '../../observe/sources.ts';
import { grantOf } from '../../plan/group/claimants.ts';
import { unless, unlessUnknownKind, type Kubectl } from '../kubectl.ts';
import type { Session } from '../session.ts';

/** A workload that is in the files counts as existing. Its pods play no part in a preview. */
async function readTarget(
  kubectl: Kubectl,
  namespace: string,
  ref: TargetRef,
  inFiles: KubeObject[],
): Promise<Checked<ScaleTarget>> {
  const [group = ''] = targetId(ref).split('/');
  const scale = await kubectl
    .in(namespace)
    .json<{ spec: { replicas?: number } }>(['get', '--subresource=scale', '--', `${ref.kind}.${group}`, ref.name])
    .catch(unless('NotFound'))
    .catch(unlessUnknownKind);
  const isInFiles = inFiles.some(
    ({ metadata, ...object }) =>
      (metadata.namespace ?? namespace) === namespace && targetId({ ...object, name: metadata.name }) === targetId(ref),
  );
  return scale || isInFiles ? { value: { replicas: scale?.spec.replicas ?? 0, ready: 0 } } : missingTarget(ref);
}

function sourcesOf({ kubectl, brokers }: Session, objects: ObjectIndex, inFiles: KubeObject[]): Sources {
  return {
    objects,
    readSecrets: async (resource, names) => ({ value: await brokers.secretsOf(resource, names) }),
    async readTargets({ metadata, spec }) {
      const read = async (name: string, ref: TargetRef) =>
        [name, await readTarget(kubectl, metadata.namespace, ref, inFiles)] as const;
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
 * The plugin cannot see what the operator remembers. It assumes that the operator has just started, except that it has
 * written the workloads in the namespaces of the resource's neighbours.
 */
function assumedState(objects: ObjectIndex, resource: Resource): ReconcileState {
  const namespaces = new Set(neighboursOf(objects, resource).map(({ metadata }) => metadata.namespace));
  const written = claimantsOf(objects, resource).filter(({ metadata }) => namespaces.has(metadata.namespace ?? ''));
  return {
    applied: new Map(),
    since: new Map(),
    kept: new Map(),
    configured: new Map(),
    created: new Map(),
    grants: new Set(written.map(grantOf)),
    sightings: new Map(),
  };
}

export async function observe(
  session: Session,
  proposed: Resource,
  objects: ObjectIndex,
  inFiles: KubeObject[],
): Promise<Observation> {
  const { brokers } = session;
  const sources = sourcesOf(session, objects, inFiles);
  const read = await readPrerequisites(proposed, sources);
  const prerequisites = brokers.route.plaintext ? withoutCredentials(read) : read;
  const { resource, adminCredentials } = prerequisites;
  const admin: Checked<AdminClient> = adminCredentials.finding
    ? adminCredentials
    : { value: await brokers.of(resource) };
  const broker = await readBroker(admin, resource, sources, false);
  return buildObservation(prerequisites, broker, objects, {
    now: Date.now(),
    // Only the operator knows which namespaces the chart trusts. If it blocks a change that the preview allowed, nothing is harmed.
    isTrusted: true,
    throttleRate: 0,
    memory: assumedState(objects, resource),
    recommendations: new Map(),
    sampled: new Map(),
  });
}
