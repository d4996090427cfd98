/** What teams run before they move. KEDA and Strimzi themselves do not run here: only their kinds exist. */
import { eventually } from '../../sandbox/wait.ts';

export async function defineKind(group, version, kind, fields = {}) {
  const name = `${kind.toLowerCase()}s.${group}`;
  const schema = { openAPIV3Schema: { type: 'object', 'x-kubernetes-preserve-unknown-fields': true } };
  await sandbox.api.apply(`/apis/apiextensions.k8s.io/v1/customresourcedefinitions/${name}`, {
    ...{ apiVersion: 'apiextensions.k8s.io/v1', kind: 'CustomResourceDefinition', metadata: { name } },
    spec: {
      ...{ group, scope: 'Namespaced', names: { kind, plural: `${kind.toLowerCase()}s` } },
      versions: [{ name: version, served: true, storage: true, schema, ...fields }],
    },
  });
  // Clients find a kind by discovery, which lists it a moment after it has been established.
  await eventually(async () => {
    const { resources } = await sandbox.api.get(`/apis/${group}/${version}`);
    expect(resources.map((resource) => resource.kind)).toContain(kind);
  });
}

export const objectOf = (apiVersion, kind, name, fields) => ({ apiVersion, kind, metadata: { name }, ...fields });

export const deploymentOf = (name, template, replicas = 1) =>
  objectOf('apps/v1', 'Deployment', name, {
    spec: {
      replicas,
      selector: { matchLabels: { app: name } },
      template: { metadata: { labels: { app: name } }, ...template },
    },
  });

export const scaledObjectOf = (name, metadata, spec = {}, trigger = {}) =>
  objectOf('keda.sh/v1alpha1', 'ScaledObject', name, {
    spec: { scaleTargetRef: { name }, triggers: [{ type: 'kafka', metadata, ...trigger }], ...spec },
  });

export const autoscalerOf = (name, target) =>
  objectOf('autoscaling/v2', 'HorizontalPodAutoscaler', name, {
    spec: { maxReplicas: 10, scaleTargetRef: { apiVersion: 'apps/v1', kind: 'Deployment', name: target } },
  });

export const kafkaTopicOf = (name, spec, cluster = 'main') => ({
  ...objectOf('kafka.strimzi.io/v1', 'KafkaTopic', name, { spec }),
  metadata: { name, labels: { 'strimzi.io/cluster': cluster } },
});

export const fileOf = (...objects) => objects.map((it) => `---\n${JSON.stringify(it)}\n`).join('');
