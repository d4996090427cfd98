/** Sets how a Deployment replaces its pods: as the spec asks, and so that the old pods stay during a trial. */
import type { Deployment, Workload } from '../../api/kubernetes.ts';
import { RECREATE_ANNOTATION } from '../../api/names.ts';
import type { EventTypeSpec } from '../../api/spec.ts';

type StrategyFields = Pick<NonNullable<Deployment['spec']>, 'strategy' | 'minReadySeconds' | 'progressDeadlineSeconds'>;

/**
 * Kubernetes removes old pods only as new ones become available, which they never do under this `minReadySeconds`.
 * It applies to the new ReplicaSet alone. The progress deadline must be longer, and both must fit in 32 bits.
 */
const NEVER_AVAILABLE = { minReadySeconds: 2 ** 31 - 2, progressDeadlineSeconds: 2 ** 31 - 1 };

export const keepsPodsUnavailable = ({ spec }: Workload) => spec?.minReadySeconds === NEVER_AVAILABLE.minReadySeconds;

export const isRecreate = (workload: Workload | undefined) =>
  workload?.kind === 'Deployment' && workload.spec?.strategy?.type === 'Recreate';

/** A field that the spec leaves out is not set, so it keeps the default of Kubernetes or the value that someone else gave it. */
export function strategyFields(
  { rollout }: EventTypeSpec,
  present: Workload | undefined,
  isOnTrial: boolean,
): StrategyFields {
  if (rollout?.strategy === 'Recreate') return { strategy: { type: 'Recreate' } };
  const hasRecreated = present?.metadata.annotations?.[RECREATE_ANNOTATION] !== undefined;
  const setsType = rollout !== undefined || hasRecreated;
  if (isRecreate(present) && !setsType) return {};

  const maxSurge = rollout?.maxSurge;
  // Without a surge, an old pod has to make room for the first new one.
  const maxUnavailable = rollout?.maxUnavailable ?? (isOnTrial && maxSurge !== 0 ? 0 : undefined);
  const hasLimits = maxSurge !== undefined || maxUnavailable !== undefined;
  const strategy = {
    ...(setsType && { type: 'RollingUpdate' }),
    ...(hasLimits && { rollingUpdate: { maxSurge, maxUnavailable } }),
  };
  return { ...((setsType || hasLimits) && { strategy }), ...(isOnTrial && NEVER_AVAILABLE) };
}
