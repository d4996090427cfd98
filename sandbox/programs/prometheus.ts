import { existsSync } from 'node:fs';
import { mkdir } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { cached } from './cache.ts';
import { findOnPath } from './conda.ts';

/**
 * The folder with prometheus and promtool: the user's, or else that of the distribution's package, since conda-forge's
 * has no promtool. apt gets lists of its own, so this needs no root and installs nothing.
 */
export async function prometheusPrograms(): Promise<string> {
  const own = findOnPath('promtool');
  if (own && findOnPath('prometheus')) return dirname(own);

  const dir = await cached('prometheus', async (cwd, run) => {
    if (!findOnPath('apt-get')) throw new Error('cannot fetch Prometheus: put prometheus and promtool on the PATH');
    await mkdir(join(cwd, 'lists', 'partial'), { recursive: true });
    const settings = [`Dir::State::Lists=${join(cwd, 'lists')}`, `Dir::Cache=${cwd}`].flatMap((it) => ['-o', it]);
    await run('apt-get', [...settings, 'update'], { cwd });
    for (const name of ['prometheus', 'promtool']) {
      // Only newer releases have promtool in a package of its own.
      if (existsSync(join(cwd, 'usr', 'bin', name))) continue;
      await run('apt-get', [...settings, 'download', name], { cwd });
      await run('sh', ['-c', `dpkg -x ${name}_*.deb .`], { cwd });
    }
  });
  return join(dir, 'usr', 'bin');
}
