/** Reads and scales the workloads that users own. They may be of any kind, so they are polled and not watched. */
import pLimit, { type LimitFunction } from 'p-limit';
import QuickLRU from 'quick-lru';
import type { TargetRef } from '../api/own-workload.ts';
import type { Resource } from '../api/resource.ts';
import { KubeError, type KubeClient } from '../kube/client.ts';
import { pods, type Kind } from '../kube/kinds.ts';
import { stalled, waiting, type Checked } from '../model/finding.ts';
import { missingTarget, nameOfTarget, type ScaleTarget } from '../model/scale-target.ts';
import { isReady, mayRun, startsOf, troubleOf } from '../plan/pods.ts';
import { podsOfTarget } from '../plan/target-pods.ts';

/** For each kind, so that one whose API hangs holds up no other. Each read at once takes a connection of its own. */
const READS_AT_ONCE = 8;

export class ScaleTargets {
  readonly #kube: KubeClient;
  readonly #kinds = new QuickLRU<string, Kind<unknown>>({ maxSize: 100, maxAge: 600_000 });
  readonly #limits = new QuickLRU<string, LimitFunction>({ maxSize: 100 });

  constructor(kube: KubeClient) {
    this.#kube = kube;
  }

  /** By event type. */
  async read({ metadata, spec }: Resource): Promise<Map<string, Checked<ScaleTarget>>> {
    const reads = spec.eventTypes.flatMap(({ name, scaleTargetRef: ref }) =>
      ref ? [this.#limitFor(ref)(() => this.#read(metadata.namespace, ref)).then((it) => [name, it] as const)] : [],
    );
    return new Map(await Promise.all(reads));
  }

  async scale(namespace: string, ref: TargetRef, replicas: number): Promise<void> {
    const kind = await this.#kindOf(ref);
    if (kind)
      await this.#kube.patch(
        kind,
        { namespace, name: ref.name },
        { spec: { replicas } },
        { type: 'merge', subresource: 'scale' },
      );
  }

  /** Gives it one pod, if it exists and has none. */
  async wake(namespace: string, ref: TargetRef): Promise<void> {
    const kind = await this.#kindOf(ref);
    const scale = kind && (await this.#kube.getScale(kind, { namespace, name: ref.name }));
    if (scale && !scale.spec?.replicas) await this.scale(namespace, ref, 1);
  }

  #limitFor({ apiVersion, kind }: TargetRef): LimitFunction {
    const limit = this.#limits.get(`${apiVersion} ${kind}`) ?? pLimit(READS_AT_ONCE);
    this.#limits.set(`${apiVersion} ${kind}`, limit);
    return limit;
  }

  async #kindOf({ apiVersion, kind }: TargetRef): Promise<Kind<unknown> | undefined> {
    const found = this.#kinds.get(`${apiVersion} ${kind}`) ?? (await this.#kube.scalableKind(apiVersion, kind));
    if (found && !this.#kinds.has(`${apiVersion} ${kind}`)) this.#kinds.set(`${apiVersion} ${kind}`, found);
    return found;
  }

  async #read(namespace: string, ref: TargetRef): Promise<Checked<ScaleTarget>> {
    try {
      const kind = await this.#kindOf(ref);
      if (!kind)
        return {
          finding: waiting(
            'TargetMissing',
            `the cluster has no kind ${ref.kind} in ${ref.apiVersion} that can be scaled: correct scaleTargetRef`,
          ),
        };
      const scale = await this.#kube.getScale(kind, { namespace, name: ref.name });
      if (!scale) return missingTarget(ref);

      const { selector: labelSelector, replicas: present = 0 } = { ...scale.status };
      const matching = labelSelector && (await this.#kube.list(pods, { namespace, labelSelector, stale: true }));
      const own = matching ? podsOfTarget(ref, matching, present) : undefined;
      return {
        value: {
          replicas: scale.spec?.replicas ?? 0,
          ready: own?.filter(isReady).length ?? present,
          existing: own?.filter(mayRun).length ?? present,
          podStarts: own && startsOf(own),
          trouble: own?.map(troubleOf).find(Boolean),
        },
      };
    } catch (error) {
      if (!(error instanceof KubeError)) throw error;
      return error.status === 403
        ? {
            finding: stalled(
              'AccessDenied',
              `the operator may not scale ${nameOfTarget(ref)}: add its kind to the chart's rbac.scalable`,
            ),
          }
        : { finding: waiting('ApiUnavailable', `cannot read the size of ${nameOfTarget(ref)}`) };
    }
  }
}
