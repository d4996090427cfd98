/** Turns a Deployment into `template` and `workload`. */
import { isDeepStrictEqual } from 'node:util';
import { z } from 'zod';
import type { Container } from '../../api/kubernetes.ts';
import { DEFAULT_CONTAINER_ANNOTATION } from '../../api/names.ts';
import type { Notes } from './notes.ts';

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

export const deployment = z.object({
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

export type Deployment = z.output<typeof deployment>;

export const containerIn = ({ spec }: Deployment, name: string | undefined): Container | undefined =>
  spec.template.spec.containers.find((it) => name === undefined || it.name === name);

/** By these a tool knows its own objects, and it would prune the operator's workload as one of them. */
const OF_TOOLS =
  /^(app\.kubernetes\.io\/(instance|managed-by)|(kubectl|deployment|applyset|config|internal\.config)\.kubernetes\.io\/.*|kubernetes\.io\/change-cause|([a-z.]+\.)?(helm\.sh|argoproj\.io|fluxcd\.io|keda\.sh|k14s\.io)\/.*|config\.k8s\.io\/.*)$/;

/** What the API server fills in. */
const DEFAULTS = new Map<string, unknown>([
  ...Object.entries({ dnsPolicy: 'ClusterFirst', restartPolicy: 'Always', schedulerName: 'default-scheduler' }),
  ...Object.entries({ terminationGracePeriodSeconds: 30, securityContext: {}, resources: {} }),
  ...Object.entries({ terminationMessagePath: '/dev/termination-log', terminationMessagePolicy: 'File' }),
  ...Object.entries({ revisionHistoryLimit: 10, progressDeadlineSeconds: 600 }),
  ['strategy', { type: 'RollingUpdate', rollingUpdate: { maxSurge: '25%', maxUnavailable: '25%' } }],
]);

function kept<T>(map: Record<string, T>, keeps: (key: string, value: T) => boolean): Record<string, T> | undefined {
  const entries = Object.entries(map).filter(([key, value]) => keeps(key, value));
  return entries.length > 0 ? Object.fromEntries(entries) : undefined;
}

const chosen = (fields: Record<string, unknown>) =>
  kept(fields, (key, value) => !isDeepStrictEqual(DEFAULTS.get(key), value));
const unlessEmpty = (fields: Record<string, unknown>) => kept(fields, (_, value) => value !== undefined);

export function managedFrom({ metadata, spec }: Deployment, consumer: string | undefined, { lost, remarks }: Notes) {
  for (const field of Object.keys(chosen(spec) ?? {}))
    if (['revisionHistoryLimit', 'progressDeadlineSeconds'].includes(field))
      remarks.add(`${field} of the Deployment is not needed: the resource's status tells of a rollout`);
    else if (!['replicas', 'selector', 'template'].includes(field))
      lost.add(`${field} of the Deployment: the operator decides how pods are replaced`);
  const ofUser = (key: string) => !OF_TOOLS.test(key);
  const claims = Object.keys(metadata.labels).filter((key) => !ofUser(key));
  if (claims.length > 0)
    remarks.add(
      `the Deployment's labels ${claims.join(', ')} are left out: a tool would take the new workload for its own`,
    );

  const {
    metadata: { labels, annotations },
    spec: pod,
  } = spec.template;
  const named: Record<string, string> =
    consumer === undefined || consumer === pod.containers[0]?.name ? {} : { [DEFAULT_CONTAINER_ANNOTATION]: consumer };
  return {
    workload: unlessEmpty({ labels: kept(metadata.labels, ofUser), annotations: kept(metadata.annotations, ofUser) }),
    template: {
      metadata: unlessEmpty({
        labels: unlessEmpty(labels),
        annotations: kept({ ...named, ...annotations }, (key) => key !== 'kubectl.kubernetes.io/restartedAt'),
      }),
      // An init container's `restartPolicy: Always` is no default: it makes a sidecar.
      spec: { ...chosen(pod), containers: pod.containers.map(chosen) },
    },
  };
}
