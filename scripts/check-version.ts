/** `node scripts/check-version.ts TAG` fails unless the tag is `v` and the version of the package and of the chart. */
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parse } from 'yaml';
import { chart } from '../sandbox/chart.ts';
import { repositoryRoot } from '../sandbox/workspace.ts';

const [tag] = process.argv.slice(2);
if (tag === undefined) throw new Error('usage: node scripts/check-version.ts TAG');

const packageFile = JSON.parse(readFileSync(join(repositoryRoot, 'package.json'), 'utf8')) as { version: string };
const chartFile = parse(readFileSync(join(chart, 'Chart.yaml'), 'utf8')) as { version: string; appVersion: string };
const versions = {
  'version in package.json': packageFile.version,
  'version in Chart.yaml': chartFile.version,
  'appVersion in Chart.yaml': chartFile.appVersion,
};

for (const [field, version] of Object.entries(versions)) {
  if (tag === `v${version}`) continue;
  console.error(`The tag is ${tag}, but the ${field} is ${version}.`);
  process.exitCode = 1;
}
