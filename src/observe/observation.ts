/**
 * Builds an `Observation`, which is everything that the planner knows about a resource. The controller and the kubectl
 * plugin both use this file, and it changes nothing.
 *
 * There are three steps, since the first yields the credentials with which the caller connects for the second:
 * `readPrerequisites`, `readBroker` in `broker.ts`, and `buildObservation`.
 */
import { securityOf } from '../api/brokers/index.ts';
import { isPod, type Child, type FilesObject } from '../api/kubernetes.ts';
import { HAS_SECRET_ANNOTATION } from '../api/names.ts';
import { keyOf, type Resource } from '../api/resource.ts';
import type { Credentials } from '../api/security.ts';
import { driverOf } from '../drivers/index.ts';
import type { Checked } from '../model/finding.ts';
import { Inquiries } from '../model/inquiries.ts';
import type { Observation } from '../model/observation.ts';
import { belongsTo } from '../plan/adoption.ts';
import { withRecoveredStatus } from '../plan/checkpoint.ts';
import { trustedClaimants } from '../plan/group/claimants.ts';
import { operatorCredentials, podCredentials, secretNames, type SecretsByName } from './credentials.ts';
import {
  autoscalersOf,
  checkpointOf,
  childrenOf,
  claimantsOf,
  neighboursOf,
  podsOf,
  scaledToZeroMarkersOf,
  type ObjectIndex,
} from './related-objects.ts';
import type { ObservationSources } from './sources.ts';

/** What must be read from Kubernetes before the broker can be read. */
export interface Prerequisites extends Pick<Observation, 'resource' | 'credentials' | 'targets'> {
  /** The credentials with which the operator connects. */
  adminCredentials: Checked<Credentials>;
  /** The Secrets of client files that the operator has made for the resource. */
  ownSecrets: FilesObject[];
}

/** What neither Kubernetes nor the broker can tell: the time, the operator's settings, and what it has learned while it ran. */
export type OperatorView = Pick<
  Observation,
  'now' | 'isTrusted' | 'throttleRate' | 'dispatcherImage' | 'reconcileState' | 'recommendations' | 'offsetFindings'
>;

/** A ConfigMap of client files says whether a Secret of the same name goes with it. */
function ownSecretNames(children: Child[]): string[] {
  return children
    .filter(({ metadata }) => metadata.annotations?.[HAS_SECRET_ANNOTATION])
    .map(({ metadata }) => metadata.name);
}

function secretsOwnedBy(resource: Resource, secrets: SecretsByName = new Map()): FilesObject[] {
  return [...secrets.values()]
    .filter((secret) => secret !== undefined)
    .map((secret): FilesObject => ({ ...secret, kind: 'Secret' }))
    .filter((secret) => belongsTo(resource, secret));
}

/** `named` are the Secrets that the spec names, and `own` are those that hold the client files. Both must be readable. */
function credentialsForPods(
  { spec }: Resource,
  named: Checked<SecretsByName>,
  own: Checked<SecretsByName>,
): Checked<Credentials> {
  if (named.finding) return named;
  if (own.finding) return own;
  return podCredentials(spec, named.value);
}

/** Recovers the resource's status if it was lost, and reads its Secrets and the workloads that it names as scale targets. */
export async function readPrerequisites(stored: Resource, sources: ObservationSources): Promise<Prerequisites> {
  const { objects, track } = sources;
  const resource = withRecoveredStatus(stored, checkpointOf(objects, keyOf(stored)), childrenOf(objects, stored));
  const { spec } = resource;
  const readSecrets = async (kind: 'namedSecrets' | 'ownSecrets', names: string[]): Promise<Checked<SecretsByName>> =>
    names.length > 0 ? track(kind, () => sources.readSecrets(resource, names)) : { value: new Map() };

  const named = await readSecrets('namedSecrets', secretNames(spec));
  const own = await readSecrets('ownSecrets', ownSecretNames(childrenOf(objects, resource)));
  const targets = await track('targets', () => sources.readTargets(resource));
  const credentials = credentialsForPods(resource, named, own);
  const hasAdminLogin = securityOf(spec).admin !== undefined;
  const adminCredentials = hasAdminLogin && named.value ? operatorCredentials(spec, named.value) : credentials;
  return { resource, credentials, adminCredentials, targets, ownSecrets: secretsOwnedBy(resource, own.value) };
}

/** Call this last. It reads the cached objects in one tick, so they are as fresh as they can be and agree with each other. */
export function buildObservation(
  { resource, credentials, targets, ownSecrets }: Prerequisites,
  broker: Observation['broker'],
  objects: ObjectIndex,
  operator: OperatorView,
): Observation {
  const pods = podsOf(objects, resource);
  const claimants = claimantsOf(objects, resource);
  const nodeNames = [...pods, ...claimants.filter(isPod)].map(({ spec }) => spec?.nodeName ?? '');
  const silentNodes = objects.silentNodes(nodeNames);
  return {
    ...operator,
    resource,
    driver: driverOf(resource.spec),
    broker,
    credentials,
    targets,
    inquiries: new Inquiries(),
    children: [...childrenOf(objects, resource), ...ownSecrets],
    pods,
    claimants: trustedClaimants(claimants, { resource, reconcileState: operator.reconcileState, silentNodes }),
    scaledToZeroMarkers: scaledToZeroMarkersOf(objects, keyOf(resource)),
    autoscalers: autoscalersOf(objects, resource),
    relatedResources: neighboursOf(objects, resource),
    silentNodes,
  };
}
