/** Reads the consumer's existing Deployment, and converts it into the resource's `template` and `workload`. */
import { isDeepStrictEqual } from 'node:util';
import { z } from 'zod';
import type { Container } from '../../api/kubernetes.ts';
import { DEFAULT_CONTAINER_ANNOTATION } from '../../api/names.ts';
import type { SecretEntry } from '../../api/security.ts';
import type { ImportNotes } from './notes.ts';

const strings = z.record(z.string(), z.string()).default({});
const meta = { labels: strings, annotations: strings };
const containers = z.array(
  z.looseObject({
    name: z.string(),
    command: z.array(z.string()).optional(),
    args: z.array(z.string()).optional(),
    env: z.array(z.looseObject({ name: z.string(), value: z.string().optional() })).optional(),
    envFrom: z.array(z.looseObject({ prefix: z.string().optional() })).optional(),
  }),
);

const secretVolume = z
  .looseObject({
    name: z.string().optional(),
    secretName: z.string().optional(),
    items: z.array(z.looseObject({ key: z.string() })).optional(),
  })
  .optional();
const volumes = z.array(
  z.looseObject({
    name: z.string(),
    secret: secretVolume,
    projected: z.looseObject({ sources: z.array(z.looseObject({ secret: secretVolume })).default([]) }).optional(),
  }),
);

export const deploymentSchema = z.object({
  metadata: z.object({ name: z.string(), namespace: z.string().optional(), ...meta }),
  spec: z.looseObject({
    replicas: z.int().min(0).optional(),
    template: z.object({
      metadata: z.object(meta).prefault({}),
      spec: z.looseObject({
        containers: containers.min(1),
        initContainers: containers.optional(),
        volumes: volumes.optional(),
      }),
    }),
  }),
});

export type ImportedDeployment = z.output<typeof deploymentSchema>;

/** Without a name, this returns the first container. */
export const findContainer = ({ spec }: ImportedDeployment, name: string | undefined): Container | undefined =>
  spec.template.spec.containers.find((it) => name === undefined || it.name === name);

/** Whether the Deployment's pods can already read that key of that Secret, through a variable or a volume. */
export function canReadSecret({ spec: { template } }: ImportedDeployment, { secretName, key }: SecretEntry): boolean {
  const { containers, initContainers = [], volumes = [] } = template.spec;
  const allContainers: Container[] = [...containers, ...initContainers];
  const keyRefs = allContainers.flatMap(({ env = [] }) => env.map(({ valueFrom }) => valueFrom?.secretKeyRef));
  if (keyRefs.some((it) => it?.name === secretName && it.key === key)) return true;

  const envSources = allContainers.flatMap(({ envFrom = [] }) => envFrom);
  if (envSources.some(({ secretRef }) => secretRef?.name === secretName)) return true;

  const mounted = volumes.flatMap(({ secret, projected }) => [
    secret,
    ...(projected?.sources ?? []).map((it) => it.secret),
  ]);
  return mounted.some((volume) => {
    if ((volume?.secretName ?? volume?.name) !== secretName) return false;
    // A volume without `items` mounts every key.
    return volume?.items?.some((item) => item.key === key) ?? true;
  });
}

/**
 * Matches the labels and annotations by which tools such as Helm and Argo CD recognise their own objects. If they were
 * copied, the tool would take the operator's workload for one of its own and prune it.
 */
const TOOL_METADATA =
  /^(app\.kubernetes\.io\/(instance|managed-by)|(kubectl|deployment|applyset|config|internal\.config)\.kubernetes\.io\/.*|kubernetes\.io\/change-cause|([a-z.]+\.)?(helm\.sh|argoproj\.io|fluxcd\.io|keda\.sh|k14s\.io)\/.*|config\.k8s\.io\/.*)$/;

/** The defaults that the API server fills in. A field with its default value is left out of the resource. */
const SERVER_DEFAULTS = new Map<string, unknown>([
  ['dnsPolicy', 'ClusterFirst'],
  ['restartPolicy', 'Always'],
  ['schedulerName', 'default-scheduler'],
  ['terminationGracePeriodSeconds', 30],
  ['securityContext', {}],
  ['resources', {}],
  ['terminationMessagePath', '/dev/termination-log'],
  ['terminationMessagePolicy', 'File'],
  ['revisionHistoryLimit', 10],
  ['progressDeadlineSeconds', 600],
  ['strategy', { type: 'RollingUpdate', rollingUpdate: { maxSurge: '25%', maxUnavailable: '25%' } }],
]);

/** Returns `undefined` if no entry is left, so that the YAML has no empty field. */
function filterEntries<T>(
  map: Record<string, T>,
  keep: (key: string, value: T) => boolean,
): Record<string, T> | undefined {
  const entries = Object.entries(map).filter(([key, value]) => keep(key, value));
  return entries.length > 0 ? Object.fromEntries(entries) : undefined;
}

const withoutDefaults = (fields: Record<string, unknown>) =>
  filterEntries(fields, (key, value) => !isDeepStrictEqual(SERVER_DEFAULTS.get(key), value));
const unlessEmpty = (fields: Record<string, unknown>) => filterEntries(fields, (_, value) => value !== undefined);
const isUserMetadata = (key: string) => !TOOL_METADATA.test(key);

function noteDroppedFields({ metadata, spec }: ImportedDeployment, { notCarried, remarks }: ImportNotes): void {
  for (const field of Object.keys(withoutDefaults(spec) ?? {})) {
    if (['revisionHistoryLimit', 'progressDeadlineSeconds'].includes(field)) {
      remarks.add(`${field} of the Deployment is not needed: the resource's status reports on rollouts`);
    } else if (!['replicas', 'selector', 'template'].includes(field)) {
      notCarried.add(`${field} of the Deployment: the operator decides how pods are replaced`);
    }
  }
  const toolLabels = Object.keys(metadata.labels).filter((key) => !isUserMetadata(key));
  if (toolLabels.length > 0) {
    remarks.add(
      `the Deployment's labels ${toolLabels.join(', ')} are left out: the tool that set them would treat the new workload as its own`,
    );
  }
}

/** `containerName` names the consumer's container, if the ScaledObject says which one that is. */
export function convertDeployment(
  deployment: ImportedDeployment,
  containerName: string | undefined,
  notes: ImportNotes,
) {
  noteDroppedFields(deployment, notes);
  const { metadata } = deployment;
  const { metadata: podMetadata, spec: podSpec } = deployment.spec.template;
  // Unless this annotation names another, the first container counts as the consumer.
  const isFirst = containerName === undefined || containerName === podSpec.containers[0]?.name;
  const containerAnnotation: Record<string, string> = isFirst ? {} : { [DEFAULT_CONTAINER_ANNOTATION]: containerName };
  const podAnnotations = { ...containerAnnotation, ...podMetadata.annotations };
  return {
    workload: unlessEmpty({
      labels: filterEntries(metadata.labels, isUserMetadata),
      annotations: filterEntries(metadata.annotations, isUserMetadata),
    }),
    template: {
      metadata: unlessEmpty({
        labels: unlessEmpty(podMetadata.labels),
        annotations: filterEntries(podAnnotations, (key) => key !== 'kubectl.kubernetes.io/restartedAt'),
      }),
      // Init containers are copied unchanged. For them `restartPolicy: Always` is not a default, but makes a sidecar.
      spec: { ...withoutDefaults(podSpec), containers: podSpec.containers.map(withoutDefaults) },
    },
  };
}
