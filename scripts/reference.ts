import { API_VERSION, KIND } from '../src/api/names.ts';
import { defaultOf, jsonSchema } from './crd.ts';
import type { Schema } from './pod-schema.ts';

function typeOf(schema: Schema): string {
  const { typeName, type = '', items, additionalProperties, minimum, maximum, maxItems } = schema;
  if (typeof typeName === 'string') return typeName;
  if (Array.isArray(schema.enum)) return schema.enum.map((value) => `\`${String(value)}\``).join(', ');
  if (items) return `list of ${typeof maxItems === 'number' ? `up to ${maxItems} ` : ''}${typeOf(items)}s`;
  if (typeof additionalProperties === 'object') return `map of ${typeOf(additionalProperties)}`;
  const bounded = typeof maximum === 'number' && maximum < Number.MAX_SAFE_INTEGER;
  return bounded ? `${type}, ${String(minimum)} to ${maximum}` : type;
}

function rows(parent: Schema, prefix: string): string[] {
  return Object.entries(parent.properties ?? {}).flatMap(([name, field]) => {
    const fallback = defaultOf(field);
    const required = parent.required?.includes(name) ? 'required' : '';
    const cells = [`\`${prefix}${name}\``, typeOf(field), fallback ? `\`${fallback}\`` : required, field.description];
    return [`| ${cells.join(' | ')} |`, ...rows(field.items ?? field, `${prefix}${name}${field.items ? '[]' : ''}.`)];
  });
}

const sections = Object.entries(jsonSchema.properties ?? {}).map(
  ([name, section]) => `## ${name}

${section.description ?? ''}

| field | type | default | meaning |
|---|---|---|---|
${rows(section, '').join('\n')}
`,
);

export const reference = `<!-- Generated from src/api by \`npm run generate\`. -->

# ${KIND}

\`apiVersion: ${API_VERSION}\`, namespaced, short name \`ocg\`. Its name may have 63 characters.
A duration is written as 30s, 5m or 1h30m, from 1s to 720h.
\`kubectl explain ocg.spec\` shows the same text.

${sections.join('\n')}`;
