import { stringify } from 'yaml';
import { PLURAL } from '../src/api/names.ts';
import { crd } from './crd.ts';
import { dashboard } from './dashboard.ts';
import { editorSchema } from './editor-schema.ts';
import { reference } from './reference.ts';

const manifest = `# Generated from src/api by \`npm run generate\`.\n${stringify(crd, {
  aliasDuplicateObjects: false,
  lineWidth: 0,
  version: '1.1',
})}`;

/** What is generated, by path. A chart can read only its own folder, hence the copy. */
export const generated: Record<string, string> = {
  [`crds/${PLURAL}.yaml`]: manifest,
  [`charts/ordered-consumer-operator/files/${PLURAL}.yaml`]: manifest,
  'charts/ordered-consumer-operator/files/dashboard.json': `${JSON.stringify(dashboard, null, 2)}\n`,
  'schemas/orderedconsumergroup_v1alpha1.json': `${JSON.stringify(editorSchema)}\n`,
  'docs/reference.md': reference,
};
