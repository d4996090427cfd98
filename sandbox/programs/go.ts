/** The Go toolchain, and the programs of `examples/go`. */
import { hash } from 'node:crypto';
import { globSync, readFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { execa } from 'execa';
import { repositoryRoot } from '../workspace.ts';
import { cached } from './cache.ts';
import { findOnPath, fromConda } from './conda.ts';

/** Go 1.26, which `examples/go/go.mod` asks for because franz-go does. */
const OLDEST_MINOR_VERSION = 26;

/** The user's Go if it is new enough, or else conda-forge's. Build with `CGO_ENABLED=0`: there may be no C compiler. */
export async function goProgram(): Promise<string> {
  const go = findOnPath('go');
  if (go && (await minorVersion(go)) >= OLDEST_MINOR_VERSION) return go;
  const oldest = `1.${OLDEST_MINOR_VERSION}`;
  return join(await fromConda(`go-${oldest}`, [`go-nocgo>=${oldest}`], `Go ${oldest} or later`), 'go');
}

/** The programs of `examples/go`, built anew when that changes. */
export async function goExample(): Promise<{ consumer: string; producer: string; web: string }> {
  const cwd = join(repositoryRoot, 'examples', 'go');
  const sources = globSync(['go.mod', 'go.sum', '**/*.go'], { cwd }).sort();
  const digest = hash('sha256', sources.map((file) => readFileSync(join(cwd, file), 'utf8')).join());
  const dir = await cached(`go-example-${digest.slice(0, 8)}`, async (output, run) => {
    // With the slash, Go makes the folder, and names each program after its package's path.
    const args = ['build', '-buildvcs=false', '-o', `${output}/`, './...'];
    await run(await goProgram(), args, { cwd, env: { CGO_ENABLED: '0' } });
  });
  return { consumer: join(dir, 'accounts'), producer: join(dir, 'producer'), web: join(dir, 'web') };
}

/** NaN if the program does not run. */
async function minorVersion(go: string): Promise<number> {
  const { stdout } = await execa(go, ['version'], { cwd: tmpdir(), reject: false });
  return Number(/\bgo1\.(\d+)/.exec(stdout)?.[1]);
}
