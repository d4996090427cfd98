/** Builds the CustomResourceDefinition from the zod schema in `src/api`. */
import { z } from 'zod';
import { API_GROUP, KIND, PLURAL, VERSION } from '../src/api/names.ts';
import { resourceSchema } from '../src/api/resource.ts';
import { podTemplateSchema, type Schema } from './pod-schema.ts';

export const jsonSchema = z.toJSONSchema(resourceSchema, {
  target: 'openapi-3.0',
  io: 'input',
  unrepresentable: 'any',
}) as Schema;

/** Returns a field's default as text, if it is a scalar. */
export function defaultOf({ default: value }: Schema): string | undefined {
  return typeof value === 'string' || typeof value === 'number' || typeof value === 'boolean'
    ? String(value)
    : undefined;
}

/**
 * Converts a JSON schema to the structural schema that a CRD requires. The defaults of lists, and those inside lists,
 * are left for the operator to fill in. If the API server stored them, `kubectl apply` and GitOps tools would see a
 * difference in an unchanged file.
 */
function structural(source: Schema, inList: boolean): Schema {
  const { typeName, crd, properties, items, additionalProperties, ...schema } = source;
  const defaultValue = defaultOf(schema);
  if (defaultValue) schema.description = `${schema.description ?? ''} Default: ${defaultValue}.`;
  if (inList || items) delete schema.default;
  if (schema.maximum === Number.MAX_SAFE_INTEGER) delete schema.maximum;
  if (schema.minimum === Number.MIN_SAFE_INTEGER) delete schema.minimum;
  if (typeName === 'pod template') return { ...schema, ...podTemplateSchema };
  if (crd) return { ...schema, type: undefined, ...crd };
  if (items) return { ...schema, items: structural(items, true) };
  if (properties) {
    const fields = Object.entries(properties).map(([name, field]) => [name, structural(field, inList)] as const);
    return { ...schema, properties: Object.fromEntries(fields) };
  }
  return typeof additionalProperties === 'object'
    ? { ...schema, additionalProperties: structural(additionalProperties, inList) }
    : schema;
}

const condition = (type: string, field: string) => `.status.conditions[?(@.type=="${type}")].${field}`;
export const root = structural(jsonSchema, false);

export const crd = {
  apiVersion: 'apiextensions.k8s.io/v1',
  kind: 'CustomResourceDefinition',
  metadata: {
    name: `${PLURAL}.${API_GROUP}`,
    // Deleting the definition would delete every resource, and with them every consumer.
    annotations: {
      'helm.sh/resource-policy': 'keep',
      'argocd.argoproj.io/sync-options': 'Prune=false,Delete=false',
      'kustomize.toolkit.fluxcd.io/prune': 'disabled',
    },
  },
  spec: {
    group: API_GROUP,
    scope: 'Namespaced',
    names: { kind: KIND, listKind: `${KIND}List`, plural: PLURAL, singular: KIND.toLowerCase(), shortNames: ['ocg'] },
    versions: [
      {
        name: VERSION,
        served: true,
        storage: true,
        subresources: { status: {} },
        additionalPrinterColumns: [
          { name: 'Ready', type: 'string', jsonPath: condition('Ready', 'status') },
          { name: 'Ordered', type: 'string', jsonPath: condition('Ordered', 'status') },
          { name: 'Pods', type: 'string', jsonPath: '.status.pods' },
          { name: 'Lag', type: 'integer', jsonPath: '.status.lag' },
          { name: 'Reason', type: 'string', jsonPath: condition('Ready', 'reason') },
          { name: 'Age', type: 'date', jsonPath: '.metadata.creationTimestamp' },
          { name: 'Message', type: 'string', jsonPath: condition('Ready', 'message'), priority: 1 },
        ],
        schema: {
          openAPIV3Schema: {
            ...root,
            properties: {
              apiVersion: { type: 'string' },
              kind: { type: 'string' },
              metadata: { type: 'object' },
              ...root.properties,
            },
          },
        },
      },
    ],
  },
};
