import { isWorkload, type PodTemplate, type Workload } from '../../api/kubernetes.ts';
import {
  CLAIM_ANNOTATION,
  FILES_ANNOTATION,
  REPLICAS_ANNOTATION,
  REVISION_ANNOTATION,
  SIZE_REASON_ANNOTATION,
} from '../../api/names.ts';
import { withoutOurKeys } from '../../api/own-workload.ts';
import type { EventTypeSpec } from '../../api/spec.ts';
import type { Checked } from '../../model/finding.ts';
import type { Observation } from '../../model/observation.ts';
import { hasClaim, storedClaim, type Claim } from '../claim.ts';
import { clientFiles, type ClientFiles } from './client-files.ts';
import { childMeta, digest, selectorOf } from './naming.ts';
import { podTemplate } from './pod-template.ts';

export interface Size {
  replicas: number;
  why: string;
}

export const sizeAnnotations = ({ replicas, why }: Size) => ({
  [REPLICAS_ANNOTATION]: String(replicas),
  [SIZE_REASON_ANNOTATION]: why,
});

/** The children that an event type should have. */
export interface DesiredWorkload {
  claim: Claim;
  revision: string;
  files: ClientFiles;
  workload(size: Size): Workload;
}

/** A claim that says the same keeps its text, since any change to the pod template would replace the pods. */
function claimText({ children }: Observation, name: string, claim: Claim): string {
  const present = children.filter(isWorkload).find((it) => it.metadata.name === name && hasClaim(it, claim));
  const stored = present?.spec?.template.metadata?.annotations?.[CLAIM_ANNOTATION];
  const isIntact = stored !== undefined && stored === present?.metadata.annotations?.[CLAIM_ANNOTATION];
  return isIntact ? stored : JSON.stringify(storedClaim(claim));
}

export function desiredWorkload(
  observed: Observation,
  eventType: EventTypeSpec,
  claim: Claim,
): Checked<DesiredWorkload> {
  const { resource } = observed;
  const files = clientFiles(observed, eventType);
  if (files.finding) return files;
  const pod = podTemplate(observed, eventType, files.value);
  if (pod.finding) return pod;

  const meta = childMeta(resource, eventType.name);
  const reads = { [CLAIM_ANNOTATION]: claimText(observed, meta.name, claim), [FILES_ANNOTATION]: files.value.name };
  const revision = digest(JSON.stringify([pod.value, storedClaim(claim)]), 16);
  const annotations = { ...pod.value.metadata?.annotations, ...reads, [REVISION_ANNOTATION]: revision };
  const template: PodTemplate = { ...pod.value, metadata: { ...pod.value.metadata, annotations } };
  const own = (part: 'labels' | 'annotations') =>
    withoutOurKeys({ ...resource.spec.workload?.[part], ...eventType.workload?.[part] });

  function workload(size: Size): Workload {
    const metadata = {
      ...meta,
      labels: { ...own('labels'), ...meta.labels },
      annotations: { ...own('annotations'), ...reads, ...sizeAnnotations(size) },
    };
    const spec = { replicas: size.replicas, selector: { matchLabels: selectorOf(resource, eventType.name) }, template };
    if (!claim.alone) return { apiVersion: 'apps/v1', kind: 'Deployment', metadata, spec };
    // A StatefulSet reuses its pod's name, so the API server itself refuses a successor while the old pod exists.
    // Under the default policy it would never replace a pod that has never been ready.
    const single = { serviceName: meta.name, podManagementPolicy: 'Parallel', ordinals: { start: 0 } };
    return { apiVersion: 'apps/v1', kind: 'StatefulSet', metadata, spec: { ...spec, ...single } };
  }

  return { value: { claim, revision, files: files.value, workload } };
}

/** Differs whenever anything but the size does. */
export const appliedMark = ({ metadata: { labels, annotations = {} }, spec }: Workload) =>
  digest(
    JSON.stringify([spec?.template.metadata?.annotations?.[REVISION_ANNOTATION], labels, withoutOurKeys(annotations)]),
    16,
  );

export const replicasOf = (workload: Workload | undefined) => workload?.spec?.replicas ?? 0;

/** The size that the operator last chose, whatever anyone has set since. */
export function chosenReplicas(workload: Workload): number {
  const chosen = workload.metadata.annotations?.[REPLICAS_ANNOTATION] ?? '';
  return /^\d+$/.test(chosen) ? Number(chosen) : replicasOf(workload);
}

export const sizeReasonOf = (workload: Workload | undefined) =>
  workload?.metadata.annotations?.[SIZE_REASON_ANNOTATION];
