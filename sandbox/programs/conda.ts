import { join } from 'node:path';
import pLimit from 'p-limit';
import which from 'which';
import { cached } from './cache.ts';

/** Conda clients share one package cache, and not all of them lock it. */
const oneAtATime = pLimit(1);

export function findOnPath(...names: string[]): string | undefined {
  return names.map((name) => which.sync(name, { nothrow: true })).find((path) => path !== null);
}

export function condaClient(): string | undefined {
  return findOnPath('micromamba', 'mamba', 'conda');
}

/** Installs packages from conda-forge alone, and gives their bin folder. */
export async function fromConda(name: string, packages: string[], alternative: string): Promise<string> {
  const dir = await cached(name, async (prefix, run) => {
    const client = condaClient();
    if (!client) throw new Error(`cannot fetch ${name}: install micromamba, mamba or conda, or else ${alternative}`);
    const channel = ['--override-channels', '--channel', 'conda-forge'];
    await oneAtATime(() => run(client, ['create', '--yes', '--prefix', prefix, ...channel, ...packages]));
  });
  return join(dir, 'bin');
}
