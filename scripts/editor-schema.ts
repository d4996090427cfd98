/**
 * Builds the resource's JSON schema for editors and kubeconform. It omits the CEL rules, which only the API server can
 * run.
 */
import { API_VERSION, KIND } from '../src/api/names.ts';
import { root } from './crd.ts';
import type { Schema } from './pod-schema.ts';

/** Drops Kubernetes' extensions and forbids unknown fields in every object, so that an editor flags a typo. */
function toStrictSchema(source: Schema): Schema {
  const { properties, items, additionalProperties } = source;
  const kept = Object.entries(source).filter(([keyword]) => !keyword.startsWith('x-') && keyword !== 'format');
  const fields = Object.entries(properties ?? {}).map(([name, field]) => [name, toStrictSchema(field)] as const);
  return {
    ...Object.fromEntries(kept),
    ...(source['x-kubernetes-int-or-string'] === true && { anyOf: [{ type: 'integer' }, { type: 'string' }] }),
    ...(items && { items: toStrictSchema(items) }),
    ...(properties && { properties: Object.fromEntries(fields), additionalProperties: false }),
    ...(typeof additionalProperties === 'object' && { additionalProperties: toStrictSchema(additionalProperties) }),
  };
}

export const editorSchema = {
  $schema: 'http://json-schema.org/draft-07/schema#',
  title: KIND,
  ...toStrictSchema({
    ...root,
    required: ['apiVersion', 'kind', 'metadata', 'spec'],
    properties: {
      apiVersion: { const: API_VERSION },
      kind: { const: KIND },
      metadata: { type: 'object' },
      ...root.properties,
    },
  }),
};
