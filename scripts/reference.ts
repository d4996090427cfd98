/** Renders the resource's schema as `docs/reference.md`, with a heading for each object and a list of its fields. */
import { API_VERSION, KIND } from '../src/api/names.ts';
import { defaultOf, jsonSchema } from './crd.ts';
import type { Schema } from './pod-schema.ts';

const code = (text: string) => `\`${text}\``;

function typeOf(schema: Schema): string {
  const { typeName, type = '', items, additionalProperties, minimum, maximum, maxItems } = schema;
  if (typeof typeName === 'string') return typeName;
  if (Array.isArray(schema.enum)) return `one of ${schema.enum.map((value) => code(String(value))).join(', ')}`;
  if (items) {
    const limit = typeof maxItems === 'number' ? `up to ${maxItems} ` : '';
    return `list of ${limit}${typeOf(items)}s`;
  }
  if (typeof additionalProperties === 'object') return `map of ${typeOf(additionalProperties)}`;
  const bounded = typeof maximum === 'number' && maximum < Number.MAX_SAFE_INTEGER;
  return bounded ? `${type} from ${String(minimum)} to ${maximum}` : type;
}

/** The anchor that GitHub gives to the heading of a path. */
const anchorOf = (path: string) => path.toLowerCase().replace(/\W/g, '');

/** Returns the object that a field contains, directly or as the items of a list, if it has fields of its own. */
function nestedObject(field: Schema, path: string): { schema: Schema; path: string } | undefined {
  const schema = field.items ?? field;
  if (!schema.properties) return undefined;
  return { schema, path: field.items ? `${path}[]` : path };
}

function listItem(parent: Schema, parentPath: string, name: string, field: Schema): string {
  const facts = [typeOf(field)];
  const defaultValue = defaultOf(field);
  if (defaultValue) facts.push(`default ${code(defaultValue)}`);
  else if (parent.required?.includes(name)) facts.push('required');

  const nested = nestedObject(field, `${parentPath}.${name}`);
  const label = nested ? `[${code(name)}](#${anchorOf(nested.path)})` : code(name);
  return `- **${label}** (${facts.join('; ')}). ${field.description ?? ''}`;
}

/** Renders the fields of an object, followed by a section for each object within it. */
function fieldsOf(object: Schema, path: string): string[] {
  const fields = Object.entries(object.properties ?? {});
  const list = fields.map(([name, field]) => listItem(object, path, name, field)).join('\n');
  const subsections = fields.flatMap(([name, field]) => {
    const nested = nestedObject(field, `${path}.${name}`);
    return nested ? [`### ${code(nested.path)}`, ...fieldsOf(nested.schema, nested.path)] : [];
  });
  return [list, ...subsections];
}

const sections = Object.entries(jsonSchema.properties ?? {}).flatMap(([name, section]) => [
  `## ${name}`,
  section.description ?? '',
  ...fieldsOf(section, name),
]);

export const reference = `<!-- Generated from src/api by \`npm run generate\`. -->

# ${KIND}

This page describes every field of the resource's [spec](#spec) and [status](#status). \`kubectl explain ocg.spec\` shows the
same text.

The resource has \`apiVersion: ${API_VERSION}\` and the short name \`ocg\`. It is namespaced, and its name may have
at most 63 characters. A duration is written like \`30s\`, \`5m\` or \`1h30m\`, and must be between \`1s\` and \`720h\`.

${sections.join('\n\n')}
`;
