/**
 * Reads and scales the workloads that users own and name in `scaleTargetRef`. It goes through their `scale` subresource.
 * They may be of any kind, so they are polled and not watched.
 */
import pLimit, { type LimitFunction } from 'p-limit';
import QuickLRU from 'quick-lru';
import type { Pod } from '../api/kubernetes.ts';
import type { Resource } from '../api/resource.ts';
import type { TargetRef } from '../api/workload-fields.ts';
import { KubeError, type KubeClient } from '../kube/client.ts';
import { pods, type KubeKind, type Scale } from '../kube/kinds.ts';
import { stalled, waiting, type Checked, type Finding } from '../model/finding.ts';
import { missingTarget, nameOfTarget, type ScaleTarget } from '../model/scale-target.ts';
import { isReady, mayRun, podProblemOf, restartedContainers, startupSecondsOf, upSince } from '../plan/pods.ts';
import { podsOfTarget } from '../plan/target-pods.ts';
import type { ReadPurpose } from './poller.ts';

/**
 * Every concurrent read takes a connection of its own, so their number is limited. Each kind has its own limit, so that a
 * kind whose API hangs delays no other kind.
 */
const MAX_CONCURRENT_READS = 8;
const MAX_CACHED_KINDS = 100;
/** A kind is discovered again after this long, since its CRD may have changed. */
const DISCOVERY_MAX_AGE_MS = 600_000;

const kindKeyOf = ({ apiVersion, kind }: TargetRef) => `${apiVersion} ${kind}`;

/** `matching` has the pods that the workload's selector matches. If it has no selector, all pods that it reports count as ready. */
function scaleTargetOf(ref: TargetRef, scale: Scale, matching: Pod[] | undefined): ScaleTarget {
  const reported = scale.status?.replicas ?? 0;
  const own = matching && podsOfTarget(ref, matching, reported);
  return {
    replicas: scale.spec?.replicas ?? 0,
    ready: own?.filter(isReady).length ?? reported,
    existing: own?.filter(mayRun).length ?? reported,
    podStarts: own && startupSecondsOf(own),
    upSince: own && upSince(own),
    restarts: own && restartedContainers(own),
    podProblem: own?.map(podProblemOf).find(Boolean),
  };
}

function findingOfUnknownKind({ apiVersion, kind }: TargetRef): Finding {
  const message = `the cluster has no kind ${kind} in ${apiVersion} that can be scaled: correct scaleTargetRef`;
  return waiting('TargetMissing', message);
}

function findingOfReadError(ref: TargetRef, { status }: KubeError): Finding {
  const name = nameOfTarget(ref);
  if (status !== 403) return waiting('ApiUnavailable', `cannot read the size of ${name}`);
  return stalled('AccessDenied', `the operator may not scale ${name}: add its kind to the chart's rbac.scalable`);
}

export class ScaleTargets {
  readonly #kube: KubeClient;
  readonly #kinds = new QuickLRU<string, KubeKind<unknown>>({
    maxSize: MAX_CACHED_KINDS,
    maxAge: DISCOVERY_MAX_AGE_MS,
  });
  readonly #limits = new QuickLRU<string, LimitFunction>({ maxSize: MAX_CACHED_KINDS });

  constructor(kube: KubeClient) {
    this.#kube = kube;
  }

  /** Reads the target of each event type that has one. The result is keyed by the name of the event type. */
  async read({ metadata, spec }: Resource, purpose: ReadPurpose): Promise<Map<string, Checked<ScaleTarget>>> {
    const readEntry = async (eventType: string, ref: TargetRef) => {
      const limit = this.#limitFor(ref, purpose);
      return [eventType, await limit(() => this.#read(metadata.namespace, ref))] as const;
    };
    const reads = spec.eventTypes.flatMap(({ name, scaleTargetRef: ref }) => (ref ? [readEntry(name, ref)] : []));
    return new Map(await Promise.all(reads));
  }

  async scale(namespace: string, ref: TargetRef, replicas: number): Promise<void> {
    const kind = await this.#kindOf(ref);
    if (!kind) return;
    const patch = { spec: { replicas } };
    await this.#kube.patch(kind, { namespace, name: ref.name }, patch, { type: 'merge', subresource: 'scale' });
  }

  /** Gives the workload one pod, if it exists and is at zero. */
  async scaleUpFromZero(namespace: string, ref: TargetRef): Promise<void> {
    const kind = await this.#kindOf(ref);
    if (!kind) return;
    const scale = await this.#kube.getScale(kind, { namespace, name: ref.name });
    if (scale && !scale.spec?.replicas) await this.scale(namespace, ref, 1);
  }

  #limitFor(ref: TargetRef, purpose: ReadPurpose): LimitFunction {
    const key = `${purpose} ${kindKeyOf(ref)}`;
    const limit = this.#limits.get(key) ?? pLimit(MAX_CONCURRENT_READS);
    this.#limits.set(key, limit);
    return limit;
  }

  async #kindOf(ref: TargetRef): Promise<KubeKind<unknown> | undefined> {
    const key = kindKeyOf(ref);
    const kind = this.#kinds.get(key) ?? (await this.#kube.scalableKind(ref.apiVersion, ref.kind));
    // Setting an entry again would renew its age, and it would never expire.
    if (kind && !this.#kinds.has(key)) this.#kinds.set(key, kind);
    return kind;
  }

  async #read(namespace: string, ref: TargetRef): Promise<Checked<ScaleTarget>> {
    try {
      const kind = await this.#kindOf(ref);
      if (!kind) return { finding: findingOfUnknownKind(ref) };
      const scale = await this.#kube.getScale(kind, { namespace, name: ref.name });
      if (!scale) return missingTarget(ref);
      const labelSelector = scale.status?.selector;
      const matching = labelSelector
        ? await this.#kube.list(pods, { namespace, labelSelector, stale: true })
        : undefined;
      return { value: scaleTargetOf(ref, scale, matching) };
    } catch (error) {
      if (!(error instanceof KubeError)) throw error;
      return { finding: findingOfReadError(ref, error) };
    }
  }
}
