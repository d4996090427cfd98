/** The checker of GitHub workflows. */
import { join } from 'node:path';
import { cached } from './cache.ts';
import { condaClient, fromConda } from './conda.ts';
import { goProgram } from './go.ts';

const VERSION = '1.7.12';

/** conda-forge's actionlint on x86-64, and otherwise one that is built from source. */
export async function actionlintProgram(): Promise<string> {
  if (process.arch === 'x64' && condaClient() !== undefined)
    return join(await fromConda(`actionlint-${VERSION}`, [`actionlint=${VERSION}`], 'Go'), 'actionlint');

  const dir = await cached(`actionlint-${VERSION}-from-source`, async (output, run) => {
    const main = `github.com/rhysd/actionlint/cmd/actionlint@v${VERSION}`;
    await run(await goProgram(), ['install', main], { env: { CGO_ENABLED: '0', GOBIN: output } });
  });
  return join(dir, 'actionlint');
}
