/** Cleans up after a deleted resource: each `scaleTargetRef` workload that it had scaled to zero gets a pod again. */
import { configMaps } from '../kube/kinds.ts';
import { scaledToZeroMarkersOf } from '../observe/related-objects.ts';
import { mustStayAtZero, targetOfMarker } from '../plan/scaled-to-zero-marker.ts';
import type { ControllerContext } from './context.ts';

/** Resolves to false while another resource requires one of the workloads to stay at zero. */
export async function releaseTargetsOf(
  { cache, targets, kube, log }: ControllerContext,
  key: string,
): Promise<boolean> {
  const markers = scaledToZeroMarkersOf(cache, key);
  const releasable = markers.filter((marker) => !mustStayAtZero(marker, cache.resources.list()));
  for (const marker of releasable) {
    const ref = targetOfMarker(marker);
    if (ref) await targets.scaleUpFromZero(marker.metadata.namespace ?? '', ref);
    await kube.delete(configMaps, marker.metadata, { uid: marker.metadata.uid });
    log.info('released a workload that a deleted resource had left at zero', { resource: key, workload: ref?.name });
  }
  return releasable.length === markers.length;
}
