/**
 * Builds the two files of the Kustomize component. `references` tells Kustomize which fields of the resource name other
 * objects, and `mergeKeys` tells it how to merge lists in a patch.
 */
import { API_GROUP, API_VERSION, KIND } from '../src/api/names.ts';
import { root } from './crd.ts';
import type { Schema } from './pod-schema.ts';

function pathsIn(schema: Schema, path: string): string[] {
  const fields = Object.entries((schema.items ?? schema).properties ?? {});
  return [path, ...fields.flatMap(([name, field]) => pathsIn(field, `${path}/${name}`))];
}

const paths = pathsIn(root.properties?.spec ?? {}, 'spec');
const referredTo = (kind: string, pattern: RegExp) => ({
  kind,
  fieldSpecs: paths.filter((path) => pattern.test(path)).map((path) => ({ group: API_GROUP, kind: KIND, path })),
});

const inTemplate = (part: string) => [
  { group: API_GROUP, kind: KIND, path: `spec/template/metadata/${part}`, create: true },
];

export const references = {
  // Kustomize adds common labels to a Service's selector, so the pods need them too or the Service would lose its pods.
  commonLabels: inTemplate('labels'),
  templateLabels: inTemplate('labels'),
  commonAnnotations: inTemplate('annotations'),
  nameReference: [
    referredTo('Secret', /\/(secretName|(secret|secretRef|secretKeyRef|imagePullSecrets)\/name)$/),
    referredTo('ConfigMap', /\/configMap(Ref|KeyRef)?\/name$/),
    referredTo('ServiceAccount', /\/serviceAccountName$/),
    referredTo('PersistentVolumeClaim', /\/persistentVolumeClaim\/claimName$/),
    referredTo('PriorityClass', /\/priorityClassName$/),
    referredTo('Deployment', /\/scaleTargetRef\/name$/),
    referredTo('StatefulSet', /\/scaleTargetRef\/name$/),
  ],
};

const object = (properties: Record<string, object>) => ({ type: 'object', properties });
const mergedBy = (key: string, items: object = object({})) => ({
  type: 'array',
  items,
  'x-kubernetes-patch-merge-key': key,
  'x-kubernetes-patch-strategy': 'merge',
});
const ports = (key: string) => ({ ...mergedBy(key), 'x-kubernetes-list-map-keys': [key, 'protocol'] });

const containers = mergedBy(
  'name',
  object({
    env: mergedBy('name'),
    ports: ports('containerPort'),
    volumeMounts: mergedBy('mountPath'),
    volumeDevices: mergedBy('devicePath'),
  }),
);
const pod = object({
  containers,
  initContainers: containers,
  volumes: mergedBy('name'),
  imagePullSecrets: mergedBy('name'),
  resourceClaims: mergedBy('name'),
  schedulingGates: mergedBy('name'),
  hostAliases: mergedBy('ip'),
  topologySpreadConstraints: mergedBy('topologyKey'),
});

const podSpec = { $ref: `#/definitions/${API_GROUP}.PodSpec` };
const template = object({ spec: podSpec });
const workload = { spec: object({ template }) };

const kinds: [apiVersion: string, kind: string, fields: Record<string, object>][] = [
  [
    API_VERSION,
    KIND,
    { spec: object({ template, topics: mergedBy('name'), eventTypes: mergedBy('name', object({ template })) }) },
  ],
  // A custom schema can displace Kustomize's built-in one, and a patch would then replace the whole of a list in the
  // built-in kinds. Their merge keys are therefore repeated here.
  ...['Deployment', 'StatefulSet', 'DaemonSet', 'ReplicaSet'].map((kind): (typeof kinds)[number] => [
    'apps/v1',
    kind,
    workload,
  ]),
  ['batch/v1', 'Job', workload],
  ['batch/v1', 'CronJob', { spec: object({ jobTemplate: object(workload) }) }],
  ['v1', 'Pod', { spec: podSpec }],
  ['v1', 'Service', { spec: object({ ports: ports('port') }) }],
  ['v1', 'ServiceAccount', { secrets: mergedBy('name') }],
  ['admissionregistration.k8s.io/v1', 'MutatingWebhookConfiguration', { webhooks: mergedBy('name') }],
  ['admissionregistration.k8s.io/v1', 'ValidatingWebhookConfiguration', { webhooks: mergedBy('name') }],
];

const definitions = kinds.map(([apiVersion, kind, fields]) => {
  const [version, group = ''] = apiVersion.split('/').reverse();
  return [
    `${API_GROUP}.${kind}`,
    { ...object(fields), 'x-kubernetes-group-version-kind': [{ group, version, kind }] },
  ] as const;
});

export const mergeKeys = { definitions: { [`${API_GROUP}.PodSpec`]: pod, ...Object.fromEntries(definitions) } };
