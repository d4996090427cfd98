import { readFileSync } from 'node:fs';
import { parse } from 'yaml';
import { generated } from '../../../scripts/generated.ts';

test.each(Object.keys(generated))('%s is what `npm run generate` writes', (path) => {
  expect(readFileSync(path, 'utf8')).toBe(generated[path]);
});

test("the CRD fits in the annotation of kubectl's client-side apply", () => {
  const crd = parse(generated['crds/orderedconsumergroups.yaml']);
  expect(JSON.stringify(crd).length).toBeLessThan(256 * 1024);
});
