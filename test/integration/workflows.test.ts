/** The GitHub workflows, and the scripts that the release workflow runs. */
import { globSync, mkdtempSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { actionlintProgram } from '../../sandbox/programs/actionlint.ts';

const { version } = JSON.parse(readFileSync('package.json', 'utf8'));
const run = (file, ...args) => execa(file, args, { env: sandbox.env, reject: false });

test('the workflows pass actionlint', async () => {
  const workflows = globSync('.github/workflows/*.yaml');
  expect(workflows).toContain('.github/workflows/release.yaml');
  // actionlint would use these two if they were installed, so the result would differ between machines.
  const result = await run(await actionlintProgram(), '-shellcheck=', '-pyflakes=', ...workflows);
  expect(result).toMatchObject({ exitCode: 0, stdout: '' });
});

test("the package's version may be released, since the chart has the same", async () => {
  expect(await run('node', 'scripts/check-version.ts', `v${version}`)).toMatchObject({ exitCode: 0 });
});

test('another tag is refused, with each field that differs', async () => {
  const { exitCode, stderr } = await run('node', 'scripts/check-version.ts', 'v0.0.0');
  expect(exitCode).toBe(1);
  for (const field of ['version in package.json', 'version in Chart.yaml', 'appVersion in Chart.yaml'])
    expect(stderr).toContain(`The tag is v0.0.0, but the ${field} is ${version}.`);
});

test('the packed chart differs from the source only in the addresses of the image and the runbooks', async () => {
  const folder = mkdtempSync(join(sandbox.dir, 'chart-'));
  const image = 'example.com/owner/ordered-consumer-operator';
  const docs = `https://example.com/owner/repository/blob/v${version}/docs`;
  expect(await run('node', 'scripts/pack-chart.ts', image, docs, folder)).toMatchObject({ exitCode: 0 });

  const render = async (...args) =>
    (await sandbox.helm(['template', 'ocg', '--set=prometheusRule.enabled=true', ...args])).stdout;
  const packed = await render(join(folder, `ordered-consumer-operator-${version}.tgz`));
  expect(packed).toContain(`image: "${image}:${version}"`);
  expect(packed).toContain(`runbook_url: ${docs}/runbooks.md#order-is-broken`);
  const values = [`--set=image.repository=${image}`, `--set=prometheusRule.runbookBaseUrl=${docs}`];
  expect(packed).toBe(await render('charts/ordered-consumer-operator', ...values));
});
