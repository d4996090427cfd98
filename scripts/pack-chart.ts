/**
 * `node scripts/pack-chart.ts IMAGE DOCS_URL FOLDER` makes the chart's archive in the folder, with the `helm` on the PATH.
 * The archive has IMAGE as its default `image.repository`, and DOCS_URL as its default `prometheusRule.runbookBaseUrl`.
 * The chart in the checkout stays as it is.
 */
import { cpSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { execa } from 'execa';
import { parseDocument, type Scalar, type YAMLMap } from 'yaml';
import { chart } from '../sandbox/chart.ts';

const [image, docsUrl, destination] = process.argv.slice(2);
if (!image || !docsUrl || !destination) throw new Error('usage: node scripts/pack-chart.ts IMAGE DOCS_URL FOLDER');

const copy = mkdtempSync(join(tmpdir(), 'ordered-consumer-chart-'));
try {
  cpSync(chart, copy, { recursive: true });
  const valuesFile = join(copy, 'values.yaml');
  const values = parseDocument(readFileSync(valuesFile, 'utf8'));
  const imageValues = values.get('image') as YAMLMap;
  // The digest stays empty: as a default, it would silently override the tag that a user sets.
  imageValues.set('repository', image);
  imageValues.commentBefore = ' The image that was published with this chart.';
  const ruleValues = values.get('prometheusRule') as YAMLMap<Scalar | string>;
  ruleValues.set('runbookBaseUrl', docsUrl);
  for (const { key } of ruleValues.items) {
    if (typeof key !== 'string' && key.value === 'runbookBaseUrl')
      key.commentBefore = " Each alert's runbook_url begins with this. The default is the manual of this release.";
  }
  writeFileSync(valuesFile, values.toString({ lineWidth: 0 }));
  await execa('helm', ['package', copy, '--destination', destination], { stdio: 'inherit' });
} finally {
  rmSync(copy, { recursive: true });
}
