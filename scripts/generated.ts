/**
 * Lists the files that are generated from the source, with their content. A unit test checks that they are up to date.
 */
import { stringify } from 'yaml';
import { PLURAL } from '../src/api/names.ts';
import { crd } from './crd.ts';
import { dashboard } from './dashboard.ts';
import { editorSchema } from './editor-schema.ts';
import { mergeKeys, references } from './kustomize.ts';
import { reasonsPage } from './reasons.ts';
import { reference } from './reference.ts';

const yamlOf = (content: object) =>
  `# Generated from src/api by \`npm run generate\`.\n${stringify(content, { aliasDuplicateObjects: false, lineWidth: 0, version: '1.1' })}`;
const manifest = yamlOf(crd);

/** The content of each file, by path. The CRD appears twice because a Helm chart can read only its own folder. */
export const generated: Record<string, string> = {
  [`crds/${PLURAL}.yaml`]: manifest,
  [`charts/ordered-consumer-operator/files/${PLURAL}.yaml`]: manifest,
  'charts/ordered-consumer-operator/files/dashboard.json': `${JSON.stringify(dashboard, null, 2)}\n`,
  'schemas/orderedconsumergroup_v1alpha1.json': `${JSON.stringify(editorSchema)}\n`,
  'deploy/component/references.yaml': yamlOf(references),
  'deploy/component/merge-keys.json': `${JSON.stringify(mergeKeys)}\n`,
  'docs/reasons.md': reasonsPage,
  'docs/reference.md': reference,
};
