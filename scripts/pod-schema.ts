/** The schema of a pod template, derived from client-node's models, so that the API server catches typos in it. */
import * as models from '@kubernetes/client-node';

export interface Schema {
  type?: string;
  description?: string;
  properties?: Record<string, Schema>;
  additionalProperties?: Schema | boolean;
  items?: Schema;
  required?: string[];
  [keyword: string]: unknown;
}

type Model = { attributeTypeMap: { baseName: string; type: string; format: string }[] } | undefined;

/**
 * The fields that contain quantities. The models declare them as strings, but people write `cpu: 0.5`, which even
 * int-or-string would refuse. They therefore accept any value.
 */
const QUANTITIES = new Set(['limits', 'requests', 'overhead', 'sizeLimit', 'divisor']);
const quantity: Schema = { 'x-kubernetes-preserve-unknown-fields': true };

/**
 * These models require a `name`, because templates are merged by it. Every other field is optional, since either the
 * shared template or the event type's may supply it.
 */
const NAMED = new Set(['V1Container', 'V1EnvVar', 'V1Volume']);

const strings: Schema = { type: 'object', additionalProperties: { type: 'string' } };

/**
 * `name` and `creationTimestamp` have no effect. They are allowed because a template copied from a Deployment has them.
 */
const metadata: Schema = {
  type: 'object',
  properties: {
    labels: strings,
    annotations: strings,
    name: { type: 'string' },
    creationTimestamp: { type: 'string' },
  },
};

function schemaOf(type: string, field = '', format = ''): Schema {
  const item = /^Array<(.+)>$/.exec(type)?.[1];
  if (item) return { type: 'array', items: schemaOf(item) };
  const value = /^\{ \[key: string\]: (.+); \}$/.exec(type)?.[1];
  if (value) return { type: 'object', additionalProperties: schemaOf(value, field) };
  switch (type) {
    case 'string':
      return QUANTITIES.has(field) ? quantity : { type };
    case 'boolean':
      return { type };
    case 'number':
      return { type: 'integer', ...(format && { format }) };
    case 'IntOrString':
      return { 'x-kubernetes-int-or-string': true };
    case 'V1ObjectMeta':
      return metadata;
    default:
      return objectSchema(type);
  }
}

function objectSchema(name: string): Schema {
  const model = (models as unknown as Record<string, Model>)[name];
  if (!model) throw new Error(`client-node has no model ${name}`);
  const fields = model.attributeTypeMap.filter(({ baseName }) => baseName !== 'ephemeralContainers');
  return {
    type: 'object',
    properties: Object.fromEntries(fields.map((it) => [it.baseName, schemaOf(it.type, it.baseName, it.format)])),
    ...(NAMED.has(name) && { required: ['name'] }),
  };
}

export const podTemplateSchema = schemaOf('V1PodTemplateSpec');
