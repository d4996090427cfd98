/** The resource as a JSON schema, for editors and kubeconform. The CEL rules are left to the API server. */
import { API_VERSION, KIND } from '../src/api/names.ts';
import { root } from './crd.ts';
import type { Schema } from './pod-schema.ts';

/** Closes each object, so that a typo shows. */
function plain(source: Schema): Schema {
  const { properties, items, additionalProperties } = source;
  const kept = Object.entries(source).filter(([keyword]) => !keyword.startsWith('x-') && keyword !== 'format');
  const fields = Object.entries(properties ?? {}).map(([name, field]) => [name, plain(field)] as const);
  return {
    ...Object.fromEntries(kept),
    ...(source['x-kubernetes-int-or-string'] === true && { anyOf: [{ type: 'integer' }, { type: 'string' }] }),
    ...(items && { items: plain(items) }),
    ...(properties && { properties: Object.fromEntries(fields), additionalProperties: false }),
    ...(typeof additionalProperties === 'object' && { additionalProperties: plain(additionalProperties) }),
  };
}

export const editorSchema = {
  $schema: 'http://json-schema.org/draft-07/schema#',
  title: KIND,
  ...plain({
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
