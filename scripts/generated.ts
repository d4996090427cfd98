import { stringify } from 'yaml';
import { PLURAL } from '../src/api/names.ts';
import { crd } from './crd.ts';
import { reference } from './reference.ts';

const manifest = `# Generated from src/api by \`npm run generate\`.\n${stringify(crd, {
  aliasDuplicateObjects: false,
  lineWidth: 0,
  version: '1.1',
})}`;

/** What the schema generates, by path. A chart can read only its own folder, hence the copy. */
export const generated: Record<string, string> = {
  [`crds/${PLURAL}.yaml`]: manifest,
  [`charts/ordered-consumer-operator/files/${PLURAL}.yaml`]: manifest,
  'docs/reference.md': reference,
};
